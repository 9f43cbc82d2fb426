#pragma once

#include <span>
#include <string>

#include "classroom/exports/feedback.hpp"

namespace cltutor {

/// For "Upload multiple feedback files in a zip".
Exported moodle_feedback(const Gradebook& book, const Store& store);

/// Writes a summary into the worksheet's column of comments, for those of the roster's people whose
/// indices are in `graded`. With an empty `title`, the column is found by its place.
void enter_comments(Sheet& sheet, const std::string& title, const Roster& roster,
                    std::span<const std::size_t> graded, std::span<const Gradebook> books,
                    Exported& exported);

/// `cell` with these lines as HTML, in the place of those that an earlier export put there. All
/// that a teacher has typed stays, also within those.
std::string with_comment(const std::string& cell, std::span<const std::string> lines);

}  // namespace cltutor
