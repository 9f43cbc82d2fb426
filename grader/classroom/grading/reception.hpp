#pragma once

#include <span>
#include <string>
#include <vector>

#include "classroom/assigning/tasks.hpp"
#include "classroom/grading/store.hpp"
#include "classroom/intake/hand_ins.hpp"
#include "course/course.hpp"

namespace cltutor {

/// What an instructor should hear of one input.
struct Reception {
  std::vector<std::string> problems{};
  std::vector<std::string> changes{};
  std::size_t kept = 0;  ///< Hand-ins of earlier runs, of students who are not in this input.
};

/// Adds the hand-ins to the ledger, and their sources to the store. One replaces what the same
/// student sent before, unless it is older or empty. `input` names where they come from.
Reception receive(Intake intake, const std::string& input, const Course& course, const Tasks& tasks,
                  const Store& store, Ledger& ledger);

}  // namespace cltutor
