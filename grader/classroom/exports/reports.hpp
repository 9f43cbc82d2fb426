#pragma once

#include <string>

#include "classroom/exports/sheets.hpp"
#include "classroom/grading/store.hpp"
#include "course/course.hpp"

/// Results in the formats of other tools.
namespace cltutor {

/// A suite for each student, and a case for each exercise.
std::string to_junit(const Gradebook& book, const Store& store);

/// `EXERCISE/submissions/STUDENT/` and `EXERCISE/skeleton/` below `folder`.
void write_jplag_folders(const Gradebook& book, const Store& store, const Course& course,
                         const fs::path& folder);

/// What a student would have seen in a terminal, after what the instructor's rules add.
std::string account_of(const Gradebook& book, const Grade& grade, const Student& student,
                       const Store& store);
bool counts_as_passed(const Grade& grade, const Column& column);

/// For a gradebook of one student.
std::string to_markdown(const Gradebook& book, const Store& store);

}  // namespace cltutor
