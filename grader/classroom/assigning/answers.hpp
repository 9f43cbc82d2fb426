#pragma once

#include <span>

#include "classroom/grades/gradebook.hpp"
#include "classroom/intake/hand_ins.hpp"
#include "classroom/intake/placement.hpp"
#include "quiz/question.hpp"

/// The answers to an assignment's questions, from a hand-in to their marks.
namespace cltutor {

constexpr const char* answer_file = "answer.txt";
constexpr const char* blank_answer =
    "# Write your answer on the line below. README.md has the question.\n\n";

/// Finds the answer to one question among a student's files. `sheet` is the question as they got
/// it.
Placement place_answer(const std::vector<Entry>& entries, const std::string& id,
                       const std::string& sheet);

/// Gives the grade its state, and `points` if the answer is right.
void mark_answer(const quiz::Question& question, const std::string& answer, double points,
                 bool shows_key, Grade& grade);

/// A sheet with a row for each student, into which the answers on paper have been typed. The
/// entries lie in `scratch`. A blank row is a hand-in with none.
Intake read_answer_sheet(const fs::path& file, std::span<const Exercise> assigned,
                         const fs::path& scratch);

}  // namespace cltutor
