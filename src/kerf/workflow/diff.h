#pragma once

#include <optional>
#include <string>

#include "kerf/results/diff.h"
#include "kerf/workflow/input.h"

namespace kerf::workflow {

struct DiffOptions {
  bool same_work = false;
  /// Sum the kernels that match, in place of the side's one kernel. Either implies `same_work`.
  std::optional<std::string> before_kernels;
  std::optional<std::string> after_kernels;
  std::optional<double> margin_pct;
  /// A shell command that exits 0 if the later kernel is correct.
  std::optional<std::string> check;
  double check_timeout_seconds = 600;
};

/// Each side is any input of `report`, a saved `report.json`, or a folder with only that.
Diff diff(const Input& before, const Input& after, const DiffOptions& options = {});

Profile load_profile(const Input& input);
/// The same, but where no flag chooses a kernel, takes `kernel` if the input has it.
Profile load_profile_like(const Input& input, const std::string& kernel);

}  // namespace kerf::workflow
