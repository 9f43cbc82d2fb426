#include "classroom/assigning/questions.hpp"

#include "base/text.hpp"
#include "classroom/assigning/answers.hpp"
#include "classroom/assigning/variants.hpp"
#include "quiz/papers.hpp"

namespace cltutor {
namespace {

std::vector<quiz::Paper> papers_of(const Kit& kit, std::span<const std::string> kinds,
                                   const TaskSet& set, const TaskSet& earlier) {
  std::vector<quiz::Order> orders;
  for (const Assignee& student : set.students) {
    for (const std::string& kind : kinds)
      orders.push_back({kind, keyed_hash(key_of(set.secret), kind + '\n' + student.lot())});
  }
  const std::vector<quiz::Question> made = quiz::make_questions(kit, orders);
  auto next = made.begin();
  std::vector<quiz::Paper> papers;
  for (const Assignee& student : set.students) {
    papers.push_back({student.person.id, student.person.name, {}});
    for (const std::string& kind : kinds) {
      const fs::path kept = question_file(earlier.tasks_of(student.folder), kind);
      papers.back().questions.push_back(fs::exists(kept) ? read_question(kept) : *next);
      ++next;
    }
  }
  return papers;
}

std::string blank_answer_sheet(std::span<const std::string> kinds, const TaskSet& set) {
  std::string csv = "ID,Name," + join(kinds, ",") + '\n';
  for (const Assignee& student : set.students) {
    csv += fmt::format("{},{}{}\n", csv_cell(student.person.id), csv_cell(student.person.name),
                       std::string(kinds.size(), ','));
  }
  return csv;
}

}  // namespace

std::string sheet_of(const quiz::Question& question) {
  return fmt::format("# {}\n\n{}\n", question.title, trim(question.text));
}

void set_questions(const Kit& kit, std::span<const std::string> kinds, const std::string& title,
                   const TaskSet& set, const TaskSet& earlier) {
  const std::vector<quiz::Paper> papers = papers_of(kit, kinds, set, earlier);
  for (std::size_t i = 0; i < papers.size(); ++i) {
    const std::string& folder = set.students[i].folder;
    for (const quiz::Question& question : papers[i].questions) {
      const fs::path handed = set.root / "students" / folder / "questions" / question.kind;
      write_draft(handed / "README.md", sheet_of(question));
      write_draft(handed / answer_file, blank_answer);
      write_draft(question_file(set.tasks_of(folder), question.kind),
                  json_text(quiz::question_json(question)));
      write_draft(set.root / "private/answers" / folder / question.kind / answer_file,
                  question.key + '\n');
    }
  }
  std::map<std::string, Packed> qti;
  for (auto& [name, text] : quiz::qti_files(title, papers)) qti[name] = {std::move(text)};
  const fs::path exam = set.root / "private/exam";
  write_draft(exam / "papers.html", quiz::exam_papers(title, papers, false));
  write_draft(exam / "keys.html", quiz::exam_papers(title, papers, true));
  write_draft(exam / "moodle.xml", quiz::moodle_xml(title, papers));
  write_draft(exam / "canvas-qti.zip", make_zip(qti));
  std::vector<std::string> earlier_kinds = earlier.ids;
  std::erase_if(earlier_kinds,
                [&](const std::string& id) { return std::ranges::count(kinds, id) == 0; });
  const fs::path sheet = earlier.root / "private/exam/answers.csv";
  const bool has_answers =
      fs::exists(sheet) && read_file(sheet) != blank_answer_sheet(earlier_kinds, earlier);
  write_draft(exam / (has_answers ? "answers-blank.csv" : "answers.csv"),
              blank_answer_sheet(kinds, set));
}

}  // namespace cltutor
