#include "kerf/tune/command_reply.h"

#include <llvm/ADT/StringExtras.h>
#include <algorithm>
#include <array>

#include "kerf/base/text.h"
#include "kerf/tune/job_end.h"
#include "kerf/tune/json_values.h"

namespace kerf::tune {
namespace {

using Status = Measurement::Status;

constexpr size_t kDetailColumns = 400;

std::optional<Measurement> read_reply(const JsonInput& reply, const std::string& id) {
  if (reply["id"].is_present() && reply["id"].serialized() != json_of(id)) return std::nullopt;
  const JsonInput correct = reply["correct"];
  if (!correct.is_null() && !correct.boolean()) {
    return Measurement{
        Status::kWrongAnswer,
        shortened(reply["detail"].text_or("the command found its output wrong"), kDetailColumns),
        true};
  }
  if (!reply["error"].is_null())
    return Measurement{Status::kCrashed, shortened(reply["error"].text(), kDetailColumns)};
  if (!reply["id"].is_present() && !reply["times_ms"].is_present()) return std::nullopt;
  return Measurement{.checked = !correct.is_null(), .times_ms = times_from(reply["times_ms"])};
}

std::optional<double> unit_in_ms(std::string_view unit) {
  constexpr std::array<std::pair<std::string_view, double>, 7> kUnits = {{{"s", 1e3},
                                                                          {"seconds", 1e3},
                                                                          {"ms", 1},
                                                                          {"us", 1e-3},
                                                                          {"\xC2\xB5s", 1e-3},
                                                                          {"\xCE\xBCs", 1e-3},
                                                                          {"ns", 1e-6}}};
  const auto* found = std::ranges::find(kUnits, unit, &std::pair<std::string_view, double>::first);
  return found == kUnits.end() ? std::nullopt : std::optional(found->second);
}

// What was printed with no newline, such as "compiling...", comes before the message on its line.
std::string message_in(const std::string& line, std::initializer_list<std::string_view> keys) {
  const size_t start = line.find(R"({")");
  if (start == std::string::npos || trim(line).starts_with('{')) return line;
  try {
    std::string message = line.substr(start);
    const JsonInput json = JsonInput::parse(message, "");
    if (std::ranges::any_of(keys, [&](std::string_view key) { return json[key].is_present(); }))
      return message;
  } catch (const Error&) {
    return line;
  }
  return line;
}

bool is_json(std::string_view text) {
  try {
    JsonInput::parse(text, "");
  } catch (const Error&) {
    return false;
  }
  return true;
}

// Python's json.dumps writes NaN and Infinity unasked.
std::string syntax_fault_in(std::string_view reply) {
  return contains_any(reply, {"NaN", "Infinity"})
             ? "its reply has NaN or Infinity, which JSON does not allow"
             : "its reply is not valid JSON";
}

Device read_greeting(const JsonInput& greeting) {
  expect_schema(greeting, "kerf.worker.v1");
  return {"command",
          greeting["device"].text_or(""),
          greeting["arch"].text_or(""),
          greeting["driver"].text_or(""),
          greeting["compiler"].text_or(""),
          greeting["cache_policy"].text_or("")};
}

}  // namespace

std::optional<Device> greeting_in(const std::string& line) {
  if (!contains(line, "kerf.worker.")) return std::nullopt;
  const std::string message = message_in(line, {"schema"});
  if (!trim(without_byte_order_mark(message)).starts_with('{')) return std::nullopt;
  return read_greeting(JsonInput::parse(message, "the worker's greeting"));
}

std::string reply_part(const std::string& line, const std::string& id) {
  return contains(line, id) ? message_in(line, {"times_ms", "correct", "error"}) : line;
}

std::string_view plain_reply_part(std::string_view line) {
  const size_t key = std::min(line.find(R"("correct")"), line.find(R"("times_ms")"));
  const size_t nearest = line.rfind('{', key);
  if (key == std::string_view::npos || nearest == std::string_view::npos) return line;
  if (const size_t close = line.rfind('}'); close != std::string_view::npos && close > key)
    line = line.substr(0, close + 1);
  // The first brace may belong to the text before the reply.
  const std::string_view widest = line.substr(line.find('{'));
  return is_json(widest) ? widest : line.substr(nearest);
}

std::optional<Measurement> reply_in(std::string_view line, const std::string& id) {
  line = trim(without_byte_order_mark(line));
  if (!line.starts_with('{') ||
      !contains_any(line, {id, R"("times_ms")", R"("correct")", R"("error")"})) {
    return std::nullopt;
  }
  try {
    return read_reply(JsonInput::parse(line, "its reply"), id);
  } catch (const Error& error) {
    const std::string cause = is_json(line) ? error.what() : syntax_fault_in(line);
    return Measurement{Status::kCrashed, cause + ": " + shortened(line, 100)};
  }
}

std::optional<double> printed_time_ms(std::string_view line) {
  const std::string lower = to_lower(without_byte_order_mark(line));
  const size_t start = lower.find_last_of(":=") + 1;
  const std::string_view label =
      trim(std::string_view(lower).substr(0, start == 0 ? 0 : start - 1));
  const std::string_view rest = trim(std::string_view(lower).substr(start));
  const size_t end = rest.find_last_of("0123456789") + 1;
  const std::optional<double> number = parse_number(rest.substr(0, end));
  if (!number || *number < 0) return std::nullopt;

  std::optional<double> scale = unit_in_ms(trim(rest.substr(end)));
  if (end == rest.size()) {
    // "time_us=3" and "time (us): 3" have a unit. "gflops: 3" is no time.
    const std::string_view name = label.substr(0, label.find_last_not_of(")]") + 1);
    scale = unit_in_ms(name.substr(name.find_last_of("_([ ") + 1));
    if (!scale && (label.empty() || label.ends_with("time"))) scale = 1;
  }
  return scale ? std::optional(*number * *scale) : std::nullopt;
}

bool mentions_time(std::string_view line) {
  const std::string lower = to_lower(line);
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(lower, words, " \t\r,;:=()[]");
  bool follows_number = false;
  for (const llvm::StringRef word : words) {
    const llvm::StringRef unit = word.ltrim("0123456789.");
    const bool has_number = follows_number || unit.size() < word.size();
    if (has_number && unit_in_ms(unit.rtrim('.'))) return true;
    follows_number = parse_number(word).has_value();
  }
  return false;
}

Measurement failure_of(const SubprocessResult& ended) {
  if (!ended.timed_out) await_job_end_after_exit();
  const std::string_view said = trim(ended.output);
  std::string detail = "the command " + ended.ending();
  if (!said.empty()) detail += ": " + shortened(said.substr(said.rfind('\n') + 1), kDetailColumns);
  return {ended.timed_out ? Status::kTimedOut : Status::kCrashed, detail};
}

}  // namespace kerf::tune
