#include "classroom/grades/slip_days.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "classroom/platforms/platform.hpp"

namespace cltutor {
namespace {

/// Without the ids that are given out anew for each assignment.
std::vector<Person> over_the_term(std::span<const Person> people) {
  std::vector<Person> lasting(people.begin(), people.end());
  for (Person& person : lasting) {
    std::erase_if(person.keys, [](const auto& key) {
      const Platform& platform = platform_named(key.first);
      return key.first == "anonymous" || (!platform.name.empty() && !platform.has_lasting_ids);
    });
  }
  return lasting;
}

/// Whether the two have ids of one kind, and no id in common.
bool ids_tell_apart(const Person& one, const Person& other) {
  const Person ids_alone{.keys = other.keys};
  bool have_one_kind = false;
  for (const auto& [issuer, id] : one.keys) {
    if (ids_alone.answers_to(id)) return false;
    have_one_kind |= other.keys.contains(issuer);
  }
  return have_one_kind;
}

bool may_be_one(const Person& one, const Person& other) {
  return !ids_tell_apart(one, other) || (!one.name.empty() && other.answers_to(one.name));
}

void add_assignment(std::span<const Person> people, const Spendings& spendings,
                    std::vector<Balance>& balances) {
  const std::vector<Person> earlier = over_the_term(spendings.people);
  auto matches = match_people(people, earlier);
  std::set<std::size_t> groups;  // Of whom only one member is known.
  for (const std::size_t row : stand_for_groups(people, earlier, matches))
    groups.insert(*matches[row]);
  std::set<std::size_t> matched;
  for (std::size_t i = 0; i < people.size(); ++i) {
    // Namesakes must not pay for each other.
    const bool is_by_group = matches[i] && earlier[*matches[i]].answers_to(people[i].group);
    if (matches[i] && !is_by_group && ids_tell_apart(people[i], earlier[*matches[i]]))
      matches[i].reset();
    if (matches[i]) matched.insert(*matches[i]);
  }

  for (std::size_t i = 0; i < people.size(); ++i) {
    SlipDays days = matches[i] ? spendings.days[*matches[i]] : SlipDays{};
    std::string doubt = fmt::format("Settle their lateness in {} first.", spendings.title);
    for (std::size_t other = 0; !matches[i] && other < earlier.size(); ++other) {
      if (spendings.days[other].most <= days.most) continue;
      if (!groups.contains(other) &&
          (matched.contains(other) || !may_be_one(people[i], earlier[other])))
        continue;
      days.most = spendings.days[other].most;
      doubt = fmt::format(
          "No id or name shows who they were in {}. Grade both with a roster that has their mail "
          "address.",
          spendings.title);
    }
    if (spendings.unsettled > 0) {
      days = {0, spendings.unsettled};
      doubt =
          fmt::format("The grades of {} are out of date; grade it again first.", spendings.title);
    }
    Balance& balance = balances[i];
    balance.spent = {balance.spent.least + days.least, balance.spent.most + days.most};
    if (days.least != days.most && balance.doubt.empty())
      balance.doubt = "It is not known how many slip days are left. " + doubt;
  }
}

double worth_spending(double days_late, double available, const LatePolicy& policy) {
  double days = std::min(days_late, available);
  const double lowest = policy.penalty_percent(days_late - days);
  while (days > 0 && policy.penalty_percent(days_late - days + 1) == lowest) --days;
  return days;
}

std::string shown_days(double least, double most) {
  return least == most ? fmt::format("{:g}", most) : fmt::format("{:g} to {:g}", least, most);
}

}  // namespace

Spendings spendings_in(const Gradebook& book) {
  Spendings spendings{.title = book.title, .people = book.people()};
  for (const Student& student : book.students) spendings.days.push_back(student.slip_days);
  return spendings;
}

std::vector<Balance> balances_of(std::span<const Person> people, std::span<const Spendings> term) {
  const std::vector<Person> lasting = over_the_term(people);
  std::vector<Balance> balances(people.size());
  for (const Spendings& each : term) add_assignment(lasting, each, balances);
  return balances;
}

SlipDays slip_days_spent(const Student& student, const LatePolicy& policy, bool is_lateness_open) {
  const bool has_points_at_stake = std::ranges::any_of(student.grades, [](const Grade& grade) {
    return !grade.is_excused && !grade.is_overridden && grade.state != Grade::State::missing;
  });
  if (!has_points_at_stake) return {};
  const auto available = [&](double spent) {
    return std::clamp(policy.slip.days - spent, 0.0, policy.slip.most);
  };
  const SlipDays& before = student.slip_days_before;
  // One whose hand-in may be under another name may be late by any number of days.
  if (is_lateness_open || (student.hand_in.empty() && !student.is_final()))
    return {0, available(before.least)};
  return {worth_spending(student.days_late, available(before.most), policy),
          worth_spending(student.days_late, available(before.least), policy)};
}

std::string slip_days_remark(const Student& student, const SlipPolicy& policy) {
  const SlipDays& here = student.slip_days;
  const SlipDays& before = student.slip_days_before;
  std::string text;
  if (student.days_late > 0) {
    text = fmt::format("It is {} late", counted(std::llround(student.days_late), "day"));
    text += here.least != here.most
                ? ". "
                : fmt::format(", which{} costs {:g}%. ", here.most > 0 ? " after slip days" : "",
                              student.penalty_percent);
  }
  const auto left = [&](double spent) { return std::max(0.0, policy.days - spent); };
  return text +
         fmt::format("Slip days: {} used here, {} of {:g} left.", shown_days(here.least, here.most),
                     shown_days(left(before.most + here.most), left(before.least + here.least)),
                     policy.days);
}

}  // namespace cltutor
