#include "kerf/workflow/fixture.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <ctime>
#include <utility>

#include "kerf/analyze/fixture_check.h"
#include "kerf/base/error.h"
#include "kerf/base/text.h"
#include "kerf/read/fixture.h"
#include "kerf/render/fixture.h"
#include "kerf/workflow/diff.h"

namespace kerf::workflow {
namespace {

void require_sound(const Profile& profile) {
  for (const Profile::Doubt& doubt : profile.doubts) {
    if (!doubt.is_error && doubt.id != "several_captures") continue;
    throw Error(ErrorCode::kNoArtifact,
                fmt::format("{}: it fails the check {}, so it is no known-good profile",
                            profile.path, doubt.id),
                doubt.message);
  }
  if (!profile.time_ns && profile.causes.empty()) {
    throw Error(ErrorCode::kNoArtifact,
                profile.path + ": it has neither a time nor a trace to hold later captures to",
                "Capture with `kerf capture -- COMMAND`.");
  }
}

}  // namespace

Fixture save_fixture(const Input& input, const Path& file, const FixtureOptions& options) {
  Fixture fixture{.date = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
                  .reason = std::string(trim(options.reason.value_or("")))};
  std::optional<Fixture> earlier;
  if (is_file(file)) earlier = read::read_fixture(file);
  if (earlier && fixture.reason.empty()) {
    throw Error(ErrorCode::kUsage, file.string() + ": a fixture is already there",
                "To replace it, say why with --reason TEXT, which the fixture keeps.");
  }
  fixture.profile =
      earlier ? load_profile_like(input, earlier->profile.kernel) : load_profile(input);
  require_sound(fixture.profile);
  if (earlier) {
    const Fact<stats::Summary>& time = earlier->profile.time_ns;
    fixture.tolerances = earlier->tolerances;
    fixture.history = earlier->history;
    fixture.history.push_back({fixture.date, fixture.reason,
                               time ? std::optional(time->median) : std::nullopt,
                               earlier->tolerances.time_pct});
  }
  fixture.tolerances.time_pct = options.time_tolerance_pct.value_or(fixture.tolerances.time_pct);
  write_file(file, render::fixture_json(fixture).text());
  return fixture;
}

FixtureCheck check_fixture(const Input& input, const Path& file) {
  const Fixture fixture = read::read_fixture(file);
  FixtureCheck check;
  try {
    check = analyze::check_against(fixture, load_profile_like(input, fixture.profile.kernel));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kEmptyTrace) throw;
    check = {.fixture = fixture,
             .state = FixtureState::kBrokenCapture,
             .items = {{"empty_dispatch", FixtureState::kBrokenCapture,
                        fmt::format("{}. {}", error.what(), error.help())}}};
  }
  check.file = normal_path(file).string();
  return check;
}

}  // namespace kerf::workflow
