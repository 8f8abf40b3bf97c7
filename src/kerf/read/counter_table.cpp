#include "kerf/read/counter_table.h"

#include <map>
#include <tuple>
#include <utility>

#include "kerf/read/counter_formulas.h"
#include "kerf/read/csv.h"
#include "kerf/read/launch_columns.h"
#include "kerf/stats/summary.h"

namespace kerf::read {
namespace {

void add_value(const CsvReader& csv, size_t column, std::string_view name, RawCounters& counters) {
  const std::optional<double> value = csv.number(column);
  if (value.value_or(0) < 0) throw csv.malformed(std::string(name) + " is negative");
  if (value) counters[std::string(name)] += *value;
}

void read_wide(CsvReader& csv, const LaunchColumns& columns, LaunchTableBuilder& table) {
  std::map<std::string, size_t> used;
  for (size_t column = 0; column < csv.header().size(); ++column) {
    if (const auto name = used_counter(csv.header()[column])) used.emplace(*name, column);
  }
  while (csv.next()) {
    Launch& launch = table.add(columns.identity(csv), columns.launch(csv));
    for (const auto& [name, column] : used) add_value(csv, column, name, launch.counters);
  }
}

/// One launch of a long file, which may hold it once for each pass.
struct Gathered {
  LaunchGroup identity;
  Launch launch;
  struct Pass {
    int64_t duration_ns = 0;
    RawCounters counters;
  };
  std::map<std::string, Pass> passes;
};

Launch over_passes(Gathered& gathered) {
  std::vector<double> durations;
  std::map<std::string, std::vector<double>> values;
  for (const auto& [key, pass] : gathered.passes) {
    if (pass.duration_ns > 0) durations.push_back(static_cast<double>(pass.duration_ns));
    for (const auto& [name, value] : pass.counters) values[name].push_back(value);
  }
  Launch launch = std::move(gathered.launch);
  if (!durations.empty()) launch.duration_ns = static_cast<int64_t>(stats::median(durations));
  for (const auto& [name, each] : values) launch.counters[name] = stats::summarize(each).mean;
  return launch;
}

void read_long(CsvReader& csv, const LaunchColumns& columns, LaunchTableBuilder& table) {
  const size_t name = csv.require({"Counter_Name"});
  const size_t value = csv.require({"Counter_Value"});
  const CsvReader::Column process = csv.find({"Process_Id"});
  const CsvReader::Column correlation = csv.find({"Correlation_Id"});
  std::map<std::tuple<int64_t, std::optional<int64_t>, std::string>, Gathered> launches;
  while (csv.next()) {
    LaunchGroup identity = columns.identity(csv);
    const Launch launch = columns.launch(csv);
    const auto key = std::tuple(launch.dispatch, identity.agent_node, identity.name);
    Gathered& gathered =
        launches.try_emplace(key, Gathered{std::move(identity), launch}).first->second;
    // Rows of one pass share these. Within it, rows of one counter are its hardware instances.
    Gathered::Pass& pass = gathered.passes[std::to_string(launch.start_ns)
                                               .append(" ")
                                               .append(csv.text(process))
                                               .append(" ")
                                               .append(csv.text(correlation))];
    pass.duration_ns = launch.duration_ns;
    if (const auto used = used_counter(csv.text(name))) add_value(csv, value, *used, pass.counters);
  }
  for (auto& [key, gathered] : launches)
    table.add(std::move(gathered.identity), over_passes(gathered));
}

}  // namespace

LaunchTable read_counter_table(const Path& file) {
  CsvReader csv(file, "Kernel_Name");
  // Counters are still of use once a spreadsheet has spoilt the times.
  const LaunchColumns columns(csv, LaunchColumns::RoundedTimes::kDrop);
  LaunchTableBuilder table(file.string());
  if (csv.find({"Counter_Name"})) {
    read_long(csv, columns, table);
  } else {
    read_wide(csv, columns, table);
  }
  LaunchTable result = table.finish();
  result.counted = true;
  return result;
}

}  // namespace kerf::read
