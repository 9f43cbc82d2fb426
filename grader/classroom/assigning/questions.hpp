#pragma once

#include <span>

#include "classroom/assigning/task_set.hpp"

namespace cltutor {

/// The question's README.md.
std::string sheet_of(const quiz::Question& question);

/// Writes each student's questions below `set.root`, and all of them as papers and for platforms.
/// Those that `earlier` has stay as they are, whatever a newer cltutor would ask.
void set_questions(const Kit& kit, std::span<const std::string> kinds, const std::string& title,
                   const TaskSet& set, const TaskSet& earlier);

}  // namespace cltutor
