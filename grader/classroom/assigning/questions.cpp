#include "classroom/assigning/questions.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/assigning/variants.hpp"
#include "classroom/grades/roster.hpp"
#include "classroom/intake/names.hpp"
#include "quiz/papers.hpp"

namespace cltutor {
namespace {

constexpr const char* blank_answer =
    "# Write your answer on the line below. README.md has the question.\n\n";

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

/// Without comments and empty lines.
std::string typed_in(const std::string& answer) {
  std::vector<std::string> lines = lines_of(answer);
  std::ranges::transform(lines, lines.begin(), trim);
  std::erase_if(lines,
                [](const std::string& line) { return line.empty() || line.starts_with('#'); });
  return join(lines, " ");
}

bool answers_question(const Entry& entry, const std::string& id) {
  // An editor or a desktop may have added an extension of its own.
  const std::string name = plain_file_name(entry.path.back());
  const std::string stem = folded(name.substr(0, name.find('.')));
  const bool lies_in_its_folder =
      entry.path.size() > 1 && folded(entry.path.end()[-2]) == folded(id);
  return stem == folded(id) || (lies_in_its_folder && stem.starts_with("answer"));
}

std::string text_of_answer(const Entry& entry) {
  if (!entry.problem.empty()) throw Error("`{}`: {}.", entry.shown(), entry.problem);
  const std::string extension = fs::path(plain_file_name(entry.path.back())).extension();
  if (entry.document.empty() || (extension != ".txt" && extension != ".md"))
    throw Error("`{}` may be the answer, but is no .txt file.", entry.shown());
  try {
    return read_source(entry.document);
  } catch (const Error& error) {
    throw Error("{}",
                replace_all(error.what(), entry.document.string(), '`' + entry.shown() + '`'));
  }
}

}  // namespace

void set_questions(const Kit& kit, std::span<const std::string> kinds, const std::string& title,
                   const TaskSet& set, const TaskSet& earlier) {
  const std::vector<quiz::Paper> papers = papers_of(kit, kinds, set, earlier);
  for (std::size_t i = 0; i < papers.size(); ++i) {
    const std::string& folder = set.students[i].folder;
    for (const quiz::Question& question : papers[i].questions) {
      const fs::path handed = set.root / "students" / folder / "questions" / question.kind;
      write_draft(handed / "README.md",
                  fmt::format("# {}\n\n{}\n", question.title, trim(question.text)));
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
  // Answers may have been typed into the one that is there.
  if (!fs::exists(earlier.root / "private/exam/answers.csv"))
    write_draft(exam / "answers.csv", blank_answer_sheet(kinds, set));
}

Placement place_answer(const std::vector<Entry>& entries, const std::string& id) {
  try {
    std::map<std::string, const Entry*> answers;
    std::uint64_t latest = 0;
    for (const Entry& entry : entries) {
      if (!answers_question(entry, id) || kind_of_file(entry.path.back()) != FileKind::other)
        continue;
      const std::string typed = typed_in(text_of_answer(entry));
      if (typed.empty() || entry.upload < latest) continue;
      if (entry.upload > std::exchange(latest, entry.upload)) answers.clear();
      answers.emplace(typed, &entry);
    }
    if (answers.size() > 1) {
      throw Error("`{}` and `{}` give different answers.", answers.begin()->second->shown(),
                  answers.rbegin()->second->shown());
    }
    if (answers.size() == 1) {
      return {.state = Placement::State::found,
              .submission = {.files = {{answer_file, text_of_answer(*answers.begin()->second)}}}};
    }
    for (const Entry& entry : entries) {
      const FileKind kind = kind_of_file(entry.path.back());
      if (!entry.problem.empty() && kind >= FileKind::archive)
        throw Error("`{}`: {}.", entry.shown(), entry.problem);
      const bool is_loose =
          folded(entry.path.back()).starts_with("answer") &&
          (entry.path.size() == 1 || !folded(entry.path.end()[-2]).starts_with("quiz"));
      if (is_loose && kind == FileKind::other)
        throw Error("`{}` may hold the answer, but no folder says to which question.",
                    entry.shown());
    }
    return {.cause = "It was not answered."};
  } catch (const Error& error) {
    return {.state = Placement::State::unclear, .cause = error.what()};
  }
}

void mark_answer(const quiz::Question& question, const std::string& answer, double points,
                 bool shows_key, Grade& grade) {
  using Result = quiz::Marked::Result;
  const quiz::Marked marked = quiz::mark(question, answer);
  grade.state = marked.result == Result::right   ? Grade::State::pass
                : marked.result == Result::wrong ? Grade::State::fail
                : marked.result == Result::blank ? Grade::State::missing
                                                 : Grade::State::unclear;
  grade.earned = marked.result == Result::right ? points : 0;
  grade.remarks.push_back(
      fmt::format("The answer was `{}`.", one_line(excerpt(typed_in(answer), 1))));
  if (grade.state > Grade::State::fail) grade.cause = marked.why;
  if (shows_key)
    grade.remarks.push_back(fmt::format("The key is `{}`.\n{}", question.key, question.worked));
}

Intake read_answer_sheet(const fs::path& file, std::span<const Exercise> assigned,
                         const fs::path& scratch) {
  const Sheet sheet = read_roster_sheet(file);
  std::map<std::string, std::size_t> columns;
  for (const Exercise& each : assigned) {
    if (!each.is_question()) {
      throw Error(
          "{} is taken for a sheet of answers, but `{}` is code. Questions on paper need an "
          "assignment of their own.",
          file.string(), each.id);
    }
    const std::vector<std::string> titles = sheet.titles();
    const auto count = std::ranges::count(titles, folded(each.id), folded);
    if (count != 1) {
      throw Error("{} has {} column `{}`; a sheet of answers has one for each question",
                  file.string(), count == 0 ? "no" : "more than one", each.id);
    }
    columns[each.id] = sheet.column({folded(each.id)}).value();
  }
  const Roster roster = roster_of(sheet);
  Intake intake;
  for (const std::size_t row : sheet.rows()) {
    const auto listed = std::ranges::find(roster.rows, row);
    HandIn hand_in;
    for (const auto& [id, column] : columns) {
      if (sheet.cell(row, column).empty()) continue;
      const fs::path content = scratch / fmt::format("{}-{}", row, column);
      write_draft(content, sheet.cell(row, column) + '\n');
      hand_in.entries.push_back({.path = {id, answer_file}, .document = content});
    }
    if (hand_in.entries.empty()) continue;
    if (listed == roster.rows.end())
      throw Error("{}: the row has answers, but no student", sheet.place_of(row));
    hand_in.people = {roster.people[listed - roster.rows.begin()]};
    intake.hand_ins.push_back(std::move(hand_in));
  }
  if (intake.hand_ins.empty()) throw Error("{} has no answer in it yet", file.string());
  return intake;
}

}  // namespace cltutor
