#include "kerf/workflow/review.h"

#include <unistd.h>

#include <array>
#include <cstdio>

#include "kerf/cli/command.h"
#include "kerf/cli/written_files.h"
#include "kerf/read/unified_diff.h"
#include "kerf/render/review.h"
#include "kerf/review/settings.h"

namespace kerf::cli {
namespace {

// It may be a pipe, as in `kerf review <(git diff)`. Past the limit, the parser refuses it.
std::string read_stream(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      path == "-" ? ::fdopen(::dup(STDIN_FILENO), "r") : std::fopen(path.c_str(), "r"),
      std::fclose);
  std::string text;
  std::array<char, 1 << 16> piece{};
  while (file && std::ssize(text) <= read::kDiffBytes && std::feof(file.get()) == 0 &&
         std::ferror(file.get()) == 0) {
    text.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
  }
  if (file && std::ferror(file.get()) == 0) return text;
  throw Error(ErrorCode::kNoArtifact,
              path + ": cannot read it: " + std::generic_category().message(errno),
              "Give a file that holds a unified diff.");
}

Review review_from(const Arguments& arguments) {
  arguments.allow_one_of({"DIFF", "--patch", "--head"});
  const std::optional<std::string> repository = arguments.text("--repo");
  const std::optional<std::string> base = arguments.text("--base");
  const std::optional<Path> config = arguments.text("--config");
  const std::optional<std::string> file =
      arguments.text(arguments.has("DIFF") ? "DIFF" : "--patch");
  if (!file && base) {
    return workflow::review_commits(toolchain::Git(repository.value_or(".")), *base,
                                    arguments.text("--head").value_or("HEAD"), config);
  }
  if (arguments.has("--head") || (!file && ::isatty(STDIN_FILENO) != 0)) {
    throw Error(ErrorCode::kUsage, "give --base, or a diff",
                "For example: kerf review --base main, or git diff | kerf review");
  }
  const std::string path = file.value_or("-");
  workflow::DiffToReview request{read_stream(path), path == "-" ? "standard input" : path};
  // Otherwise a forgotten --base would pass as a change with no findings.
  if (!file && repository && request.text.empty()) {
    throw Error(ErrorCode::kUsage, "--repo needs --base, or a diff on standard input",
                "For example: kerf review --repo . --base main");
  }
  if (repository || base) request.repository = repository.value_or(".");
  request.base = base.value_or("HEAD");
  request.config = config;
  return workflow::review_diff(request);
}

Outcome run(const Arguments& arguments) {
  const std::optional<std::string> fail_on = arguments.text("--fail-on");
  if (fail_on && *fail_on != "never" && !review::severity_named(*fail_on)) {
    throw Error(ErrorCode::kUsage, "--fail-on " + *fail_on + ": there is no such severity",
                "Give blocker, should-fix, note or never.");
  }
  const std::optional<Path> sarif = named_file(arguments, "--sarif", {".sarif", ".json"});
  Review review = review_from(arguments);
  if (fail_on) review.fail_on = review::severity_named(*fail_on);
  if (sarif) write_file(*sarif, render::review_sarif(review).text());
  return {.data = arguments.has("--format=sarif") ? render::review_sarif(review)
                                                  : render::review_document(review),
          .page = render::review_page(review, arguments.has("--full")),
          .warnings = review.warnings,
          .exit_status = review.fails() ? kExitAgainst : 0};
}

}  // namespace

Command review_command() {
  return {
      .name = "review",
      .summary = "Look through a change for the faults that kernel pull requests have had",
      .options = {{"DIFF", "DIFF",
                   "A unified diff, or - for standard input (the default without --base)"},
                  {"--patch", "FILE", "The same as DIFF"},
                  {"--repo", "DIR", "The git repository (. with --base)"},
                  {"--base", "REF", "Review what head has done since it forked from this"},
                  {"--head", "REF", "The change (HEAD)"},
                  {"--config", "FILE", "Settings, in place of base's kerf.toml"},
                  {"--fail-on", "SEVERITY",
                   "Exit 1 on a blocker, should-fix or note, or worse (never)"},
                  {"--sarif", "FILE", "Also write SARIF 2.1.0 to this file; -f sarif prints it"},
                  {"--full", "", "Show every finding, and not only the first ones"}},
      .run = run,
      .examples = {
          {"review --base main", "What HEAD has done since it forked from main"},
          {"review --base main --head topic --fail-on blocker --sarif review.sarif", "For CI"},
          {"review change.patch", "A diff alone"}}};
}

}  // namespace kerf::cli
