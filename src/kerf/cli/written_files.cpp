#include "kerf/cli/written_files.h"

#include <algorithm>

#include "kerf/base/text.h"
#include "kerf/render/json_file.h"
#include "kerf/workflow/out_folder.h"

namespace kerf::cli {

void name_page(const Path& page, Outcome& outcome) {
  outcome.envelope.set("report_html", page.string());
}

void tell_of_files(const Path& page, const std::vector<std::string>& beside, Outcome& outcome) {
  name_page(page, outcome);
  std::string text = "Wrote " + page.string();
  for (const std::string& name : beside) text += (&name == &beside.back() ? " and " : ", ") + name;
  outcome.page.paragraph(text + '.');
}

std::optional<Path> named_file(const Arguments& arguments, const std::string& option,
                               const std::vector<std::string>& extensions) {
  const std::optional<std::string> given = arguments.text(option);
  if (!given) return std::nullopt;
  const Path file = normal_path(*given);
  const std::string extension = to_lower(file.extension().string());
  if (extension.empty() || std::ranges::count(extensions, extension) > 0 || !is_file(file) ||
      read_head(file, 1).empty())
    return *given;
  throw Error(ErrorCode::kUsage,
              option + ' ' + *given + ": it would overwrite a file of another kind",
              "Give a new file, or one that ends in " + extensions.front() + '.');
}

void check_is_no_input(const Path& output, const std::vector<std::string>& words) {
  const auto names_it = [&](std::string_view word) {
    if (word.starts_with("--")) word.remove_prefix(word.find('=') + 1);
    std::error_code no_such_file;
    return std::filesystem::equivalent(word, output, no_such_file);
  };
  if (!is_file(output) || std::ranges::count_if(words, names_it) < 2) return;
  throw Error(ErrorCode::kUsage, output.string() + ": it is an input, and would be overwritten",
              "Give another file to write.");
}

void write_outcome(const Path& folder, const std::string& json_name,
                   const render::html::Document& document, Outcome& outcome) {
  workflow::check_replaceable(folder, json_name, json_name);
  render::write_json_file(normal_path(folder) / json_name, outcome.data);
  tell_of_files(render::html::write_document(folder, document), {json_name}, outcome);
}

}  // namespace kerf::cli
