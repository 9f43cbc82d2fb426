#include "classroom/grades/marks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/grades/marks_sheet.hpp"
#include "classroom/intake/names.hpp"

namespace cltutor {
namespace {

/// Tells one hand-in of a student from their next. The letter keeps a spreadsheet from taking it
/// for a number.
std::string label_of(const Student& student) {
  if (student.hand_in.empty()) return "none";
  std::string label = "v";
  for (const std::string& part : split(student.delivery.digest, '+')) label += part.substr(0, 6);
  return label;
}

/// Which rows of the sheet are whose.
class Marking {
 public:
  Marking(Gradebook& book, MarksSheet& sheet, std::span<const Student> known)
      : book_(book), sheet_(sheet), known_(known), rows_(sheet.rows()) {
    for (const MarksRow& row : rows_) {
      for (const std::string& fault : row.faults) refuse(row, fault);
      place(row);
    }
    if (!faults_.empty())
      throw Error("the marks cannot be read, and no grade has changed:\n{}", join(faults_, "\n"));
  }

  void enter(const Rubric& rubric) {
    const std::size_t first = book_.columns.size() - rubric.items.size();
    for (Student& student : book_.students) {
      if (!own_.contains(&student)) sheet_.add_row(student.person, label_of(student));
      for (std::size_t i = 0; i < rubric.items.size(); ++i) {
        const Mark mark = mark_of(student, i, rubric.items[i].is_individual);
        Grade& grade = student.grades.at(first + i);
        grade.comment = mark.comment;
        if (!mark.points) continue;
        grade.state = Grade::State::marked;
        grade.cause.clear();
        grade.earned = rounded(*mark.points);
      }
    }
  }

 private:
  using Students = std::vector<const Student*>;

  void refuse(const MarksRow& row, const std::string& why) {
    faults_.push_back(fmt::format("{}: {}", row.place, why));
  }

  template <typename Holds>
  [[nodiscard]] Students students_where(const Holds& holds) const {
    Students found;
    for (const Student& student : book_.students) {
      if (holds(student)) found.push_back(&student);
    }
    return found;
  }

  /// The id of grades.csv wins over any other way of naming a student.
  [[nodiscard]] Students called(const std::string& text) const {
    Students exact = students_where([&](const Student& each) { return each.person.id == text; });
    if (!exact.empty() || text.empty()) return exact;
    return students_where([&](const Student& each) { return each.person.answers_to(text); });
  }

  /// A member of the group that handed in under this id or name, if there is just one such hand-in.
  [[nodiscard]] const Student* group_called(const std::string& text) const {
    const std::string name = folded(text);
    const Students members = students_where([&](const Student& each) {
      return !each.hand_in.empty() && !name.empty() &&
             (each.hand_in == safe_file_name(text) || folded(each.person.group) == name);
    });
    const bool share_one = std::ranges::all_of(
        members, [&](const Student* each) { return each->hand_in == members.front()->hand_in; });
    return share_one && !members.empty() ? members.front() : nullptr;
  }

  void place(const MarksRow& row) {
    Students meant = called(row.student);
    // A row from before the roster has the number of a group, which some student may have too.
    if (meant.size() == 1 && !meant.front()->person.answers_to(row.name)) {
      const Student* const member = group_called(row.name);
      if (member != nullptr && member->hand_in == safe_file_name(row.student) &&
          member->hand_in != meant.front()->hand_in)
        meant.clear();
    }
    const Student* const student = meant.size() == 1 ? meant.front()
                                   : meant.empty()   ? group_called(row.student)
                                                     : nullptr;
    if (student == nullptr) {
      if (row.is_filled()) complain_of_stranger(row, meant);
      return;
    }
    check_label(row, *student);
    if (!student->hand_in.empty()) of_hand_in_[student->hand_in].push_back(&row);
    if (meant.empty()) return;
    const MarksRow*& own = own_[student];
    if (own != nullptr && own->is_filled() && row.is_filled()) {
      refuse(row, fmt::format("{} has marks at {} too; a student needs one row",
                              student->person.shown(), own->place));
    }
    if (own == nullptr || row.is_filled()) own = &row;
    // So it looks when one column has been sorted without the others.
    if (row.is_filled() && !student->person.answers_to(row.name) && !called(row.name).empty()) {
      refuse(row, fmt::format("the id is that of {}, but the name `{}` is another student's",
                              student->person.shown(), one_line(row.name)));
    }
  }

  void complain_of_stranger(const MarksRow& row, const Students& meant) {
    const std::string who = one_line(row.student);
    const auto was_here = [&](const Student& each) { return each.person.answers_to(row.student); };
    if (who.empty()) {
      refuse(row, "the row has marks, but names no student");
    } else if (!meant.empty()) {
      refuse(row, fmt::format("`{}` could be {} or {}; use the id", who, meant[0]->person.shown(),
                              meant[1]->person.shown()));
    } else if (std::ranges::any_of(known_, was_here)) {
      book_.problems.push_back(fmt::format(
          "{}: `{}` is no longer listed, so these marks count for nobody.", row.place, who));
    } else {
      std::vector<std::string> ids;
      for (const Student& student : book_.students) ids.push_back(student.person.id);
      refuse(row, fmt::format("`{}` handed nothing in and is on no roster; the nearest id is `{}`",
                              who, nearest(row.student, ids)));
    }
  }

  void check_label(const MarksRow& row, const Student& student) {
    const std::string label = label_of(student);
    if (!row.is_filled() || is_same_hand_in(row.hand_in, label)) return sheet_.relabel(row, label);
    book_.problems.push_back(fmt::format(
        "{}: {} was marked before the present hand-in came. The marks count; look at them again, "
        "and then empty the row's cell `hand-in`.",
        row.place, student.person.shown()));
  }

  /// A blank is filled from the rows of those who share the hand-in, if these agree.
  [[nodiscard]] Mark mark_of(const Student& student, std::size_t item, bool is_individual) const {
    const auto own = own_.find(&student);
    Mark mark = own == own_.end() ? Mark{} : own->second->marks[item];
    const auto shared = of_hand_in_.find(student.hand_in);
    if (mark.points || is_individual || shared == of_hand_in_.end()) return mark;
    std::set<double> points;
    std::set<std::string> comments;
    for (const MarksRow* const row : shared->second) {
      const Mark& other = row->marks[item];
      if (!other.points) continue;
      points.insert(*other.points);
      if (!other.comment.empty()) comments.insert(other.comment);
    }
    if (points.size() != 1) return mark;
    mark.points = *points.begin();
    if (mark.comment.empty() && comments.size() == 1) mark.comment = *comments.begin();
    return mark;
  }

  Gradebook& book_;
  MarksSheet& sheet_;
  std::span<const Student> known_;
  std::vector<MarksRow> rows_;
  std::map<const Student*, const MarksRow*> own_;
  std::map<std::string, std::vector<const MarksRow*>> of_hand_in_;
  std::vector<std::string> faults_;
};

}  // namespace

void add_rubric(Gradebook& book, const Settings& settings) {
  for (const RubricItem& item : settings.rubric.items) {
    if (std::ranges::count(book.columns, lower_case(item.name), &Column::exercise) != 0) {
      throw Error("{}: the rubric's item `{}` has the name of an exercise; choose another",
                  settings.file.string(), item.name);
    }
    book.columns.push_back(
        {.exercise = item.name, .points = item.points, .is_rubric = true, .about = item.about});
    for (Student& student : book.students) {
      Grade grade{.state = Grade::State::unmarked, .cause = "It has not been marked yet."};
      // Without a hand-in it is missing, or unclear, as all the student's grades are.
      if (student.hand_in.empty() && !student.grades.empty())
        grade = {.state = student.grades.front().state, .cause = student.grades.front().cause};
      grade.exercise = item.name;
      student.grades.push_back(grade);
    }
    if (!settings.weight) book.weight += item.points;
  }
}

void enter_marks(Gradebook& book, const Rubric& rubric, const fs::path& folder,
                 std::span<const Student> known) {
  if (rubric.items.empty()) return;
  const fs::path file = rubric.sheet.empty() ? folder / "marks.csv" : rubric.sheet;
  const bool had_marks = std::ranges::any_of(known, [](const Student& each) {
    return std::ranges::count(each.grades, Grade::State::marked, &Grade::state) != 0;
  });
  // Going on would replace the last copy of what was typed.
  if (had_marks && (!fs::exists(file) || fs::is_empty(file))) {
    throw Error(
        "{} is gone or empty, but there have been marks; class.json still has them. Put the sheet "
        "back, or start anew with one that has just the title `student`.",
        file.string());
  }
  MarksSheet sheet(file.lexically_normal(), rubric);
  Marking(book, sheet, known).enter(rubric);
  const fs::path place = fs::weakly_canonical(file.parent_path()) / file.filename();
  book.marks = {place.lexically_relative(folder), sheet.save()};
}

}  // namespace cltutor
