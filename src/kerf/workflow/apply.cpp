#include "kerf/workflow/apply.h"

#include <fmt/format.h>
#include <algorithm>

#include "kerf/base/text.h"
#include "kerf/tune/digest.h"
#include "kerf/tune/fingerprint.h"
#include "kerf/tune/merge.h"
#include "kerf/tune/run_so_far.h"
#include "kerf/tune/shard_progress.h"
#include "kerf/workflow/device_arch.h"
#include "kerf/workflow/run_gate.h"

namespace kerf::workflow {
namespace {

std::shared_ptr<const render::Tuning> read_decided_run(const Path& folder) {
  if (!tune::is_run_folder(folder) && !tune::has_shards(folder)) {
    throw Error(ErrorCode::kNoArtifact, folder.string() + ": it is no tuning run",
                "Give the folder that kerf tune wrote; it has a verdicts.json.");
  }
  auto tuning = std::make_shared<const render::Tuning>(tune::read_run_so_far(folder));
  if (tuning->report.chosen) return tuning;
  throw Error(ErrorCode::kNoArtifact, folder.string() + ": it has no winner",
              "No admitted candidate has a time. `kerf report` says why.");
}

// The command's files are known only from the run, which names them from the spec's folder. One
// outside the project, such as an interpreter, does not move with the spec.
void digest_other_files(const Path& spec_file, const tune::Fingerprint& known,
                        tune::RunHeader& header, std::vector<std::string>& notices) {
  for (auto& [name, digest] : header.digests) {
    if (known.digests().contains(name)) continue;
    Path file = normal_path(normal_path(spec_file).parent_path() / name);
    if (!is_file(file)) file = normal_path(Path(header.spec).parent_path() / name);
    if (is_file(file)) {
      digest = tune::sha256(read_file(file));
    } else {
      notices.push_back("The run used " + name + ", which is not there to be checked for changes.");
    }
  }
}

tune::Spec read_unchanged_spec(const Path& file, const std::optional<tune::RunHeader>& header,
                               std::vector<std::string>& notices) {
  if (!is_file(file) && !is_folder(file)) {
    throw Error(ErrorCode::kNoArtifact, file.string() + ": the run's spec is not there",
                "Give its place as --spec.");
  }
  tune::Spec spec = tune::read_spec(file);
  if (!header) return spec;
  tune::RunHeader now = *header;
  const tune::Fingerprint fingerprint = tune::fingerprint_of(spec, {});
  for (const auto& [name, digest] : fingerprint.digests()) now.digests[name] = digest;
  digest_other_files(spec.file, fingerprint, now, notices);
  const std::vector<std::string> found = tune::differences(*header, now);
  if (found.empty()) return spec;
  throw Error(ErrorCode::kUsage,
              fmt::format("{}: since it was measured, {}", spec.file.string(), join(found, "; ")),
              "Neither the verdict nor the time holds now. Undo the change, or tune again.");
}

// Leaves the space with that one configuration.
void keep_only(const std::string& config, tune::Spec& spec) {
  for (size_t index = 0; index < spec.space.size(); ++index) {
    if (spec.space.config(index) != config) continue;
    const std::span<const tune::Level> levels = spec.space[index];
    spec.space.levels = std::vector(levels.begin(), levels.end());
    return;
  }
  throw Error(ErrorCode::kUsage,
              fmt::format("{}: it has no candidate {}", spec.file.string(), config),
              "Give --spec the spec that the run measured.");
}

void gate_again(const tune::Spec& spec, TuneOptions options, render::Applied& applied) {
  const tune::Run& run = applied.tuning->run;
  const bool was_gated = run.verdicts.gate_ran && spec.source;
  // Only a run that had no gate may do without one now, as a command may.
  const tune::Device device{.backend = was_gated ? "" : "command",
                            .arch = options.arch ? device_arch(*options.arch) : run.verdicts.arch};
  options.arch.reset();
  options.strict = options.strict || run.verdicts.strict;
  RunGate gated = gate_for(spec, device, options);
  applied.verdicts = gated.gate ? gated.gate->judge_all(true) : gated.verdicts;
  applied.verdicts.notice = gated.verdicts.notice;
  if (gated.gate) std::ranges::copy(gated.gate->warnings(), std::back_inserter(applied.notices));
  if (gated.gate && applied.verdicts.arch != run.verdicts.arch) {
    applied.notices.push_back(fmt::format("It won on {}, and may not be the fastest on {}.",
                                          run.verdicts.arch, applied.verdicts.arch));
  }
  if (!tune::is_admitted(applied.judged().verdict)) return;
  applied.winner = spec.source && spec.language ? spec.launchable(0) : spec.space.candidate(0);
  applied.states_block = spec.states_block;
  applied.states_grid = spec.states_grid;
}

void add_notices(render::Applied& applied) {
  std::vector<std::string> notices = render::tuning_notices(applied.tuning->report);
  std::erase(notices, render::kNoGateNotice);
  if (!applied.verdicts.gate_ran) notices.insert(notices.begin(), render::kNoGateNotice);
  const std::string& own = applied.verdicts.notice;
  if (!own.empty() && std::ranges::count(notices, own) == 0) notices.push_back(own);
  applied.notices.insert(applied.notices.begin(), notices.begin(), notices.end());
}

}  // namespace

render::Applied apply_run(const Path& folder, TuneOptions options) {
  render::Applied applied{read_decided_run(folder)};
  const tune::RunReport& report = applied.tuning->report;
  const tune::Standing& chosen = report.candidates[report.chosen.value()];
  // launchbound's runs have no header, and a replay's names a recording.
  std::optional<tune::RunHeader> header;
  const std::vector<Path> shards = tune::shard_folders_in(folder);
  const Path file = (tune::is_run_folder(folder) ? folder : shards.at(0)) / "run.json";
  if (is_file(file)) header = tune::read_header(JsonInput::read(file));
  if (header && header->device.backend == "replay") header.reset();
  if (header && !options.spec) options.spec = header->spec;

  if (options.spec) {
    tune::Spec spec = read_unchanged_spec(*options.spec, header, applied.notices);
    keep_only(chosen.judged.config, spec);
    gate_again(spec, options, applied);
  } else {
    const tune::Verdicts& before = report.run->verdicts;
    applied.verdicts = {
        before.kernel, before.arch, false, {{chosen.judged.id, chosen.judged.config}}};
    applied.winner = tune::Candidate{.parameters = chosen.result->parameters};
  }
  if (!header) {
    applied.notices.emplace_back(
        options.spec ? "The run does not record its source, which may have changed since."
                     : "The run names no spec. To gate its winner, give --spec.");
  }
  add_notices(applied);
  return applied;
}

}  // namespace kerf::workflow
