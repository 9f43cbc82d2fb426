// quiz-exports FOLDER TITLE NAME...: an exam with every kind of question for each name, in every
// format. The questions that it exports have been through their stored form.
#include <nlohmann/json.hpp>

#include "quiz/papers.hpp"

using namespace cltutor;

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape)
  const fs::path folder = words[1];
  const std::string title = words[2];
  std::vector<quiz::Paper> papers;
  OrderedJson stored = OrderedJson::array();
  for (int student = 3; student < count; ++student) {
    std::vector<quiz::Order> orders;
    for (const quiz::Kind& kind : quiz::kinds()) orders.push_back({kind.id, UINT64_MAX - student});
    papers.push_back({"s" + std::to_string(student), words[student], {}});
    for (const quiz::Question& question : quiz::make_questions(locate_kit(), orders)) {
      stored.push_back(quiz::question_json(question));
      papers.back().questions.push_back(quiz::question_from(stored.back()));
    }
  }
  write_file(folder / "questions.json", json_text(stored));
  write_file(folder / "papers.html", quiz::exam_papers(title, papers, false));
  write_file(folder / "keys.html", quiz::exam_papers(title, papers, true));
  write_file(folder / "moodle.xml", quiz::moodle_xml(title, papers));
  for (const auto& [name, content] : quiz::qti_files(title, papers))
    write_file(folder / "qti" / name, content);
}
