#include "kerf/read/ptxas_log.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>

#include "kerf/base/text.h"
#include "kerf/read/nvidia_kernel.h"

namespace kerf::read {
namespace {

using namespace nvidia;

constexpr size_t kSearchedBytes = size_t{64} << 20;
constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kUtf16Mark = "\xff\xfe";

/// Without colour codes, and in single bytes even if PowerShell saved it as UTF-16.
std::string plain_text(std::string text) {
  const size_t step = text.starts_with(kUtf16Mark) ? 2 : 1;
  size_t kept = 0;
  bool in_escape = false;
  for (size_t i = 0; i < text.size(); i += step) {
    const char c = text[i];
    if (c == '\x1b' || (in_escape && c != '\n')) {
      in_escape = c < '@' || c == '[';
    } else {
      in_escape = false;
      text[kept++] = c;
    }
  }
  text.resize(kept);
  return text;
}

/// What follows `marker`, up to a quote or the end of the line.
std::optional<std::string_view> after(std::string_view line, std::string_view marker) {
  const size_t at = line.find(marker);
  if (at == kNone) return std::nullopt;
  line.remove_prefix(at + marker.size());
  return trim(line.substr(0, line.find('\'')));
}

/// The number that stands before `unit`.
std::optional<int64_t> before(std::string_view line, std::string_view unit) {
  const size_t at = line.find(unit);
  if (at == kNone) return std::nullopt;
  line = line.substr(0, at);
  const std::optional<int64_t> value =
      parse_integer(line.substr(line.find_last_not_of("0123456789") + 1));
  return value && *value <= int64_t{UINT32_MAX} ? value : std::nullopt;
}

/// A line of figures that stops inside one would seem to have no shared memory.
bool is_cut_short(std::string_view line) {
  if (!contains(line, ": Used ")) return false;
  return std::ranges::none_of(
      std::array{"registers", "barriers", "mem", "]", "size", "textures", "surfaces", "samplers"},
      [&](std::string_view ending) { return trim(line).ends_with(ending); });
}

class LogReader {
 public:
  explicit LogReader(Compiled& into) : into_(into) {}

  void read(std::string_view line, const Citation& cite) {
    if (const auto symbol = after(line, "Compiling entry function '")) {
      if (const auto target = after(line, "' for '")) start(*symbol, *target, cite);
    } else if (const auto linked = after(line, "Function properties for '")) {
      linked_ = *linked;
    } else if (const auto described = after(line, "Function properties for ")) {
      described_ = *described;
    } else if (const auto unbounded = after(line, "Stack size for entry function '")) {
      unbounded_.insert(*unbounded);
    } else if (contains(line, " bytes stack frame")) {
      read_frame(line, cite);
    } else if (contains(line, ": Used ") && contains(line, " registers")) {
      read_usage(line, cite);
    } else if (contains(line, "nvlink") && contains(line, ": used ")) {
      read_linked_usage(line, cite);
    } else if (contains(line, "ptxas fatal") && open_ > 0) {
      --open_;
    }
  }

  void finish() {
    for (CompiledKernel& kernel : into_.kernels) {
      if (unbounded_.contains(kernel.symbol)) kernel.private_bytes = unbounded_stack();
      kernel.calls.logged_spills = others_.logged_spills;
    }
    for (const auto& [symbol, index] : unlinked_) into_.kernels[index].calls = others_;
  }

 private:
  static void forget(CompiledKernel& kernel, const Unknown& why) {
    kernel.vector_registers = kernel.local_bytes = kernel.private_bytes = why;
    kernel.spills = kernel.barriers = why;
  }

  void start(std::string_view symbol, std::string_view target, const Citation& cite) {
    CompiledKernel kernel = new_kernel(symbol, target, cite);
    kernel.code_bytes = Unknown{"a ptxas log does not give the size of the code"};
    forget(kernel, {"the log stops before this kernel's figures"});
    // A line of figures does not name its kernel, so with two kernels open it could be either's.
    if (open_ > 0) {
      const Unknown mixed{"the log mixes the lines of parallel compilations: build with one job"};
      forget(into_.kernels.back(), mixed);
      forget(kernel, mixed);
    }
    mixed_ = open_++ > 0;
    unlinked_.emplace(symbol, into_.kernels.size());
    into_.kernels.push_back(std::move(kernel));
  }

  void read_frame(std::string_view line, const Citation& cite) {
    if (open_ == 0 || into_.kernels.back().symbol != described_) {
      others_.logged_spills += spills_of(before(line, " bytes spill stores").value_or(0));
      others_.logged_frame_bytes += before(line, " bytes stack frame").value_or(0);
      return;
    }
    if (mixed_) return;
    CompiledKernel& kernel = into_.kernels.back();
    if (const auto bytes = before(line, " bytes stack frame"))
      kernel.private_bytes = stated(*bytes, cite);
    if (const auto bytes = before(line, " bytes spill stores"))
      kernel.spills = stated(spills_of(*bytes), cite);
  }

  void read_usage(std::string_view line, const Citation& cite) {
    if (open_ == 0) return;
    --open_;
    if (mixed_) return;
    CompiledKernel& kernel = into_.kernels.back();
    kernel.barriers = Unknown{"this release of ptxas does not print its barriers"};
    kernel.local_bytes = stated(before(line, " bytes smem").value_or(0), cite);
    set_counts(line, " bytes cumulative stack size", cite, kernel);
  }

  /// With separate compilation, the linker adds what the kernel's callees need.
  void read_linked_usage(std::string_view line, const Citation& cite) {
    const std::optional<std::string_view> target = after(line, "(target: ");
    const std::optional<int64_t> shared = before(line, " bytes smem");
    auto [at, end] = unlinked_.equal_range(linked_);
    while (at != end) {
      CompiledKernel& kernel = into_.kernels[at->second];
      const bool meant = !target || *target == kernel.target + ')';
      if (meant) set_counts(line, " stack,", cite, kernel);
      if (meant && shared) kernel.local_bytes = stated(without_reserve(*shared, kernel.arch), cite);
      at = meant ? unlinked_.erase(at) : std::next(at);
    }
  }

  static void set_counts(std::string_view line, std::string_view stack_unit, const Citation& cite,
                         CompiledKernel& kernel) {
    if (const auto count = before(line, " registers"))
      kernel.vector_registers = stated(*count, cite);
    if (const auto count = before(line, " barriers")) kernel.barriers = stated(*count, cite);
    if (const auto bytes = before(line, stack_unit)) kernel.private_bytes = stated(*bytes, cite);
  }

  Compiled& into_;
  int64_t open_ = 0;  ///< Kernels begun whose last line has not come.
  bool mixed_ = false;
  UncountedCalls others_;
  std::string_view described_;
  std::string_view linked_;
  std::set<std::string_view> unbounded_;
  std::multimap<std::string_view, size_t> unlinked_;
};

}  // namespace

bool is_ptxas_log(const Path& path, std::string_view head) {
  const bool binary = head.find('\0') != kNone && !head.starts_with(kUtf16Mark);
  // Profiles are large, and are not worth searching.
  if (head.empty() || binary || path.extension() == ".csv" || path.extension() == ".json")
    return false;
  const auto names_a_kernel = [](std::string text) {
    return contains(plain_text(std::move(text)), "Compiling entry function '");
  };
  return names_a_kernel(std::string(head)) ||
         (head.size() >= 4096 && names_a_kernel(read_head(path, kSearchedBytes)));
}

Compiled read_ptxas_log(const Path& path) {
  Compiled compiled;
  compiled.file = path.string();
  compiled.format = "ptxas log";
  compiled.compiler = Unknown{"a ptxas log does not name its release"};
  const std::string text = plain_text(read_file(path));
  LogReader reader(compiled);
  Citation cite{.file = compiled.file};
  for (size_t at = 0; at < text.size();) {
    const size_t end = std::min(text.find('\n', at), text.size());
    ++cite.row;
    const std::string_view line = std::string_view(text).substr(at, end - at);
    if (end < text.size() || !is_cut_short(line)) reader.read(line, cite);
    at = end + 1;
  }
  reader.finish();
  return compiled;
}

}  // namespace kerf::read
