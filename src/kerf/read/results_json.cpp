#include "kerf/read/results_json.h"

#include <algorithm>
#include <map>

#include "kerf/base/json_input.h"
#include "kerf/read/launch_columns.h"

namespace kerf::read {
namespace {

std::optional<int64_t> positive(const JsonInput& value) {
  constexpr int64_t kMost = 1'000'000;
  if (value.is_null() || value.integer(0, kMost) == 0) return std::nullopt;
  return value.integer();
}

std::vector<Agent> read_agents(const JsonInput& list) {
  constexpr int64_t kGpuType = 2;
  std::vector<Agent> agents;
  for (const JsonInput& agent : list.items()) {
    if (agent["type"].optional_integer() != kGpuType) continue;
    agents.push_back(with_sizes({.node = agent["logical_node_id"].optional_integer(),
                                 .handle = agent["id"]["handle"].optional_integer(),
                                 .arch = agent["name"].text(),
                                 .product = agent["product_name"].text_or(""),
                                 .cite = agent.cite()},
                                agent));
  }
  return agents;
}

std::array<int64_t, 3> read_size(const JsonInput& size) {
  return {size["x"].integer(), size["y"].integer(), size["z"].integer()};
}

LaunchGroup read_identity(const JsonInput& info, const std::map<int64_t, JsonInput>& symbols,
                          const std::vector<Agent>& agents) {
  const auto symbol = symbols.find(info["kernel_id"].integer());
  if (symbol == symbols.end()) throw info["kernel_id"].malformed("it is not in kernel_symbols");
  const JsonInput& kernel = symbol->second;
  const auto agent =
      std::ranges::find(agents, info["agent_id"]["handle"].optional_integer(), &Agent::handle);
  LaunchGroup group{
      .name = plain_kernel_name(
          kernel["formatted_kernel_name"].text_or(kernel["kernel_name"].text_or(""))),
      .kernel_id = symbol->first,
      .agent_node = agent == agents.end() ? std::nullopt : agent->node,
      .shape = {read_size(info["grid_size"]), read_size(info["workgroup_size"])},
      .resources = {.vgprs = kernel["arch_vgpr_count"].optional_integer(),
                    .accum_vgprs = kernel["accum_vgpr_count"].optional_integer(),
                    .sgprs = kernel["sgpr_count"].optional_integer(),
                    .lds_bytes = info["group_segment_size"].optional_integer(),
                    .scratch_bytes = info["private_segment_size"].optional_integer()}};
  if (!is_plausible(group.shape)) throw info.malformed("no GPU launches a grid of this size");
  return group;
}

Launch read_launch(const JsonInput& record) {
  const int64_t start = record["start_timestamp"].integer();
  return {.dispatch = record["dispatch_info"]["dispatch_id"].integer(),
          .start_ns = start,
          .duration_ns = std::max<int64_t>(0, record["end_timestamp"].integer() - start),
          .cite = record.cite()};
}

}  // namespace

Agent with_sizes(Agent agent, const JsonInput& record) {
  agent.cus = positive(record["cu_count"]);
  agent.shader_engines = positive(record["num_shader_banks"]);
  agent.dies = positive(record["num_xcc"]);
  agent.clock_mhz = positive(record["max_engine_clk_fcompute"]);
  return agent;
}

Capture read_results_json(const Path& file) {
  const JsonInput processes = JsonInput::read(file)["rocprofiler-sdk-tool"];
  if (!processes.is_list()) throw processes.malformed("expected a list");
  Capture capture;
  for (const JsonInput& process : processes.items()) {
    const std::vector<Agent> agents = read_agents(process["agents"]);
    capture.agents.insert(capture.agents.end(), agents.begin(), agents.end());
    std::map<int64_t, JsonInput> symbols;
    for (const JsonInput& symbol : process["kernel_symbols"].items()) {
      symbols.emplace(symbol["kernel_id"].integer(), symbol);
    }
    LaunchTableBuilder table(file.string());
    for (const JsonInput& record : process["buffer_records"]["kernel_dispatch"].items()) {
      table.add(read_identity(record["dispatch_info"], symbols, agents), read_launch(record));
    }
    capture.tables.push_back(table.finish());
  }
  return capture;
}

}  // namespace kerf::read
