#include <algorithm>

#include "kerf/base/text.h"
#include "kerf/tune/command_backend.h"
#include "kerf/tune/command_reply.h"
#include "kerf/tune/expression.h"
#include "kerf/tune/printed_time.h"

namespace kerf::tune {
namespace {

using Status = Measurement::Status;

// In one pass, so that a value is never read as a placeholder.
std::string filled_in(std::string_view word, const std::vector<Parameter>& parameters) {
  std::string result;
  while (!word.empty()) {
    const auto named = std::ranges::find_if(parameters, [&](const Parameter& each) {
      return word.front() == '{' && word.starts_with('{' + each.name + '}');
    });
    const bool found = named != parameters.end();
    result += found ? value_text(named->value) : std::string(1, word.front());
    word.remove_prefix(found ? named->name.size() + 2 : 1);
  }
  return result;
}

// A wrong answer is one whatever the exit status. A time counts only after a success.
Measurement measurement_in(const SubprocessResult& ended, const std::string& id) {
  std::optional<Measurement> replied;
  for (const std::string_view line : split(ended.standard_output, "\n")) {
    if (std::optional<Measurement> reply = reply_in(plain_reply_part(line), id)) {
      if (reply->status != Status::kOk) return *std::move(reply);
      replied = std::move(reply);
    }
  }
  if (!ended.succeeded()) return failure_of(ended);
  if (replied && !replied->times_ms.empty()) return *std::move(replied);
  if (const std::optional<double> time = printed_time_ms(ended.standard_output))
    return {.times_ms = {*time}};
  return {Status::kCrashed, R"(the command printed no line with a time, such as "1.25 ms")"};
}

class PlainBackend final : public Backend {
 public:
  explicit PlainBackend(Subprocess command) : command_(std::move(command)) {
    command_.standard_output_limit_bytes = int64_t{16} << 20;
  }

  Device device() override { return {.backend = "command"}; }
  bool launches_kernels() const override { return false; }

  Measurement measure(const Candidate& candidate, const Timing& timing) override {
    Subprocess command = command_;
    command.timeout_seconds = timing.timeout_seconds;
    for (std::string& word : command.words) word = filled_in(word, candidate.parameters);
    for (const auto& [name, value] : candidate.parameters) {
      command.environment["KERF_PARAM_" + to_upper(name)] = value_text(value);
    }
    Measurement total;
    for (int64_t runs = 0; std::ssize(total.times_ms) < timing.repeats; ++runs) {
      Measurement one = measurement_in(run_subprocess(command), candidate.id);
      if (one.status != Status::kOk) return one;
      total.checked = one.checked;
      if (runs < timing.warmup) continue;
      total.times_ms.insert(total.times_ms.end(), one.times_ms.begin(), one.times_ms.end());
    }
    return total;
  }

 private:
  Subprocess command_;
};

}  // namespace

std::unique_ptr<Backend> make_plain_backend(Subprocess command) {
  return std::make_unique<PlainBackend>(std::move(command));
}

bool has_placeholder(const std::vector<std::string>& words, const Space& space) {
  const std::string line = join(words, " ");
  return std::ranges::any_of(space.dimensions, [&](const Dimension& each) {
    return contains(line, '{' + each.name + '}');
  });
}

std::optional<std::string> unknown_placeholder(const std::string& word, const Space& space) {
  for (size_t open = word.find('{'); open != std::string::npos; open = word.find('{', open + 1)) {
    const size_t close = word.find_first_of("{}", open + 1);
    if (close == std::string::npos || word[close] == '{' || (open > 0 && word[open - 1] == '$'))
      continue;
    std::string name = word.substr(open + 1, close - open - 1);
    if (is_identifier(name) && std::ranges::count(space.dimensions, name, &Dimension::name) == 0)
      return name;
  }
  return std::nullopt;
}

}  // namespace kerf::tune
