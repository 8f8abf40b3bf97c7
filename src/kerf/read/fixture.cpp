#include "kerf/read/fixture.h"

#include "kerf/base/json_input.h"
#include "kerf/read/saved_report.h"

namespace kerf::read {

Fixture read_fixture(const Path& file) {
  const JsonInput document = JsonInput::read(file);
  const std::string schema = document["schema"].text_or("");
  if (schema != "kerf.fixture.v1") {
    const bool is_newer = schema.starts_with("kerf.fixture.v");
    throw Error(ErrorCode::kMalformedInput,
                file.string() +
                    (is_newer ? ": a newer kerf wrote this fixture" : ": it is not a kerf fixture"),
                is_newer ? "Upgrade kerf."
                         : "Name a file that `kerf fixture save` wrote, or a new one to save to.");
  }
  const auto tolerance = [&](const char* name) {
    const JsonInput value = document["tolerances"][name];
    if (value.number() < 0) throw value.malformed("a tolerance cannot be negative");
    return value.number();
  };
  Fixture fixture{.profile = read_profile(document["profile"]),
                  .tolerances = {tolerance("time_pct"), tolerance("mapped_drop_points"),
                                 tolerance("cause_lead_points")},
                  .date = document["date"].text(),
                  .reason = document["reason"].text_or("")};
  for (const JsonInput& revision : document["history"].items()) {
    fixture.history.push_back({revision["date"].text(), revision["reason"].text(),
                               revision["earlier_median_ns"].optional_number(),
                               revision["earlier_time_pct"].optional_number()});
  }
  return fixture;
}

}  // namespace kerf::read
