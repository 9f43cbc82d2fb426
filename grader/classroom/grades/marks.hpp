#pragma once

#include <span>

#include "classroom/grades/gradebook.hpp"
#include "classroom/grades/settings.hpp"

/// The parts of an assignment that a person marks.
namespace cltutor {

/// Gives the gradebook a column for each item, with nothing marked.
void add_rubric(Gradebook& book, const Settings& settings);

/// Takes the marks from the sheet, which is in `folder` unless the rubric names one. The sheet gets
/// the rows and columns that it lacks. An error lists all bad cells, and then nothing is written.
/// `known` are the students of earlier runs: the row of one who has left is no error.
void enter_marks(Gradebook& book, const Rubric& rubric, const fs::path& folder,
                 std::span<const Student> known);

}  // namespace cltutor
