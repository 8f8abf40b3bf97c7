#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/evidence/fixture.h"
#include "kerf/stats/compare.h"

namespace kerf {

/// Gravest first. A broken capture says nothing about the kernel, so it outranks a regression.
enum class FixtureState { kBrokenCapture, kRegressed, kUndecided, kPassed };

inline std::string_view state_name(FixtureState state) {
  switch (state) {
    case FixtureState::kBrokenCapture: return "broken_capture";
    case FixtureState::kRegressed: return "regressed";
    case FixtureState::kUndecided: return "undecided";
    case FixtureState::kPassed: break;
  }
  return "passed";
}

struct FixtureItem {
  std::string id;
  FixtureState state = FixtureState::kPassed;
  std::string message;
};

struct FixtureCheck {
  std::string file;
  Fixture fixture;
  FixtureState state = FixtureState::kPassed;
  std::vector<FixtureItem> items;  ///< Gravest first.
  std::optional<stats::Comparison> time;
};

}  // namespace kerf
