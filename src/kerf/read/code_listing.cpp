#include "kerf/read/code_listing.h"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "kerf/base/json_input.h"
#include "kerf/base/text.h"
#include "kerf/evidence/launch.h"
#include "kerf/read/csv.h"

namespace kerf::read {
namespace {

/// Sorts symbol rows from instructions, and names the listing after the first function that ran.
class CodeBuilder {
 public:
  explicit CodeBuilder(Code code) : code_(std::move(code)) {}

  // A symbol row is "; name", with the demangled name, if there is one, as its source.
  void add(std::string_view text, CodeRow row) {
    if (text.starts_with(';')) {
      symbol_ = plain_kernel_name(text.substr(1));
      name_ =
          row.source.empty() || source_place(row.source) ? symbol_ : plain_kernel_name(row.source);
      return;
    }
    if (std::ssize(code_.rows) == limits::kCodeRows) {
      throw Error(ErrorCode::kPastLimit,
                  fmt::format("{}: past the limit of {}", code_.file,
                              count_of(limits::kCodeRows, "instruction")),
                  "Trace one kernel at a time, with --kernel-include-regex.");
    }
    if (code_.rows.empty() || (row.latency > 0 && !any_ran_)) {
      code_.name = name_;
      code_.symbol = symbol_;
    }
    any_ran_ |= row.latency > 0;
    row.instruction = isa::parse_instruction(text);
    code_.rows.push_back(std::move(row));
  }

  Code finish() { return std::move(code_); }

 private:
  Code code_;
  std::string name_;
  std::string symbol_;
  bool any_ran_ = false;
};

constexpr const char* kStallAboveLatency = "Stall is above Latency, which includes it";

// After the usual columns: samples that issued, samples that did not, and the reasons for those.
int64_t read_samples(const std::vector<JsonInput>& cells, CodeRow& row) {
  constexpr size_t kIssued = 10;
  constexpr size_t kNoInstructionFetched = 1;
  if (cells.size() < kIssued + 3 || !cells[kIssued + 2].is_list()) return 0;
  const int64_t issued = cells[kIssued].integer(0, limits::kCount);
  const int64_t stalled = cells[kIssued + 1].integer(0, limits::kCount);
  const std::vector<JsonInput> reasons = cells[kIssued + 2].items();
  row.idle = reasons.size() > kNoInstructionFetched
                 ? reasons[kNoInstructionFetched].integer(0, stalled)
                 : 0;
  row.stall = stalled - row.idle;
  row.latency = issued + row.stall;
  return issued + stalled;
}

}  // namespace

// ["s_load_dword s3, s[0:1], 0x10", 0, 2, "kernel.py:41", 7, 5896, 2056, 12512, 4268, 0]
Code read_code_json(const Path& file) {
  const JsonInput document = JsonInput::read(file);
  const auto members = document.members();
  if (std::ranges::none_of(members, [](const auto& member) { return member.first == "code"; })) {
    throw document.malformed("there is no \"code\" list, so this is no thread trace's code.json");
  }
  CodeBuilder builder({.file = file.string()});
  int64_t position = 0;
  int64_t hits = 0;

  int64_t samples = 0;
  for (const JsonInput& row : document["code"].items()) {
    const std::vector<JsonInput> cells = row.items();
    if (cells.size() < 10) throw row.malformed("expected a row of at least 10 columns");
    CodeRow parsed{.code_line = cells[2].integer(0, limits::kCount),
                   .code_object = cells[4].integer(),
                   .address = cells[5].integer(),
                   .source = cells[3].text_or(""),
                   .hits = cells[6].integer(0, limits::kCount),
                   .latency = cells[7].integer(0, limits::kCount),
                   .stall = cells[8].integer(0, limits::kCount),
                   .idle = cells[9].integer(0, limits::kCount),
                   .position = position++};
    if (parsed.stall > parsed.latency) throw row.malformed(kStallAboveLatency);
    hits += parsed.hits;
    if (hits == 0) samples += read_samples(cells, parsed);
    builder.add(trim(cells[0].text()), std::move(parsed));
  }
  Code code = builder.finish();
  code.is_sampled = hits == 0 && samples > 0;
  for (CodeRow& row : code.rows) row.may_have_run = code.is_sampled;
  return code;
}

// CodeObj,Vaddr,Instruction,Hitcount,Latency,Stall,Idle,Source
Code read_code_csv(const Path& file) {
  CsvReader csv(file, "Hitcount");
  const size_t text = csv.require({"Instruction"});
  const size_t address = csv.require({"Vaddr"});
  const size_t hits = csv.require({"Hitcount"});
  const size_t latency = csv.require({"Latency"});
  const size_t stall = csv.require({"Stall"});
  const size_t idle = csv.require({"Idle"});
  const CsvReader::Column code_object = csv.find({"CodeObj"});
  const CsvReader::Column source = csv.find({"Source"});

  CodeBuilder builder({.file = file.string(), .form = Code::Form::kLines});
  for (int64_t index = 0; csv.next(); ++index) {
    CodeRow row{.code_line = index,
                .code_object = csv.optional_integer(code_object, limits::kClock).value_or(0),
                .address = csv.integer(address, limits::kClock),
                .source = std::string(csv.text(source)),
                .hits = csv.integer(hits),
                .latency = csv.integer(latency),
                .stall = csv.integer(stall),
                .idle = csv.integer(idle),
                .position = csv.cite().row};
    if (row.stall > row.latency) throw csv.malformed(kStallAboveLatency);
    builder.add(csv.text(text), std::move(row));
  }
  return builder.finish();
}

}  // namespace kerf::read
