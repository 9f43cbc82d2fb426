#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "classroom/grades/gradebook.hpp"

namespace cltutor {

std::vector<std::string> changed_exercises(const Student& before, const Student& after) {
  std::vector<std::string> parts;
  for (const Grade& grade : after.grades) {
    const auto old = std::ranges::find(before.grades, grade.exercise, &Grade::exercise);
    if (old == before.grades.end() || shown_points(*old) == shown_points(grade)) continue;
    parts.push_back(
        fmt::format("{} {} -> {}", grade.exercise, shown_points(*old), shown_points(grade)));
  }
  return parts;
}

std::vector<std::string> changes_between(const Gradebook& before, const Gradebook& after) {
  std::vector<std::string> lines;
  if (before.max_points() != after.max_points()) {
    lines.push_back(
        fmt::format("Full marks: {:g} -> {:g}", before.max_points(), after.max_points()));
  }
  const auto matches = match_ids(after.people(), before.people());
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const Student& student = after.students[i];
    const std::string total = shown_total(after, student);
    if (!matches[i]) {
      lines.push_back(fmt::format("{}: new, with a total of {}", student.person.shown(), total));
      continue;
    }
    const Student& old = before.students[*matches[i]];
    std::vector<std::string> parts = changed_exercises(old, student);
    if (parts.empty() && shown_total(before, old) == total) continue;
    parts.push_back(fmt::format("total {} -> {}", shown_total(before, old), total));
    lines.push_back(fmt::format("{}: {}", student.person.shown(), join(parts, ", ")));
  }
  const std::set<std::optional<std::size_t>> kept(matches.begin(), matches.end());
  for (std::size_t i = 0; i < before.students.size(); ++i) {
    if (kept.contains(i)) continue;
    const Student& old = before.students[i];
    lines.push_back(fmt::format("{}: no longer listed, with a total of {} before",
                                old.person.shown(), shown_total(before, old)));
  }
  return lines;
}

}  // namespace cltutor
