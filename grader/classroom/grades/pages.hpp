#pragma once

#include <string>

#include "classroom/grades/gradebook.hpp"

namespace cltutor {

/// For the instructor: the scores, what to teach again, and what needs a look.
std::string class_page(const Gradebook& book);

/// For one student. `articles` are the HTML reports of their exercises.
std::string feedback_page(const Gradebook& book, const Student& student,
                          const std::string& articles);

/// What a student should know about a grade, beside its report.
std::string explain_grade(const Grade& grade);
/// Its reasons, and what the instructor has added.
std::string explain_entry(const HistoryEntry& entry);

}  // namespace cltutor
