#pragma once

#include "kerf/tune/journal.h"
#include "kerf/tune/run_report.h"

namespace kerf::tune {

/// The status and detail of a measured candidate, which the rest of its run may have shown wrong.
inline Measurement outcome_of(const Standing& standing) {
  const std::vector<RuleNote>& rules = standing.judged.rules;
  if (!rules.empty() && rules.front().rule == kWrongAnswerRule)
    return {Measurement::Status::kWrongAnswer, rules.front().reason};
  return {standing.result->measurement.status, standing.result->measurement.detail};
}

/// For a person. The journal's "crashed" also covers a run that ended well but gave no time.
inline std::string_view status_text(Measurement::Status status) {
  return status == Measurement::Status::kCrashed ? "run_failed" : status_name(status);
}

}  // namespace kerf::tune
