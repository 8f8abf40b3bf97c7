#include "kerf/read/agent_info.h"

#include "kerf/base/text.h"
#include "kerf/read/csv.h"

namespace kerf::read {
namespace {

// Profilers write 0 for what they could not find out.
std::optional<int64_t> positive(const CsvReader& csv, std::string_view column) {
  constexpr int64_t kMost = 1'000'000;
  const std::optional<int64_t> value = csv.optional_integer(csv.find({column}), kMost);
  return value == 0 ? std::nullopt : value;
}

}  // namespace

std::vector<Agent> read_agent_info(const Path& file) {
  CsvReader csv(file, "Agent_Type");
  const size_t type = csv.require({"Agent_Type"});
  const size_t name = csv.require({"Name"});
  std::vector<Agent> agents;
  while (csv.next()) {
    if (to_lower(csv.text(type)) != "gpu") continue;
    if (csv.text(name).empty()) throw csv.malformed("the GPU's Name is empty");
    agents.push_back({.node = csv.optional_integer(csv.find({"Logical_Node_Id", "Node_Id"})),
                      .arch = std::string(csv.text(name)),
                      .product = std::string(csv.text(csv.find({"Product_Name"}))),
                      .cus = positive(csv, "Cu_Count"),
                      .shader_engines = positive(csv, "Num_Shader_Banks"),
                      .dies = positive(csv, "Num_Xcc"),
                      .clock_mhz = positive(csv, "Max_Engine_Clk_Fcompute"),
                      .cite = csv.cite()});
  }
  if (agents.empty()) throw csv.malformed("the file ends with no GPU listed");
  return agents;
}

std::vector<Agent> read_system_info(const Path& file) {
  CsvReader csv(file, "gpu_arch");
  if (!csv.next()) throw csv.malformed("the file ends with no GPU listed");
  return {{.arch = std::string(csv.text(csv.find({"gpu_arch"}))),
           .product = std::string(csv.text(csv.find({"gpu_model"}))),
           .cus = positive(csv, "cu_per_gpu"),
           .shader_engines = positive(csv, "se_per_gpu"),
           .dies = positive(csv, "num_xcd"),
           .clock_mhz = positive(csv, "max_sclk"),
           .cite = csv.cite()}};
}

}  // namespace kerf::read
