#include "kerf/analyze/forerunners.h"

#include <algorithm>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "kerf/base/kernel_name.h"

namespace kerf::analyze {
namespace {

using Functions = std::vector<const BuiltFunction*>;

// The symbol of a kernel in an unnamed namespace changes with its file's name.
std::string whole_name(std::string_view name) { return std::string(name); }

std::string without_parameters(std::string_view name) {
  return std::string(name.substr(0, name.rfind('(')));
}

// A template can have thousands of instances, but they share few sets of figures.
Functions distinct_to_gates(Functions functions) {
  std::set<std::tuple<uint64_t, uint64_t, uint64_t, double>> seen;
  std::erase_if(functions, [&](const BuiltFunction* each) {
    const auto figure = [&](Metric metric) { return each->metrics[metric].value_or(UINT64_MAX); };
    return !seen.emplace(figure(Metric::kSpills), figure(Metric::kPrivateBytes),
                         figure(Metric::kOccupancyPercent), each->waves_per_simd.value_or(-1))
                .second;
  });
  return functions;
}

}  // namespace

std::map<const BuiltFunction*, std::shared_ptr<const Forerunners>> find_forerunners(
    const std::vector<Paired<BuiltFunction>>& pairs) {
  struct Namesakes {
    Functions removed;
    Functions added;
  };
  std::map<const BuiltFunction*, std::shared_ptr<const Forerunners>> found;
  std::set<const BuiltFunction*> replaced;
  for (const auto name_of : {whole_name, without_parameters, bare_kernel_name}) {
    std::map<std::pair<std::string, std::string>, Namesakes> by_name;
    for (const Paired<BuiltFunction>& pair : pairs) {
      const BuiltFunction* function = &pair.either();
      if ((pair.before && pair.after) || found.contains(function) || replaced.contains(function))
        continue;
      Namesakes& namesakes = by_name[{name_of(function->name), function->target}];
      (pair.after ? namesakes.added : namesakes.removed).push_back(function);
    }
    for (const auto& [name, namesakes] : by_name) {
      if (namesakes.removed.empty() || namesakes.added.empty()) continue;
      replaced.insert(namesakes.removed.begin(), namesakes.removed.end());
      const auto shared = std::make_shared<const Forerunners>(distinct_to_gates(namesakes.removed));
      for (const BuiltFunction* function : namesakes.added) found.emplace(function, shared);
    }
  }
  return found;
}

}  // namespace kerf::analyze
