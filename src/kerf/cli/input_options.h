#pragma once

#include <optional>
#include <vector>

#include "kerf/cli/command.h"
#include "kerf/results/report.h"
#include "kerf/workflow/input.h"

// What the commands that read a profile have in common.
namespace kerf::cli {

/// `more`, after PATH and the options that choose a kernel in it.
std::vector<Option> with_input_options(std::vector<Option> more);
workflow::Input input_from(const Arguments& arguments);

/// `--out`, or else `--bundle`.
std::optional<Path> output_folder(const Arguments& arguments);

/// An outcome whose warnings are the checks, and which names the bundle if there is one.
Outcome outcome_with_checks(const Arguments& arguments, const std::vector<Check>& checks,
                            render::Json data, render::Page page);

}  // namespace kerf::cli
