#include "kerf/render/stage.h"

#include <fmt/format.h>
#include <algorithm>

#include "kerf/base/subprocess.h"
#include "kerf/base/text.h"
#include "kerf/render/tuning.h"

namespace kerf::render {

std::vector<std::string> stage_notices(const Staged& staged, const tune::RunReport& report) {
  std::vector<std::string> notices = tuning_notices(report);
  const std::vector<tune::StagedCandidate>& all = staged.stage.candidates;
  if (std::ranges::any_of(all, &tune::StagedCandidate::is_unchecked))
    notices.emplace_back("The spec gives no reference, so output will not be checked.");
  if (const auto failed = std::ranges::find_if(all, &tune::StagedCandidate::has_failed);
      failed != all.end()) {
    notices.push_back(fmt::format(
        "{} did not compile. The first is {}: {}",
        count_of(std::ranges::count_if(all, &tune::StagedCandidate::has_failed), "candidate"),
        staged.stage.space.config(failed - all.begin()), failed->build_failure));
  }
  return notices;
}

Json stage_document(const Staged& staged, const tune::RunReport& report) {
  const tune::Stage& stage = staged.stage;
  const int64_t failed =
      std::ranges::count_if(stage.candidates, &tune::StagedCandidate::has_failed);
  return Json::object({{"schema", "kerf.staged.v1"},
                       {"kernel", stage.space.kernel},
                       {"run", normal_path(staged.folder).string()},
                       {"runner", staged.runner.string()},
                       {"backend", stage.target.backend},
                       {"arch", stage.target.arch},
                       {"compiler", text_or_null(stage.target.compiler)},
                       {"convergence_gate", staged.run.verdicts.gate_ran ? "full" : "none"},
                       {"allow_unsafe_reason", text_or_null(staged.run.allow_unsafe_reason)},
                       {"notices", Json::list(stage_notices(staged, report), std::identity())},
                       {"totals", Json::object({{"candidates", stage.candidates.size()},
                                                {"admitted", report.admitted},
                                                {"refused", report.refused},
                                                {"staged", stage.launch_count()},
                                                {"build_failed", failed}})}});
}

Page stage_page(const Staged& staged, const tune::RunReport& report) {
  const tune::Stage& stage = staged.stage;
  Page page{"Staging of " + stage.space.kernel};
  page.paragraph(fmt::format(
      "Staged {} of {} for {} on {}{}. The gate refused {}.", with_commas(stage.launch_count()),
      count_of(std::ssize(stage.candidates), "candidate"), stage.target.backend, stage.target.arch,
      stage.target.compiler.empty() ? "" : ", built by " + stage.target.compiler,
      with_commas(report.refused)));
  if (!staged.run.allow_unsafe_reason.empty())
    page.paragraph("Refused candidates are staged too, because: " + staged.run.allow_unsafe_reason);
  for (std::string& notice : stage_notices(staged, report)) page.paragraph(std::move(notice));
  if (stage.launch_count() == 0) return page;
  const std::string folder = shell_quoted(staged.folder.string());
  page.paragraph(fmt::format("Copy that folder and {} to the machine with the device. Then:",
                             staged.runner.string()));
  page.add(
      Page::Listing{{"kerf-runner " + folder, fmt::format("kerf report {0} --out {0}", folder)}});
  page.paragraph(
      "kerf-runner only measures: the second command brings the folder's reports up to date.");
  return page;
}

}  // namespace kerf::render
