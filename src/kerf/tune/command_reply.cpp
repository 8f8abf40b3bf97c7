#include "kerf/tune/command_reply.h"

#include <algorithm>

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

Measurement failure_of(const SubprocessResult& ended) {
  if (!ended.timed_out) await_job_end_after_exit();
  const std::string_view said = trim(ended.output);
  std::string detail = "the command " + ended.ending();
  if (!said.empty()) detail += ": " + shortened(said.substr(said.rfind('\n') + 1), kDetailColumns);
  return {ended.timed_out ? Status::kTimedOut : Status::kCrashed, detail};
}

}  // namespace kerf::tune
