#pragma once

#include <span>
#include <string>
#include <vector>

#include "classroom/grades/gradebook.hpp"
#include "classroom/grades/settings.hpp"

namespace cltutor {

/// The slip days that went into one earlier assignment.
struct Spendings {
  std::string title{};
  std::vector<Person> people{};
  std::vector<SlipDays> days{};  ///< One for each of them.
  /// If its grades are out of date, anybody may have spent up to so many.
  double unsettled = 0;
};

Spendings spendings_in(const Gradebook& book);

/// What one person has spent on all earlier assignments.
struct Balance {
  SlipDays spent{};
  std::string doubt{};  ///< Why that is not one number.
};

/// One for each of `people`, who are recognised by the ids that last, or else by name.
std::vector<Balance> balances_of(std::span<const Person> people, std::span<const Spendings> term);

/// The fewest days that lower the penalty as far as it can be lowered. The student's lateness and
/// rulings must be entered.
SlipDays slip_days_spent(const Student& student, const LatePolicy& policy, bool is_lateness_open);

/// Tells a student of their lateness, and of the days that are used and left.
std::string slip_days_remark(const Student& student, const SlipPolicy& policy);

}  // namespace cltutor
