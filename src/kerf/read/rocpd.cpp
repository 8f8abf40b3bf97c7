#include "kerf/read/rocpd.h"

#include <fmt/format.h>
#include <cmath>
#include <map>
#include <utility>

#include "kerf/base/json_input.h"
#include "kerf/read/counter_formulas.h"
#include "kerf/read/launch_columns.h"
#include "kerf/read/results_json.h"
#include "kerf/read/sqlite.h"

namespace kerf::read {
namespace {

using Row = Database::Row;
/// A process and its dispatch id.
using LaunchKey = std::pair<int64_t, int64_t>;

LaunchKey key_of(const Row& row) {
  return {row.integer({"pid"}).value_or(0), row.integer({"dispatch_id"}).value_or(0)};
}

std::vector<Agent> read_agents(const Database& database, const std::string& file) {
  const std::string view = "rocpd_info_agent";
  std::vector<Agent> agents;
  if (!database.has(view)) return agents;
  database.for_each_row(view, [&](const Row& row) {
    if (row.text({"type"}) != "GPU") return;
    const std::string extra = row.text({"extdata"});
    const JsonInput details = JsonInput::parse(extra.empty() ? "{}" : extra, file);
    agents.push_back(with_sizes({.node = row.integer({"absolute_index"}),
                                 .arch = row.text({"name"}),
                                 .product = row.text({"product_name"}),

                                 .cite = {.file = file, .row = row.position(), .table = view}},
                                details));
  });
  return agents;
}

// Schema 4 has another view, with a row for each hardware instance of a counter.
std::map<LaunchKey, RawCounters> read_counters(const Database& database) {
  std::map<LaunchKey, RawCounters> counters;
  for (const char* view : {"counters_collection", "kernel_pmc_events"}) {
    if (!database.has(view)) continue;
    database.for_each_row(view, [&](const Row& row) {
      const std::string name = row.text({"counter_name", "pmc_name"});
      const std::optional<double> value = row.number({"value", "pmc_value"});
      if (value && *value >= 0 && std::isfinite(*value) && used_counter(name) == name)
        counters[key_of(row)][name] += *value;
    });
    break;
  }
  return counters;
}

LaunchGroup identity_of(const Row& row) {
  const auto size = [&](std::string_view name) { return row.integer({name}).value_or(0); };
  const auto amount = [&](Row::Names names) {
    const std::optional<int64_t> value = row.integer(names);
    return value >= 0 && value <= limits::kCount ? value : std::nullopt;
  };
  return {.name = plain_kernel_name(row.text({"name"})),
          .kernel_id = row.integer({"kernel_id"}),
          .agent_node = row.integer({"agent_abs_index", "agent_absolute_index"}),
          .shape = {{size("grid_x"), size("grid_y"), size("grid_z")},
                    {size("workgroup_x"), size("workgroup_y"), size("workgroup_z")}},
          .resources = {amount({"vgpr_count"}), amount({"accum_vgpr_count"}),
                        amount({"sgpr_count"}), amount({"lds_size"}), amount({"scratch_size"})}};
}

}  // namespace

Capture read_rocpd(const Path& file) {
  const Database database(file);
  if (!database.has("kernels")) {
    throw database.malformed("it has no `kernels` view, so it is not rocprofv3's rocpd database");
  }
  std::map<LaunchKey, RawCounters> counters = read_counters(database);
  LaunchTableBuilder table(file.string());
  database.for_each_row("kernels", [&](const Row& row) {
    LaunchGroup identity = identity_of(row);
    if (identity.name.empty() || !is_plausible(identity.shape)) {
      throw database.malformed(
          fmt::format("row {} of kernels has no name, or no usable grid", row.position()));
    }
    const int64_t start = std::max<int64_t>(0, row.integer({"start"}).value_or(0));
    const int64_t end = std::max(start, row.integer({"end"}).value_or(0));
    Launch& launch = table.add(
        std::move(identity), {key_of(row).second,
                              start,
                              end - start,
                              {.file = file.string(), .row = row.position(), .table = "kernels"}});
    auto found = counters.find(key_of(row));
    if (found == counters.end()) found = counters.find({0, launch.dispatch});
    if (found != counters.end()) launch.counters = found->second;
  });
  Capture capture{.agents = read_agents(database, file.string()), .tables = {table.finish()}};
  capture.tables.front().counted = !counters.empty();
  return capture;
}

}  // namespace kerf::read
