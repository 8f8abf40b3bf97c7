// What the tuner reads.

#include <algorithm>

#include "fuzz/targets.h"
#include "kerf/base/text.h"
#include "kerf/render/tuning.h"
#include "kerf/toolchain/meaning_flags.h"
#include "kerf/tune/command_backend.h"
#include "kerf/tune/command_reply.h"
#include "kerf/tune/printed_time.h"
#include "kerf/tune/recording.h"
#include "kerf/tune/run_folder.h"
#include "kerf/tune/runner_json.h"
#include "kerf/tune/saved_estimates.h"
#include "kerf/tune/shard_progress.h"
#include "kerf/tune/source_text.h"
#include "kerf/tune/spec.h"
#include "kerf/tune/spec_warnings.h"
#include "kerf/tune/stage_file.h"

namespace kerf::fuzz {
namespace {

void use_spec(const Path& file, const std::string& /*text*/) {
  constexpr size_t kMostCandidates = 4;
  const tune::Spec spec = tune::read_spec(file);
  tune::spec_warnings(spec, spec.command.empty());
  toolchain::meaning_flags(spec.flags);
  for (const std::string& word : spec.command) tune::unknown_placeholder(word, spec.space);
  if (!spec.command.empty()) tune::programs_in({.words = spec.command, .directory = "."});
  if (!spec.source) return;
  for (size_t index = 0; index < std::min(spec.space.size(), kMostCandidates); ++index) {
    const tune::Candidate candidate = spec.launchable(index);
    if (index == 0 && candidate.launch && is_file(*spec.source))
      tune::words_in(tune::self_contained_source(candidate.launch->build).text);
  }
}

void report_on_run(const Path& folder) {
  std::optional<tune::ShardedRun> sharded = tune::read_sharded_run(folder);
  const auto tuning = std::make_shared<const render::Tuning>(
      sharded && sharded->run ? *std::move(sharded->run) : tune::read_run(folder));
  render::tuning_document(tuning).text();
  render::tuning_page(tuning->report, render::TuningView::kFull);
}

void read_replies(const Path& /*file*/, const std::string& text) {
  for (const std::string_view line : split(text, "\n")) {
    tune::greeting_in(std::string(line));
    tune::reply_in(tune::reply_part(std::string(line), "c1-0"), "c1-0");
    tune::reply_in(tune::plain_reply_part(line), "c1-0");
    tune::printed_time_ms(line);
  }
  tune::failure_of({.output = text});
  tune::printed_time_ms(text);
}

void read_messages(const Path& file, const std::string& text) {
  const JsonInput message = JsonInput::parse(text, file.string());
  tune::device_from(message["device"]);
  tune::timing_from(message["timing"]);
  tune::measurement_from(message["measurement"]);
  tune::error_from(message["error"]);
}

}  // namespace

void fuzz_spec(Sample& sample) {
  sample.attempt_each("kernel.toml", use_spec);
  sample.attempt_each(".t1.json", use_spec);
}

void fuzz_run(Sample& sample) {
  const Path& folder = sample.folder();
  if (tune::is_run_folder(folder) || is_folder(tune::kShardsFolder))
    sample.attempt([&] { report_on_run(folder); });
  if (sample.has("report.json")) sample.attempt([&] { tune::read_saved_estimates(folder); });
  sample.attempt_each(tune::kStageFile,
                      [](const Path& file, const std::string&) { tune::read_stage(file); });
  sample.attempt_each("recording",
                      [](const Path& file, const std::string&) { tune::read_recording(file); });
  sample.attempt_each("replies", read_replies);
  sample.attempt_each("messages", read_messages);
  fuzz_runner_json(sample);
}

}  // namespace kerf::fuzz
