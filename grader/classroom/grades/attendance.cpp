// Which row of the roster has which hand-in, and what the roster says of that.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "classroom/grades/roster.hpp"
#include "classroom/grades/rules.hpp"
#include "classroom/intake/names.hpp"

namespace cltutor {
namespace {

class Attendance {
 public:
  Attendance(const Gradebook& book, const Roster& roster)
      : matches(match_people(roster.people, book.people())), book_(book), listed_(roster.people) {
    for (std::size_t row = 0; row < listed_.size(); ++row) {
      if (matches[row] && !listed_[row].group.empty())
        of_group_[listed_[row].group][book.students[*matches[row]].hand_in] = *matches[row];
    }
    share_within_groups();
    const std::set<std::optional<std::size_t>> taken(matches.begin(), matches.end());
    for (std::size_t i = 0; i < book.students.size(); ++i) {
      if (!taken.contains(i)) strays.push_back(&book.students[i]);
    }
  }

  /// Why a row with no hand-in may have one all the same; empty if nothing says so.
  [[nodiscard]] std::string doubt_about(const Person& row) const {
    for (const Student* const stray : strays) {
      if (!stray->person.name.empty() && row.answers_to(stray->person.name))
        return fmt::format("The hand-in of {} may be theirs; match it by an id.",
                           stray->person.shown());
    }
    if (2 * strays.size() > book_.students.size()) {
      return fmt::format(
          "Most hand-ins, such as {}, fit no row of the roster. Does it have their ids?",
          strays.front()->person.shown());
    }
    if (row.group.empty()) {
      return unlisted_group_.empty()
                 ? ""
                 : fmt::format(
                       "The hand-in `{}` is a group's, and the roster does not say who is in it. "
                       "Give one with a column `Group`, such as the platform's export of the group "
                       "set.",
                       one_line(unlisted_group_));
    }
    const auto group = of_group_.find(row.group);
    const bool are_teams =
        std::ranges::all_of(of_group_, [](const auto& each) { return each.second.size() == 1; });
    if (group == of_group_.end() || !are_teams) return "";
    return fmt::format("Of their group only {} handed in. If that is for all, name it `{}`.",
                       book_.students[group->second.begin()->second].person.shown(),
                       one_line(row.group));
  }

  std::vector<std::optional<std::size_t>> matches;
  std::vector<const Student*> strays;  ///< Who handed in, but has no row.

 private:
  void share_within_groups() {
    for (const std::size_t first : stand_for_groups(listed_, book_.people(), matches)) {
      const std::string& group = listed_[first].group;
      if (group.empty()) {
        unlisted_group_ = book_.students[*matches[first]].person.name;
        continue;
      }
      for (std::size_t row = 0; row < listed_.size(); ++row) {
        if (!matches[row] && listed_[row].group == group) matches[row] = matches[first];
      }
    }
  }

  const Gradebook& book_;
  const std::vector<Person>& listed_;
  std::map<std::string, std::map<std::string, std::size_t>> of_group_;  ///< Its hand-ins.
  std::string unlisted_group_;
};

void read_times(const Sheet& sheet, std::size_t row, const RosterLayout& layout,
                const RowStatus& status, Student& student) {
  // Where the roster keeps the times, a blank is not made up for by the platform's mark.
  if (layout.submitted && student.is_marked_late == false) student.is_marked_late.reset();
  const auto submitted = moment_at(sheet, row, sheet.cell(row, layout.submitted));
  if (submitted && !status.hides_time) student.submitted = submitted;
  student.extended_until = moment_at(sheet, row, status.extended_until);
}

/// One member's row is enough to tell when a group handed in.
void share_times(std::vector<Student>& students) {
  std::map<std::string, Moment> latest;
  for (const Student& student : students) {
    if (!student.submitted) continue;
    Moment& moment = latest.emplace(student.hand_in, *student.submitted).first->second;
    if (student.submitted->utc() > moment.utc()) moment = *student.submitted;
  }
  for (Student& student : students) {
    if (!student.submitted && latest.contains(student.hand_in))
      student.submitted = latest.at(student.hand_in);
  }
}

}  // namespace

Student absent(Person person, const Gradebook& book, const std::string& doubt) {
  Student student{.person = std::move(person)};
  for (const Column& column : book.columns) {
    student.grades.push_back(
        {.exercise = column.exercise,
         .state = doubt.empty() ? Grade::State::missing : Grade::State::unclear,
         .cause = doubt.empty() ? "Nothing was handed in." : "No hand-in has their id. " + doubt});
  }
  return student;
}

void apply_roster(Gradebook& book, const Settings& settings, std::vector<Person> assignees) {
  if (settings.roster.empty() && assignees.empty()) return;
  const auto sheet =
      settings.roster.empty() ? std::nullopt : std::optional(read_roster_sheet(settings.roster));
  const Roster roster = sheet ? roster_of(*sheet) : Roster{.people = std::move(assignees)};
  const Attendance attendance(book, roster);
  const bool wants_times = sheet && settings.late.due;
  const std::vector<RowStatus> statuses =
      roster.layout.statuses ? roster.layout.statuses(*sheet, roster.rows, wants_times)
                             : std::vector<RowStatus>(roster.people.size());
  std::map<std::size_t, std::size_t> rows_with;
  for (const auto& match : attendance.matches) {
    if (match) ++rows_with[*match];
  }

  std::vector<Student> students;
  for (std::size_t i = 0; i < roster.people.size(); ++i) {
    const Person& row = roster.people[i];
    const std::optional<std::size_t> match = attendance.matches[i];
    if (!match) {
      students.push_back(absent(row, book, attendance.doubt_about(row)));
      continue;
    }
    Student& student = students.emplace_back(book.students[*match]);
    const bool is_group =
        rows_with[*match] > 1 ||
        (!row.group.empty() && Person{.name = row.group}.answers_to(student.person.name));
    if (is_group) student.person = row;
    student.person.keys.insert(row.keys.begin(), row.keys.end());
    student.person.group = row.group;
    if (!row.name.empty()) student.person.name = row.name;
    student.is_draft = statuses[i].is_draft;
    if (wants_times) read_times(*sheet, roster.rows[i], roster.layout, statuses[i], student);
  }
  share_times(students);
  for (const Student* const stray : attendance.strays) {
    if (std::ranges::count(students, stray->person.id,
                           [](const Student& each) { return each.person.id; }) != 0 &&
        std::ranges::any_of(roster.people, [&](const Person& row) {
          return row.id == stray->person.id && !row.group.empty();
        })) {
      book.problems.push_back(fmt::format("{} also handed in alone. Their group's hand-in counts.",
                                          stray->person.shown()));
      continue;
    }
    students.push_back(*stray);
    book.problems.push_back(
        fmt::format("{} handed in, but is not on the roster.", stray->person.shown()));
  }
  book.students = std::move(students);
}

}  // namespace cltutor
