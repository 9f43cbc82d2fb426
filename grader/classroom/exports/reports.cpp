#include "classroom/exports/reports.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "classroom/grades/pages.hpp"
#include "render/terminal.hpp"

namespace cltutor {
namespace {

/// JPlag refuses base code of fewer tokens than its shortest match, which is 12. No answer has
/// these.
std::string jplag_padding() {
  std::string text = "// JPlag needs at least 12 tokens of base code.\nvoid padding() {\n";
  for (int token = 0; token < 16; ++token) text += "  throw 0;\n";
  return text + "}\n";
}

}  // namespace

std::string account_of(const Gradebook& book, const Grade& grade, const Student& student,
                       const Store& store) {
  const std::optional<Report> report = store.students_report(book, student, grade);
  return trim(explain_grade(grade) + "\n\n" +
              (report ? format_report(*report, students_view(), false) : ""));
}

bool counts_as_passed(const Grade& grade, const Column& column) {
  return grade.is_excused || grade.state == Grade::State::marked ||
         (grade.is_overridden ? grade.points >= column.points : grade.state == Grade::State::pass);
}

std::string to_junit(const Gradebook& book, const Store& store) {
  std::string xml =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\">\n",
                  escaped(book.title));
  for (const Student& student : book.students) {
    std::string cases;
    std::map<std::string, int> counts;
    for (std::size_t i = 0; i < book.columns.size(); ++i) {
      const Grade& grade = student.grades[i];
      const std::string kind = !grade.is_final()                          ? "error"
                               : grade.is_excused                         ? "skipped"
                               : counts_as_passed(grade, book.columns[i]) ? "system-out"
                                                                          : "failure";
      ++counts[kind];
      const std::string message =
          grade.errors.empty() ? name_in(grade_state_names, grade.state) : grade.errors.front();
      cases += fmt::format(
          "  <testcase classname=\"{0}\" name=\"{1}\"><{2}{3}>{4}{5}</{2}></testcase>\n",
          escaped(student.person.id), escaped(grade.exercise), kind,
          kind == "system-out" ? "" : fmt::format(" message=\"{}\"", escaped(message)),
          grade.is_final()
              ? fmt::format("{:g} of {:g} points\n", grade.points, book.columns[i].points)
              : "",
          escaped(account_of(book, grade, student, store)));
    }
    xml += fmt::format(
        " <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n{} "
        "</testsuite>\n",
        escaped(student.person.shown()), book.columns.size(), counts["failure"], counts["error"],
        counts["skipped"], cases);
  }
  // XML has no way to write these two.
  return replace_all(replace_all(xml, "\uFFFE", "?"), "\uFFFF", "?") + "</testsuites>\n";
}

void write_jplag_folders(const Gradebook& book, const Store& store, const Course& course,
                         const fs::path& folder) {
  // JPlag passes over the suffix .cl.
  const auto copy = [](const fs::path& from, const fs::path& to, const Exercise& exercise) {
    for (const auto& [name, text] : read_submission(from, exercise).files)
      write_file(to / (name.ends_with(".cl") ? name + ".c" : name), text);
  };
  for (std::size_t i = 0; i < book.columns.size(); ++i) {
    const std::string& id = book.columns[i].exercise;
    if (book.columns[i].is_rubric || course.find(id).is_question()) continue;
    copy(course.find(id).folder, folder / id / "skeleton", course.find(id));
    write_file(folder / id / "skeleton/padding.cpp", jplag_padding());
    // A group's hand-in is written once, or its members would look like copies of each other.
    for (const Student& student : book.students) {
      const Grade& grade = student.grades[i];
      if (grade.state == Grade::State::missing || grade.state == Grade::State::unclear ||
          !fs::exists(store.sources(student.hand_in, id)))
        continue;
      copy(store.sources(student.hand_in, id), folder / id / "submissions" / student.hand_in,
           course.find(id));
    }
  }
}

std::string to_markdown(const Gradebook& book, const Store& store) {
  const Student& student = book.students.front();
  const std::optional<double> total = book.total(student);
  std::string text = total ? fmt::format("# {:g} of {:g} points\n", *total, book.max_points())
                           : "# No final grade\n";
  for (std::size_t i = 0; i < book.columns.size(); ++i) {
    const Grade& grade = student.grades[i];
    // Nothing can end an indented block early, as three backticks would end a fenced one.
    text += fmt::format("\n## {}: {}\n\n    {}\n", grade.exercise,
                        name_in(grade_state_names, grade.state),
                        replace_all(replace_all(account_of(book, grade, student, store), "\r", ""),
                                    "\n", "\n    "));
  }
  return text;
}

}  // namespace cltutor
