#include "classroom/grades/rules.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/grades/lateness.hpp"
#include "classroom/grades/slip_days.hpp"

namespace cltutor {
namespace {

/// The id of grades.csv wins over any other way of naming a student.
std::vector<Student*> meant_by(const Ruling& ruling, Gradebook& book) {
  std::vector<Student*> meant;
  for (Student& student : book.students) {
    if (student.person.id == ruling.student) return {&student};
    if (student.person.answers_to(ruling.student)) meant.push_back(&student);
  }
  return meant;
}

std::string doubt_about_draft(const Student& student, Settings::Drafts rule) {
  if (!student.is_draft || rule != Settings::Drafts::open) return "";
  return "The platform has it as a draft, which was not submitted. Say in the settings what drafts "
         "earn: "
         "`drafts = \"count\"` or `drafts = \"zero\"`.";
}

void apply_policy(Student& student, const Settings& settings, const Calendar& calendar,
                  std::span<const Ruling* const> extensions) {
  const Lateness lateness =
      student.hand_in.empty() ? Lateness{} : calendar.lateness(student, extensions);
  if (student.submitted) student.submitted = Moment{calendar.utc(*student.submitted), 0};
  student.days_late = lateness.days;
  const bool is_void = student.is_draft && settings.drafts == Settings::Drafts::zero;
  std::string doubt = trim(doubt_about_draft(student, settings.drafts) + ' ' + lateness.doubt);
  student.slip_days =
      is_void ? SlipDays{} : slip_days_spent(student, settings.late, !lateness.doubt.empty());
  if (doubt.empty() && student.slip_days.least != student.slip_days.most)
    doubt = student.slip_doubt;
  // A draft may yet earn nothing, and then spends nothing.
  if (!doubt.empty() && student.is_draft) student.slip_days.least = 0;
  student.penalty_percent =
      settings.late.penalty_percent(std::max(0.0, lateness.days - student.slip_days.most));
  for (Grade& grade : student.grades) {
    if (grade.is_excused || grade.is_overridden) continue;
    grade.points = is_void ? 0 : rounded(grade.earned * (100 - student.penalty_percent) / 100);
    if (grade.doubt.empty() && grade.earned > 0 && !is_void) grade.doubt = doubt;
  }
  student.remarks.clear();
  if (is_void)
    student.remarks.emplace_back("It is a draft that was not submitted, and earns nothing.");
  if (!extensions.empty() || student.extended_until) {
    student.remarks.push_back(
        trim("There is an extension. " + (extensions.empty() ? "" : extensions.back()->reason)));
  }
  if (settings.late.slip.days > 0) {
    student.remarks.push_back(slip_days_remark(student, settings.late.slip));
    return;
  }
  if (student.days_late == 0) return;
  student.remarks.push_back(fmt::format("It is {} late, which costs {:g}%.",
                                        counted(std::llround(student.days_late), "day"),
                                        student.penalty_percent));
}

void refuse_contradictions(Gradebook& book, const Settings& settings) {
  std::map<std::pair<const Student*, std::string>, const Ruling*> first;
  for (const Ruling& ruling : settings.rulings) {
    if (ruling.kind == Ruling::Kind::extension) continue;
    for (const Student* const student : meant_by(ruling, book)) {
      const Ruling& other =
          *first.emplace(std::pair(student, ruling.exercise), &ruling).first->second;
      if (other.kind == ruling.kind && other.points == ruling.points) continue;
      throw Error("{}: two rulings on {} for {} disagree; keep one", settings.file.string(),
                  ruling.exercise, student->person.shown());
    }
  }
}

}  // namespace

void review_rulings(Gradebook& book, const Settings& settings) {
  for (const Ruling& ruling : settings.rulings) {
    const std::vector<Student*> meant = meant_by(ruling, book);
    if (meant.size() > 1) {
      throw Error("{}: `{}` could be {} or {}; use the id", settings.file.string(), ruling.student,
                  meant[0]->person.shown(), meant[1]->person.shown());
    }
    if (!ruling.exercise.empty() &&
        std::ranges::count(book.columns, ruling.exercise, &Column::exercise) == 0) {
      book.problems.push_back(
          fmt::format("The settings rule on {} for `{}`, but that exercise is not graded here.",
                      ruling.exercise, ruling.student));
    }
    if (!meant.empty()) continue;
    std::vector<std::string> ids;
    for (const Student& student : book.students) ids.push_back(student.person.id);
    book.problems.push_back(
        fmt::format("The settings name `{}`, who handed nothing in and is on no roster. The "
                    "nearest id is `{}`.",
                    ruling.student, nearest(ruling.student, ids)));
    if (ruling.kind == Ruling::Kind::extension) continue;
    book.students.push_back(absent(
        {.id = ruling.student, .name = ruling.student, .keys = {{"any", ruling.student}}}, book));
  }
  refuse_contradictions(book, settings);
}

void apply_rules(Gradebook& book, const Settings& settings) {
  std::map<const Student*, std::vector<const Ruling*>> rulings;
  for (const Ruling& ruling : settings.rulings) {
    for (const Student* const student : meant_by(ruling, book)) rulings[student].push_back(&ruling);
  }
  const Calendar calendar(settings.late);
  for (Student& student : book.students) {
    std::vector<const Ruling*> extensions = rulings[&student];
    std::erase_if(extensions,
                  [](const Ruling* each) { return each->kind != Ruling::Kind::extension; });
    for (const Ruling* const ruling : rulings[&student]) {
      for (Grade& grade : student.grades) {
        const bool is_meant = ruling->exercise.empty() || ruling->exercise == grade.exercise;
        if (ruling->kind == Ruling::Kind::extension || !is_meant) continue;
        grade.is_excused = ruling->kind == Ruling::Kind::excusal;
        grade.is_overridden = !grade.is_excused;
        grade.points = ruling->points;
        grade.reason = ruling->reason;
      }
    }
    apply_policy(student, settings, calendar, extensions);
  }
}

}  // namespace cltutor
