#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kerf/base/files.h"
#include "kerf/cli/command.h"
#include "kerf/render/html/results.h"

namespace kerf::cli {

/// Puts the path of the web page in the envelope.
void name_page(const Path& page, Outcome& outcome);
/// Also ends the text with what was written: the page, and the files named in `beside`.
void tell_of_files(const Path& page, const std::vector<std::string>& beside, Outcome& outcome);

/// The file that `option` names for output. Throws if it is there with an extension other than
/// these, as an input that was named by mistake would be.
std::optional<Path> named_file(const Arguments& arguments, const std::string& option,
                               const std::vector<std::string>& extensions);

/// Throws if `words`, a command line that names `output`, names the same file again.
void check_is_no_input(const Path& output, const std::vector<std::string>& words);

/// Writes the outcome's data and `document` into `folder`, and tells of both.
void write_outcome(const Path& folder, const std::string& json_name,
                   const render::html::Document& document, Outcome& outcome);

}  // namespace kerf::cli
