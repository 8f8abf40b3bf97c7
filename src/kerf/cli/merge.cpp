#include "kerf/workflow/merge.h"

#include "kerf/cli/tuning_outcome.h"

namespace kerf::cli {
namespace {

Outcome run(const Arguments& arguments) {
  const std::vector<std::string> runs = arguments.all("RUN");
  const std::optional<std::string> out = arguments.text("--out");
  if (runs.empty() || !out) {
    throw Error(ErrorCode::kUsage, "the shards and --out are required",
                "For example: kerf merge shard1 shard2 --out run");
  }
  return tuned_outcome(arguments, workflow::merge_runs({runs.begin(), runs.end()}, *out,
                                                       arguments.has("--partial")));
}

}  // namespace

Command merge_command() {
  return {.name = "merge",
          .summary = "Put the shards of a tuning run together",
          .options = {{"RUN", "RUN", "Shards, or runs that hold theirs in shards/", true},
                      {"--out", "DIR",
                       "The whole run's folder, with report.html; it keeps what it has"},
                      {"--partial", "", "Go on if a shard is missing or unfinished"},
                      {"--full", "", "List every candidate"}},
          .run = run,
          .examples = {{"merge shard1 shard2 --out run", "Merge two shards into a new folder"},
                       {"merge runs/reduce-cuda --out runs/reduce-cuda --partial",
                        "Merge what a run's own shards have so far"}}};
}

}  // namespace kerf::cli
