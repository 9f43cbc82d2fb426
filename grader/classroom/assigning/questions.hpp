#pragma once

#include <span>

#include "classroom/assigning/task_set.hpp"
#include "classroom/grades/gradebook.hpp"
#include "classroom/intake/hand_ins.hpp"
#include "classroom/intake/placement.hpp"

/// The questions of an assignment, from setting them to their marks.
namespace cltutor {

constexpr const char* answer_file = "answer.txt";

/// Writes each student's questions below `set.root`, and all of them as papers and for platforms.
/// Those that `earlier` has stay as they are, whatever a newer cltutor would ask.
void set_questions(const Kit& kit, std::span<const std::string> kinds, const std::string& title,
                   const TaskSet& set, const TaskSet& earlier);

/// Finds the answer to one question among a student's files.
Placement place_answer(const std::vector<Entry>& entries, const std::string& id);

/// Gives the grade its state, and `points` if the answer is right.
void mark_answer(const quiz::Question& question, const std::string& answer, double points,
                 bool shows_key, Grade& grade);

/// A sheet with a row for each student, into which the answers on paper have been typed. The
/// entries lie in `scratch`.
Intake read_answer_sheet(const fs::path& file, std::span<const Exercise> assigned,
                         const fs::path& scratch);

}  // namespace cltutor
