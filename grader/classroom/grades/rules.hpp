#pragma once

#include "classroom/grades/gradebook.hpp"
#include "classroom/grades/settings.hpp"

namespace cltutor {

/// One who has no hand-in. With a `doubt`, the grades are not final.
Student absent(Person person, const Gradebook& book, const std::string& doubt = "");

/// Gives each row of the roster its hand-in, and adds those who have none.
/// Without a roster, those for whom there are tasks take its place.
void apply_roster(Gradebook& book, const Settings& settings, std::vector<Person> assignees = {});

/// Makes sure that each ruling means one student. One who is excused or overridden, but is not
/// known otherwise, gets a row.
void review_rulings(Gradebook& book, const Settings& settings);

/// From what was earned to points: lateness, extensions, excusals and overrides.
void apply_rules(Gradebook& book, const Settings& settings);

}  // namespace cltutor
