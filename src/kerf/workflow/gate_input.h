#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "kerf/results/gate.h"
#include "kerf/simt/program.h"
#include "kerf/workflow/compiled_input.h"

namespace kerf::workflow {

/// The kernels that the gate was asked about: lowered, or as another tool judged them.
struct GateInput {
  Path file;
  std::string format;
  bool is_source = false;
  std::optional<std::string> arch;  ///< Always known for `programs`.
  bool arch_is_default = false;
  std::vector<simt::Program> programs;
  std::vector<GatedKernel> imported;
  /// Kernel templates that the source never instantiates, if all of its kernels were asked for.
  std::vector<std::string> unused_templates;
  /// Of every kernel in the file, chosen or not. Unknown if one could not be lowered.
  std::optional<std::set<std::string>> argument_names = std::set<std::string>();
};

GateInput load_gate_input(const Path& path, const CompileOptions& options);

}  // namespace kerf::workflow
