#include "kerf/read/kernel_stats.h"

#include "kerf/read/csv.h"

namespace kerf::read {

std::vector<KernelTotal> read_kernel_stats(const Path& file) {
  CsvReader csv(file, "TotalDurationNs");
  const size_t name = csv.require({"Name"});
  const size_t calls = csv.require({"Calls"});
  const size_t total = csv.require({"TotalDurationNs"});
  std::vector<KernelTotal> totals;
  while (csv.next()) {
    const int64_t count = csv.integer(calls);
    if (count == 0) continue;
    totals.push_back(
        {plain_kernel_name(csv.text(name)),
         count,
         {.duration_ns = csv.integer(total, limits::kClock) / count, .cite = csv.cite()}});
  }
  return totals;
}

}  // namespace kerf::read
