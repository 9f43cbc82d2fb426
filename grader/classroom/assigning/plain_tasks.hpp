#pragma once

#include "classroom/assigning/task_set.hpp"
#include "execute/build/kit.hpp"

namespace cltutor {

/// Writes an exercise of `course` that is the same for all below `set.root`.
void copy_exercise(const Kit& kit, const Course& course, const Exercise& exercise,
                   const TaskSet& set);

/// The Markdown text with each link that leaves its folder turned into its words.
std::string without_outward_links(const std::string& text);

}  // namespace cltutor
