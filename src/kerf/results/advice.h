#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/base/fact.h"
#include "kerf/results/place.h"
#include "kerf/results/roofline.h"

namespace kerf {

/// An error withholds advice.
enum class Severity { kError, kWarning, kInfo };

inline std::string_view severity_name(Severity severity) {
  if (severity == Severity::kError) return "error";
  return severity == Severity::kWarning ? "warning" : "info";
}

/// A doubt about the evidence.
struct Check {
  std::string id;
  Severity severity = Severity::kWarning;
  std::string finding;
  std::string remedy;  ///< How to capture better.
  Citations cites;

  std::string message() const { return finding + ' ' + remedy; }
};

/// Shares of the kernel's run time that a change could remove.
struct Estimate {
  double low_pct = 0;
  double likely_pct = 0;
  double high_pct = 0;
  std::string basis;
};

/// What to change, worded for one language and GPU.
struct Knob {
  std::string knob;
  std::string api;
  std::string code_change;
};

struct Recommendation {
  std::string rule;
  Cause cause = Cause::kOther;
  std::string bubble_class;
  double bubble_class_pct = 0;
  std::string signal;
  double value = 0;
  std::string why;
  std::optional<Place> place;
  std::vector<Producer> waits_on;
  Knob knob;
  Estimate estimate;
  Confidence confidence = Confidence::kLow;
  Citations cites;
};

enum class RuleState { kFired, kClear, kUnknown };

struct RuleResult {
  std::string rule;
  RuleState state = RuleState::kUnknown;
  std::string reason;
};

struct Advice {
  std::vector<Recommendation> recommendations;  ///< Largest likely gain first.
  std::vector<RuleResult> rules;
};

}  // namespace kerf
