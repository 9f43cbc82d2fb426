#pragma once

#include <optional>

#include "course/submission.hpp"
#include "execute/run/runner.hpp"

namespace cltutor {

/// A copy of a submission's files, for one program to run in.
class SubmissionCopy {
 public:
  SubmissionCopy(const Submission& submission, const Sandbox* sandbox);

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  std::optional<ScratchFolder> scratch_;
  fs::path path_;
};

/// Runs cases of one submission: the checker makes the inputs and judges the outputs, and the
/// student's code runs in between, in a process and a folder of its own.
class Session {
 public:
  Session(const Kit& kit, fs::path checker, const Submission& submission, RunnerOptions options);

  /// Before either has started.
  void copy_driver_cache(const Session& other) { runner_->copy_driver_cache(*other.runner_); }
  void launch() { runner_->launch(); }
  /// Starts the student's process ahead of the first case.
  void stand_by() { runner_->stand_by(); }
  Outcome run(const Case& given, const Rules& rules);

  /// Whether the check passes if every output is all zero. The student's function is not called.
  bool accepts_zeros(const Case& given);

 private:
  Outcome run_once(const Case& given, const Rules& rules);
  void tell_checker(const Case& given);
  Message hear_checker();

  fs::path checker_program_;
  SubmissionCopy folder_;
  std::optional<Runner> runner_;
  std::optional<Supervised> checker_;
};

}  // namespace cltutor
