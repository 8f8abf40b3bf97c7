#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/evidence/listed_gpu.h"
#include "kerf/results/build_diff.h"
#include "kerf/results/comparison.h"
#include "kerf/results/review.h"

// What `kerf validate` concludes of a change.
namespace kerf {

enum class MergeStage {
  kMergeSim,
  kGpuClaim,
  kRuntimeCompat,
  kTestPolicy,
  kCorrectness,
  kPerf,
  kDiffScan,
};
inline constexpr auto kMergeStageNames =
    std::to_array<std::string_view>({"merge_sim", "gpu_claim", "runtime_compat", "test_policy",
                                     "correctness", "perf", "diff_scan"});

/// Worst first.
enum class StageStatus { kFail, kSkip, kPass, kInfo };
inline constexpr auto kStageStatusNames =
    std::to_array<std::string_view>({"fail", "skip", "pass", "info"});

struct StageFinding {
  ReviewSeverity severity = ReviewSeverity::kNote;
  std::string detail;
  /// The end of a command's output.
  std::vector<std::string> last_lines;
};

struct StageResult {
  StageStatus status = StageStatus::kSkip;
  std::string reason = "not reached";
  std::vector<StageFinding> findings;

  bool passed() const { return status == StageStatus::kPass; }
  void note(std::string detail) { findings.push_back({ReviewSeverity::kNote, std::move(detail)}); }
};

/// A build, an import or a test command, as it ran on one side.
struct CommandRecord {
  MergeStage stage = MergeStage::kCorrectness;
  /// `base`, `head`, or `base_with_head_tests`.
  std::string side;
  std::string command;
  bool succeeded = false;
  std::string ending;
  double seconds = 0;
  std::vector<std::string> last_lines;
};

/// Tests and benchmarks that were chosen together.
struct ChosenSuite {
  std::string name;
  std::string reason;
  std::vector<std::string> tests;
  std::vector<std::string> benchmarks;
};

struct ArtifactDiff {
  std::string path;
  std::optional<BuildDiff> diff;
  std::string why_not;
};

struct Validation {
  std::string label;
  std::string generated_at;
  bool was_interrupted = false;

  std::string repository;
  std::string base;
  /// Absent for a patch that was not tied to a commit.
  std::optional<std::string> head;
  std::optional<std::string> merged_tree;
  std::optional<std::string> patch_sha256;
  std::vector<std::string> changed_paths;
  std::vector<std::string> conflicts;
  BySide<std::string> folders;
  std::optional<std::string> config;

  bool lacks_gpu = false;
  std::optional<ListedGpu> gpu;
  /// What the tests and benchmarks ran on.
  std::optional<std::string> arch;
  /// Others that the change names.
  std::vector<std::string> uncovered_archs;
  std::optional<std::string> python;
  bool needs_cold_cache = false;
  std::string cold_cache_reason;
  std::vector<std::string> moved_pins;

  std::vector<ChosenSuite> suites;
  std::vector<CommandRecord> commands;
  std::vector<std::string> new_tests_passing_on_base;
  std::vector<std::string> new_tests_not_shown_to_pass;
  std::vector<Comparison> comparisons;
  std::optional<Review> review;
  std::vector<ArtifactDiff> artifacts;

  std::array<StageResult, kMergeStageNames.size()> stages;
  MergeVerdict verdict = MergeVerdict::kInconclusive;
  std::string reason;
  bool is_inconclusive_neutral = false;

  StageResult& stage(MergeStage which) { return stages.at(static_cast<size_t>(which)); }
};

}  // namespace kerf
