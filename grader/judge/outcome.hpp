#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge/finding.hpp"
#include "run/outcome.hpp"

namespace cltutor {

struct OutcomeContext {
  Locator locator;
  std::vector<std::string> expected_errors{};  ///< OpenCL errors that the exercise provokes.
  bool unmap_all = false;
  bool on_device = true;    ///< Whether a kernel is to compute the answer.
  std::string reproduce{};  ///< `cltutor run ...`, without size and seed. Empty: not an exercise.
  bool hides_seed = false;
};

/// What went wrong in one run: broken rules, failed calls, how it ended, and a wrong answer.
Findings judge_outcome(const Outcome& outcome, const OutcomeContext& context);

/// Only the broken rules.
Findings judge_faults(const Outcome& outcome, const OutcomeContext& context);

/// Why the run says nothing about the student's code, if that is so.
std::optional<std::string> simulator_failure(const Outcome& outcome);

bool ran_out_of_memory(const Outcome& outcome);

/// What the device refused, if the program is not the cause: the lab itself, or memory while the
/// program held little.
std::optional<std::string> device_failure(const Outcome& outcome, const Device& device,
                                          const Locator& locator);

}  // namespace cltutor
