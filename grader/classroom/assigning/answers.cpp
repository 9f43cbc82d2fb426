#include "classroom/assigning/answers.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/grades/roster.hpp"
#include "classroom/intake/names.hpp"

namespace cltutor {
namespace {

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

/// A question is unanswered only if nothing could hold the answer.
void require_no_stray_answer(const Entry& entry, const std::string& id, const std::string& sheet) {
  const FileKind kind = kind_of_file(entry.path.back());
  if (!entry.problem.empty() && kind >= FileKind::archive)
    throw Error("`{}`: {}.", entry.shown(), entry.problem);
  const std::string name = folded(fs::path(entry.path.back()).stem().string());
  const std::string folder = entry.path.size() > 1 ? folded(entry.path.end()[-2]) : "";
  const auto is_anothers = [&](const quiz::Kind& other) {
    return other.id != id && (folded(other.id) == name || folded(other.id) == folder);
  };
  const bool has_telling_name = contains(name, "answer") || contains(name, "quiz") ||
                                contains(name, folded(id.substr(id.find('-'))));
  if (kind != FileKind::other || std::ranges::any_of(quiz::kinds(), is_anothers) ||
      (folder != folded(id) && !has_telling_name))
    return;
  if (!entry.document.empty() && fs::file_size(entry.document) <= max_source_bytes) {
    const std::string text = folded(read_file(entry.document));
    if (text.empty() || text == folded(sheet) || text == folded(blank_answer)) return;
  }
  throw Error(
      "`{}` may hold the answer, which belongs on a line of its own in {}/{}, with no # before it.",
      entry.shown(), id, answer_file);
}

}  // namespace

Placement place_answer(const std::vector<Entry>& entries, const std::string& id,
                       const std::string& sheet) {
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
    for (const Entry& entry : entries) require_no_stray_answer(entry, id, sheet);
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
    if (hand_in.entries.empty() && listed == roster.rows.end()) continue;
    if (listed == roster.rows.end())
      throw Error("{}: the row has answers, but no student", sheet.place_of(row));
    hand_in.people = {roster.people[listed - roster.rows.begin()]};
    intake.hand_ins.push_back(std::move(hand_in));
  }
  if (std::ranges::all_of(intake.hand_ins, [](const HandIn& each) { return each.entries.empty(); }))
    throw Error("{} has no answer in it yet", file.string());
  return intake;
}

}  // namespace cltutor
