#include "classroom/assigning/plain_tasks.hpp"

#include "course/edition.hpp"
#include "course/references.hpp"
#include "course/template.hpp"
#include "course/variant.hpp"

namespace cltutor {

void copy_exercise(const Kit& kit, const Course& course, const Exercise& exercise,
                   const TaskSet& set) {
  FileTexts handed;
  for (const auto& [name, file] :
       list_edition(kit.root, {}, course, std::span(&exercise, 1)).files) {
    if (!name.starts_with("exercises/")) continue;
    handed[name] = name.ends_with(".md") ? without_outward_links(read_file(file)) : read_file(file);
  }
  FileTexts whole = handed;
  if (const fs::path hidden = exercise.solution_folder / hidden_file; fs::exists(hidden))
    whole[hidden.lexically_relative(course.root())] = read_file(hidden);
  const FileTexts answer = fs::exists(exercise.solution_folder / host_file)
                               ? read_solution(exercise).files
                               : FileTexts{};

  for (const Assignee& student : set.students) {
    for (const auto& [name, text] : handed)
      write_draft(set.root / "students" / student.folder / name, text);
    for (const auto& [name, text] : whole) write_draft(set.tasks_of(student.folder) / name, text);
    for (const auto& [name, text] : answer)
      write_draft(set.root / "private/answers" / student.folder / exercise.id / name, text);
  }
}

std::string without_outward_links(const std::string& text) {
  std::string plain;
  std::size_t done = 0;
  for (const std::string_view link : links_in(text)) {
    const auto at = static_cast<std::size_t>(link.data() - text.data());
    const std::size_t words = text.rfind('[', at);
    const bool is_inline = text.compare(at - 2, 2, "](") == 0 && text[at + link.size()] == ')';
    if (!link.starts_with("../") || !is_inline || words == std::string::npos || words < done)
      continue;
    const bool is_picture = words > done && text[words - 1] == '!';
    plain += text.substr(done, words - done - (is_picture ? 1 : 0)) +
             text.substr(words + 1, at - words - 3);
    done = at + link.size() + 1;
  }
  return plain + text.substr(done);
}

}  // namespace cltutor
