#pragma once

#include <functional>
#include <string>
#include <vector>

#include "execute/build/kit.hpp"
#include "execute/footage.hpp"

namespace cltutor {

struct InspectOptions {
  std::vector<std::string> command;
  Profile profile{};
  LaunchChoice chosen{};
  bool keeps_stdout_clear = false;  ///< All that the program prints goes to standard error.
  std::function<void(const std::string&)> on_progress{};  ///< Every few seconds.
  bool records_findings = false;
};

struct Inspection {
  Report report;
  int exit_status = 0;  ///< The program's own.
  Evidence evidence{};
  fs::path program{};

  /// What `records_findings` has kept of it.
  [[nodiscard]] Footage footage(const Sight& sight) const;
};

/// How the simulator runs a program that is no exercise.
Setup whole_program_setup(const Kit& kit, const fs::path& cache);
/// Judges such a program once it has ended.
Inspection judge_program(Outcome outcome, const Profile& profile);

/// Runs any OpenCL program in the simulator. After Ctrl-C, the report has what was found until
/// then.
Inspection inspect_program(const Kit& kit, const InspectOptions& options);

}  // namespace cltutor
