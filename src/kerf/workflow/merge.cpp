#include "kerf/workflow/merge.h"

#include <fmt/format.h>
#include <algorithm>

#include "kerf/base/text.h"
#include "kerf/render/shards.h"
#include "kerf/tune/merge.h"
#include "kerf/tune/stage_file.h"
#include "kerf/workflow/out_folder.h"
#include "kerf/workflow/tune_setup.h"

namespace kerf::workflow {
namespace {

std::vector<Path> shards_among(const std::vector<Path>& runs) {
  std::vector<Path> shards;
  for (const Path& run : runs) {
    const std::vector<Path> inside = tune::shard_folders_in(run);
    shards.insert(shards.end(), inside.begin(), inside.end());
    if (!inside.empty()) continue;
    if (!is_file(run / "run.json") || !tune::is_run_folder(run)) {
      throw Error(ErrorCode::kNoArtifact, run.string() + ": it is no shard, and holds none",
                  "Give the folders that `kerf tune --shard I/N` wrote; each has a run.json.");
    }
    if (is_file(run / tune::kStageFile) && tune::read_run(run).results.empty()) {
      throw Error(ErrorCode::kNoArtifact, run.string() + ": it is staged, but no shard has run yet",
                  "Run `kerf-runner RUN --shard I/N` for each, and copy its shards/ folder back.");
    }
    shards.push_back(run);
  }
  return shards;
}

void check_is_not_cut(const Path& shard) {
  const tune::Snapshot snapshot = tune::Snapshot::read(shard);
  const int64_t lines = std::ranges::count(snapshot.journal, '\n');
  const int64_t written = snapshot.header.journal_lines.value_or(0);
  if (lines >= written) return;
  throw Error(ErrorCode::kNoArtifact,
              fmt::format("{}: it was cut short: the shard finished with {}, and this copy has {}",
                          (shard / "results.jsonl").string(), count_of(written, "line"), lines),
              "Copy it again from where it was measured. Failing that, the shard's own command "
              "measures what was lost, and --partial merges what there is.");
}

void check_whole(const tune::MergeRecord& merge, const std::vector<Path>& shards) {
  if (merge.is_whole()) return;
  std::ranges::for_each(shards, check_is_not_cut);
  throw Error(ErrorCode::kNoArtifact, "cannot merge the run: " + render::gaps_text(merge),
              "Give every shard, copied whole; a shard's own command finishes it. --partial merges "
              "what there is, and every report then says so.");
}

}  // namespace

Tuned merge_runs(const std::vector<Path>& runs, const Path& out, bool may_be_partial) {
  check_out_folder(out, ReportKind::kTuning);
  const std::vector<Path> shards = shards_among(runs);
  // A merge that is refused leaves no new folder.
  std::optional<tune::RunFolder> folder;
  if (is_folder(out)) folder.emplace(out);
  const auto [whole, measured_twice] = tune::merge_shards(shards, out);
  if (!may_be_partial) check_whole(whole.header.merge.value(), shards);
  Tuned tuned{.tuning = std::make_shared<render::Tuning>(whole.run()), .folder = out};
  if (!folder) folder.emplace(out);
  folder->replace(whole.header, whole.verdicts, whole.journal);
  tuned.page = write_reports(tuned.tuning, out);
  if (measured_twice > 0) {
    tuned.warnings.push_back(count_of(measured_twice, "candidate") +
                             " had been measured already. The journal keeps both results.");
  }
  if (whole.header.device.name.empty()) {
    tuned.warnings.emplace_back(
        "The shards name no device, so nothing shows that they ran on the same kind.");
  }
  return tuned;
}

}  // namespace kerf::workflow
