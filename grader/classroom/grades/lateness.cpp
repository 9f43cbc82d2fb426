#include "classroom/grades/lateness.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace cltutor {
namespace {

constexpr double day_seconds = 24 * 60 * 60;

}  // namespace

Calendar::Calendar(const LatePolicy& policy)
    : policy_(policy),
      zone_(policy.zone.value_or(Zone::fixed(policy.due ? policy.due->offset.value_or(0) : 0))) {
  if (policy.due && !policy.zone) possible_zones_ = Zone::showing(*policy.due);
}

double Calendar::days_late(const Student& student, Extensions extensions, const Zone& zone) const {
  std::int64_t deadline =
      policy_.due ? policy_.due->utc() : std::numeric_limits<std::int64_t>::min();
  if (student.extended_until) deadline = std::max(deadline, zone.utc(*student.extended_until));
  for (const Ruling* const extension : extensions) {
    if (extension->until) deadline = std::max(deadline, extension->until->utc());
    if (policy_.due) deadline = std::max(deadline, zone.later(policy_.due->utc(), extension->days));
  }
  const std::int64_t submitted = zone.utc(*student.submitted);
  const auto over = static_cast<double>(submitted - deadline);
  if (over <= 60 * policy_.grace_minutes) return 0;
  // A day on which the clocks change has 23 or 25 hours.
  double days = std::max(1.0, std::floor(over / day_seconds) - 1);
  while (zone.later(deadline, days) < submitted) ++days;
  return days;
}

Lateness Calendar::by_mark(Extensions extensions) const {
  double longest = 0;
  bool is_measured = true;
  for (const Ruling* const extension : extensions) {
    longest = std::max(longest, extension->days);
    is_measured &= !extension->until || policy_.due;
    if (!extension->until || !policy_.due) continue;
    const std::int64_t due = policy_.due->utc();
    const double days = static_cast<double>(extension->until->utc() - due) / day_seconds;
    const bool is_whole = zone_.later(due, std::round(days)) == extension->until->utc();
    longest = std::max(longest, is_whole ? std::round(days) : days);
  }
  Lateness lateness{.days = std::max(0.0, std::ceil(policy_.marked_days - longest))};
  if (policy_.penalty_percent(lateness.days) > 0 &&
      (!is_measured || longest != std::floor(longest))) {
    lateness.doubt =
        "It is marked LATE, and nothing tells whether it came within the extension. Give the "
        "time in a roster's column `Submitted`, or the extension in whole `days`.";
  }
  return lateness;
}

Lateness Calendar::lateness(const Student& student, Extensions extensions) const {
  const bool has_deadline = policy_.due || std::ranges::any_of(extensions, [](const Ruling* each) {
                              return each->until.has_value();
                            });
  if (student.submitted && has_deadline) {
    Lateness lateness{.days = days_late(student, extensions, zone_)};
    for (const Zone& zone : possible_zones_) {
      const double days = days_late(student, extensions, zone);
      const bool costs_the_same =
          policy_.slip.days == 0 &&
          policy_.penalty_percent(days) == policy_.penalty_percent(lateness.days);
      if (days == lateness.days || costs_the_same) continue;
      lateness.doubt =
          "How late it is depends on whether the clocks have changed since the due date. Name the "
          "`timezone` under [late].";
    }
    return lateness;
  }
  if (student.is_marked_late) return *student.is_marked_late ? by_mark(extensions) : Lateness{};
  if (!policy_.due || policy_.penalty_percent(std::numeric_limits<int>::max()) == 0) return {};
  return {.doubt =
              "There is a due date, but nothing tells when it was handed in. Give the time in "
              "a roster's column `Submitted`."};
}

}  // namespace cltutor
