#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kerf/evidence/patch.h"
#include "kerf/read/test_log.h"
#include "kerf/validate/reach.h"
#include "kerf/validate/workbench.h"

namespace kerf::validate {

/// The stage that runs each test command on both sides. The patch's files should be whole.
class Correctness {
 public:
  Correctness(const Workbench& bench, const Patch& patch) : bench_(bench), patch_(patch) {}

  StageResult check(const Selection& selection);
  /// Notes the new tests that base passes too. It changes base's worktree, so it
  /// must come after everything else that runs there.
  StageResult try_new_tests_on_base() const;

 private:
  struct Trial {
    std::string command;
    BySide<SubprocessResult> results;
    BySide<read::TestLog> logs;
  };
  Trial run(const BySide<std::string>& commands) const;
  /// Adds a trial for each way in which `target` runs. Gives what is wrong with the target itself.
  std::optional<StageResult> try_target(const std::string& target,
                                        std::vector<Trial>& trials) const;
  void add_lost_tests(const Trial& trial, const Texts& added, StageResult& result) const;
  void add_new_tests_not_shown(StageResult& result) const;
  StageResult judge(const Trial& trial) const;
  StageResult judge_failure(const Trial& trial) const;
  bool names_new_file(const std::string& command) const;
  Texts passing_on_base(const Trial& trial, const Texts& grown_files) const;

  const Workbench& bench_;
  const Patch& patch_;
  std::vector<Trial> trials_;
};

}  // namespace kerf::validate
