#include "classroom/grades/gradebook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "course/exercise.hpp"

namespace cltutor {

std::string csv_cell(const std::string& text) {
  const std::string quoted = csv_text(text);
  const bool is_plain = quoted == '"' + text + '"' && text == trim(text) &&
                        text.find_first_of(",;\t\r\n") == std::string::npos;
  return is_plain ? text : quoted;
}

double rounded(double points) {
  return std::round(points * 100) / 100;
}

bool Student::is_final() const {
  return std::ranges::all_of(grades, &Grade::is_final);
}

bool Student::is_excused() const {
  return std::ranges::all_of(grades, &Grade::is_excused);
}

bool Student::has_ruling() const {
  return std::ranges::any_of(
      grades, [](const Grade& grade) { return grade.is_excused || grade.is_overridden; });
}

bool Student::has_record() const {
  return !hand_in.empty() || has_ruling() ||
         std::ranges::count(grades, Grade::State::marked, &Grade::state) != 0;
}

std::string Student::status() const {
  std::vector<std::string> words;
  const auto add = [&](bool holds, const std::string& word) {
    if (holds && std::ranges::count(words, word) == 0) words.push_back(word);
  };
  for (const Grade& grade : grades) {
    const bool has_verdict = grade.state < Grade::State::waiting;
    add(!grade.is_final(), has_verdict ? "unclear" : name_in(grade_state_names, grade.state));
  }
  add(days_late > 0, "late");
  for (const Grade& grade : grades) {
    add(grade.is_excused, "excused");
    add(grade.is_overridden, "overridden");
    if (grade.is_excused || grade.is_overridden) continue;
    add(grade.state == Grade::State::missing, "missing");
    add(grade.is_timing_inconclusive, "timing-inconclusive");
  }
  return words.empty() ? "ok" : join(words, " ");
}

double Gradebook::max_points() const {
  double sum = 0;
  for (const Column& column : columns) sum += column.points;
  return sum;
}

std::optional<double> Gradebook::total(const Student& student) const {
  if (!student.is_final() || student.is_excused()) return std::nullopt;
  double points = 0;
  double possible = 0;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (student.grades.at(i).is_excused) continue;
    points += student.grades[i].points;
    possible += columns[i].points;
  }
  return rounded(possible > 0 ? points * max_points() / possible : points);
}

std::vector<Person> Gradebook::people() const {
  std::vector<Person> all;
  all.reserve(students.size());
  for (const Student& student : students) all.push_back(student.person);
  return all;
}

std::vector<std::string> Gradebook::attention() const {
  std::vector<std::string> lines = problems;
  std::map<std::string, std::vector<std::string>> unmarked;
  for (const Student& student : students) {
    for (std::size_t i = 0; i < student.grades.size(); ++i) {
      const Grade& grade = student.grades[i];
      if (grade.is_excused || grade.is_overridden) continue;
      if (grade.state == Grade::State::unmarked)
        unmarked[grade.exercise].push_back(student.person.id);
      if (columns.at(i).is_rubric && grade.doubt.empty()) continue;
      const std::string who = student.person.shown() + ", " + grade.exercise;
      if (!grade.doubt.empty()) {
        lines.push_back(fmt::format("{}: unclear. {}", who, grade.doubt));
      } else if (grade.state > Grade::State::fail) {
        lines.push_back(
            fmt::format("{}: {}. {}", who, name_in(grade_state_names, grade.state), grade.cause));
      } else if (grade.is_timing_inconclusive) {
        lines.push_back(
            who +
            ": timing stayed inconclusive, which costs no points. --retry measures it again.");
      }
    }
  }
  for (const auto& [item, ids] : unmarked) {
    const auto named = std::span(ids).first(std::min<std::size_t>(ids.size(), 5));
    lines.push_back(fmt::format("{}: {} has no mark yet for {}: {}{}.", item, marks.path,
                                counted(ids.size(), "student"), join(named, ", "),
                                named.size() < ids.size() ? " and others" : ""));
  }
  return lines;
}

std::string shown_points(const Grade& grade) {
  return grade.is_excused   ? "excused"
         : grade.is_final() ? fmt::format("{:g}", grade.points)
                            : "open";
}

std::string shown_total(const Gradebook& book, const Student& student) {
  const std::optional<double> total = book.total(student);
  return total ? fmt::format("{:g}", *total) : student.is_excused() ? "excused" : "open";
}

std::string to_csv(const Gradebook& book) {
  std::string csv = "student,name,";
  for (const Column& column : book.columns) csv += csv_cell(column.exercise) + ',';
  csv += "total,status\n";
  for (const Student& student : book.students) {
    csv += fmt::format("{},{},", csv_cell(student.person.id), csv_cell(student.person.name));
    for (const Grade& grade : student.grades) {
      csv += grade.is_excused ? "EX," : grade.is_final() ? fmt::format("{:g},", grade.points) : ",";
    }
    const std::optional<double> total = book.total(student);
    csv += fmt::format("{},{}\n",
                       total                  ? fmt::format("{:g}", *total)
                       : student.is_excused() ? "EX"
                                              : "",
                       student.status());
  }
  return csv;
}

}  // namespace cltutor
