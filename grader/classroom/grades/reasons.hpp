#pragma once

#include <optional>

#include "classroom/grades/gradebook.hpp"

/// Why a grade is what it is, or is no longer what it was. Students read these sentences.
namespace cltutor {

/// A student's row, in the gradebook of one run.
struct GradedStudent {
  const Gradebook& book;
  const Student& student;
};

/// For one who has had no grade before. Like the next, it lacks the time and the note.
HistoryEntry first_entry(const GradedStudent& now);

/// Nothing if their grades, their hand-in and their slip days are as they were.
std::optional<HistoryEntry> entry_between(const GradedStudent& before, const GradedStudent& now);

}  // namespace cltutor
