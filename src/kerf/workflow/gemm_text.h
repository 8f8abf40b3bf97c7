#pragma once

#include <optional>
#include <string>

#include "kerf/results/tile.h"

namespace kerf::workflow {

/// A GEMM from the texts of `--shape`, `--dtype` and `--out-dtype`. Throws a usage error.
Gemm parse_gemm(const std::string& shape, const std::optional<std::string>& dtype,
                const std::optional<std::string>& out_dtype);

}  // namespace kerf::workflow
