#include "classroom/grades/reasons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace cltutor {
namespace {

using Reasons = std::vector<std::string>;

void add_once(Reasons& reasons, const std::string& reason) {
  if (!reason.empty() && std::ranges::count(reasons, reason) == 0) reasons.push_back(reason);
}

/// Empty if there is none.
std::string ruling_on(const Grade& grade) {
  if (grade.is_excused) return fmt::format("Excused from {}: {}", grade.exercise, grade.reason);
  if (!grade.is_overridden) return "";
  return fmt::format("The instructor set {} to {:g}: {}", grade.exercise, grade.points,
                     grade.reason);
}

std::string news_of_hand_in(const Student& before, const Student& now) {
  if (before.hand_in.empty() != now.hand_in.empty())
    return now.hand_in.empty() ? "The hand-in is no longer theirs, or was dropped."
                               : "A hand-in came.";
  const bool is_same =
      now.delivery.digest.empty() || is_same_hand_in(before.delivery.digest, now.delivery.digest);
  return is_same ? "" : "A new hand-in replaced the earlier one.";
}

class Comparison {
 public:
  Comparison(const GradedStudent& before, const GradedStudent& now)
      : before_(before), now_(now), news_(news_of_hand_in(before.student, now.student)) {
    add_once(reasons, news_);
    for (std::size_t i = 0; i < now.book.columns.size(); ++i) compare_column(i);
    for (const Column& old : before.book.columns) {
      if (std::ranges::count(now.book.columns, old.exercise, &Column::exercise) == 0)
        reasons.push_back(old.exercise + " no longer counts.");
    }
    compare_lateness();
  }

  Reasons reasons;

 private:
  void compare_column(std::size_t index) {
    const Column& column = now_.book.columns[index];
    const Grade& grade = now_.student.grades[index];
    const auto found = std::ranges::find(before_.book.columns, column.exercise, &Column::exercise);
    if (found == before_.book.columns.end()) {
      reasons.push_back(
          fmt::format("{} counts now, with up to {:g} points.", column.exercise, column.points));
      add_once(reasons, ruling_on(grade));
      return;
    }
    const Grade& old = before_.student.grades.at(found - before_.book.columns.begin());
    if (found->points != column.points) {
      reasons.push_back(fmt::format("{} is worth {:g} points, and was worth {:g}.", column.exercise,
                                    column.points, found->points));
    }
    if (ruling_on(old) != ruling_on(grade)) {
      reasons.push_back(ruling_on(grade).empty()
                            ? fmt::format("The ruling on {} was withdrawn.", column.exercise)
                            : ruling_on(grade));
    }
    if (!ruling_on(grade).empty()) return;
    if (column.is_rubric) {
      compare_marks(old, grade);
    } else {
      // What is earned is rounded to hundredths, on either scale.
      const double apart = std::abs(old.earned * column.points - grade.earned * found->points);
      const double slack =
          found->points == column.points ? 0 : (found->points + column.points) / 200;
      if (old.state != grade.state || apart > slack) explain_verdict(*found, column);
    }
    if (old.doubt.empty() != grade.doubt.empty() && old.state == grade.state) {
      add_once(reasons, grade.doubt.empty() ? "What the points depend on is known now."
                                            : "Something that the points depend on is not known.");
    }
  }

  void compare_marks(const Grade& old, const Grade& grade) {
    const bool was_marked = old.state == Grade::State::marked;
    if (grade.state != Grade::State::marked) {
      if (was_marked)
        reasons.push_back(fmt::format("The mark for {} was taken back.", grade.exercise));
    } else if (!was_marked) {
      reasons.push_back(fmt::format("{} was marked with {:g}.", grade.exercise, grade.earned));
    } else if (old.earned != grade.earned) {
      reasons.push_back(fmt::format("The mark for {} was changed from {:g} to {:g}.",
                                    grade.exercise, old.earned, grade.earned));
    }
  }

  /// Names all that differs, since nothing shows which of it turned the verdict.
  void explain_verdict(const Column& old, const Column& column) {
    if (now_.student.hand_in.empty() || before_.student.hand_in.empty()) return;
    const Gradebook& then = before_.book;
    const Gradebook& book = now_.book;
    Reasons causes;
    if (!old.digest.empty() && old.digest != column.digest)
      causes.emplace_back("a changed exercise");
    if (then.seed != book.seed) causes.emplace_back("another seed");
    if (then.kit != book.kit) causes.emplace_back("another version of cltutor");
    if (then.timing != book.timing) causes.emplace_back(book.timing ? "timing on" : "timing off");
    if (!then.devices.empty() && !book.devices.empty() && then.devices != book.devices)
      causes.emplace_back("another device");
    if (causes.empty() && !news_.empty()) return;
    reasons.push_back(fmt::format("{} was checked again{}{}.", column.exercise,
                                  causes.empty() ? "" : ", with ", join(causes, " and ")));
  }

  void compare_lateness() {
    const Student& old = before_.student;
    const Student& student = now_.student;
    const bool slip_differs = old.slip_days.least != student.slip_days.least;
    if (old.days_late != student.days_late) {
      reasons.push_back(
          fmt::format("The days late went from {:g} to {:g}.", old.days_late, student.days_late));
    } else if (old.penalty_percent != student.penalty_percent && !slip_differs &&
               old.slip_days.most == student.slip_days.most) {
      reasons.emplace_back("The penalty for lateness was changed.");
    }
    if (slip_differs && student.slip_days.least == student.slip_days.most) {
      reasons.push_back(fmt::format("The slip days used here went from {:g} to {:g}.",
                                    old.slip_days.least, student.slip_days.least));
    }
    if (old.is_draft != student.is_draft)
      reasons.emplace_back(student.is_draft ? "It is a draft." : "It is no longer a draft.");
    if (student.is_draft && before_.book.counts_drafts != now_.book.counts_drafts)
      reasons.emplace_back("What a draft earns was changed.");
    // These tell of extensions, and of what lateness costs now.
    for (const std::string& remark : student.remarks) {
      if (std::ranges::count(old.remarks, remark) == 0) reasons.push_back(remark);
    }
  }

  const GradedStudent& before_;
  const GradedStudent& now_;
  std::string news_;
};

}  // namespace

HistoryEntry first_entry(const GradedStudent& now) {
  const Student& student = now.student;
  Reasons parts;
  HistoryEntry entry{
      .reasons = {student.hand_in.empty() ? "No hand-in was found." : "The hand-in was graded."}};
  for (const Grade& grade : student.grades) {
    parts.push_back(grade.exercise + ' ' + shown_points(grade));
    add_once(entry.reasons, ruling_on(grade));
  }
  parts.push_back("total " + shown_total(now.book, student));
  entry.change = join(parts, ", ");
  entry.reasons.insert(entry.reasons.end(), student.remarks.begin(), student.remarks.end());
  return entry;
}

std::optional<HistoryEntry> entry_between(const GradedStudent& before, const GradedStudent& now) {
  Reasons parts = changed_exercises(before.student, now.student);
  const std::string old_total = shown_total(before.book, before.student);
  const std::string total = shown_total(now.book, now.student);
  if (before.book.max_points() != now.book.max_points()) {
    parts.push_back(
        fmt::format("full marks {:g} -> {:g}", before.book.max_points(), now.book.max_points()));
  }
  if (parts.empty() && old_total == total && news_of_hand_in(before.student, now.student).empty() &&
      before.student.slip_days.least == now.student.slip_days.least)
    return std::nullopt;
  parts.push_back(old_total == total ? "total stays " + total
                                     : fmt::format("total {} -> {}", old_total, total));
  HistoryEntry entry{.change = join(parts, ", "), .reasons = Comparison(before, now).reasons};
  if (entry.reasons.empty())
    entry.reasons = {"The settings, the roster or the other hand-ins changed."};
  return entry;
}

}  // namespace cltutor
