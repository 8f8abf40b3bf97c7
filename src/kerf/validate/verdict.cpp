#include <fmt/format.h>
#include <algorithm>

#include "kerf/base/text.h"
#include "kerf/validate/stages.h"

namespace kerf::validate {
namespace {

template <class Predicate>
Texts stages_where(const Validation& validation, Predicate holds) {
  Texts names;
  for (size_t i = 0; i < validation.stages.size(); ++i) {
    if (holds(validation.stages[i])) names.emplace_back(kMergeStageNames[i]);
  }
  return names;
}

Texts stages_with(const Validation& validation, ReviewSeverity severity) {
  return stages_where(validation, [&](const StageResult& stage) {
    return std::ranges::count(stage.findings, severity, &StageFinding::severity) > 0;
  });
}

}  // namespace

StageResult combined(const std::vector<StageResult>& parts) {
  StageResult all{std::ranges::min(parts, {}, &StageResult::status).status};
  Texts reasons;
  for (const StageResult& part : parts) {
    if (part.status == all.status && std::ranges::count(reasons, part.reason) == 0)
      reasons.push_back(part.reason);
    all.findings.insert(all.findings.end(), part.findings.begin(), part.findings.end());
  }
  all.reason = join(reasons, "; ");
  return all;
}

void set_verdict(Validation& validation) {
  const Texts blocking = stages_with(validation, ReviewSeverity::kBlocker);
  const Texts to_fix = stages_with(validation, ReviewSeverity::kShouldFix);
  const Texts unproven = stages_where(
      validation, [](const StageResult& stage) { return stage.status < StageStatus::kPass; });
  if (!blocking.empty()) {
    validation.verdict = MergeVerdict::kBlock;
    validation.reason = "blocked by " + join(blocking, ", ");
  } else if (!to_fix.empty()) {
    validation.verdict = MergeVerdict::kNeedsWork;
    validation.reason = "there is something to fix in " + join(to_fix, ", ");
  } else if (validation.was_interrupted || !unproven.empty()) {
    validation.verdict = MergeVerdict::kInconclusive;
    validation.reason =
        validation.was_interrupted ? "interrupted" : "no result from " + join(unproven, ", ");
  } else {
    validation.verdict = MergeVerdict::kPass;
    const int64_t unshown = std::ssize(validation.new_tests_not_shown_to_pass);
    validation.reason = unshown == 0 ? "every stage passed"
                                     : "what ran passed, but there is no result for " +
                                           count_of(unshown, "new test");
  }
}

}  // namespace kerf::validate
