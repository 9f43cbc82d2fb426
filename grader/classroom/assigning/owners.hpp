#pragma once

#include "classroom/assigning/task_set.hpp"
#include "classroom/grading/ledger.hpp"
#include "classroom/intake/hand_ins.hpp"

/// Whose tasks a hand-in answers. Checked against another's, a right answer would earn 0, so this
/// never guesses.
namespace cltutor {

/// Goes by the hand-in's own ids, by those that `roster` adds, and by earlier hand-ins.
void find_owners(Intake& intake, const TaskSet& set, std::span<const Person> roster,
                 const Ledger& ledger);

/// On a hosted service, by all that it says of those who hand in.
void find_owner(HandIn& hand_in, const TaskSet& set);

}  // namespace cltutor
