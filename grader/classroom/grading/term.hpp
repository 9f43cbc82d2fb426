#pragma once

#include <string>

#include "classroom/grades/settings.hpp"
#include "classroom/grading/store.hpp"

/// What one folder of grades takes from the others of its term.
namespace cltutor {

/// Enters what each student has spent on the earlier assignments, and on those that these name.
void count_earlier_slip_days(Gradebook& book, const LatePolicy& policy, const Store& store);

/// What a hosted grader needs in the place of those folders.
std::string balances_text(const SlipPolicy& policy);

/// Throws if the marks, or the slip days of an earlier assignment, have changed since `grade` read
/// them.
void require_up_to_date(const Gradebook& book, const Store& store);

}  // namespace cltutor
