#include "classroom/exports/feedback.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "classroom/exports/reports.hpp"
#include "classroom/grades/pages.hpp"
#include "classroom/intake/archive.hpp"
#include "classroom/intake/names.hpp"
#include "render/html.hpp"
#include "render/page.hpp"

namespace cltutor {
namespace {

using Members = std::vector<const Student*>;

std::string reports_of(const Gradebook& book, const Student& student, const Store& store) {
  std::string text;
  for (Grade grade : student.grades) {
    if (!grade.has_report()) continue;
    // The summary has the rulings and the remarks.
    grade.is_excused = grade.is_overridden = false;
    grade.remarks.clear();
    grade.doubt.clear();
    text +=
        fmt::format("\n== {} ==\n\n{}\n", grade.exercise, account_of(book, grade, student, store));
  }
  return text;
}

std::string feedback_text(const Gradebook& book, const Members& members, const Store& store) {
  const Student& first = *members.front();
  std::vector<std::string> lines = summary_of(book, first);
  const bool is_common = std::ranges::all_of(
      members, [&](const Student* each) { return summary_of(book, *each) == lines; });
  if (!is_common) {
    // What they do share stays, such as the marks of the group's report.
    lines = {book.title +
             ": the members' grades or slip days differ, so only what they share is here."};
    for (std::size_t i = 0; i < book.columns.size(); ++i) {
      const Grade& grade = first.grades[i];
      const bool is_shared = std::ranges::all_of(members, [&](const Student* each) {
        const Grade& own = each->grades[i];
        return own.state == Grade::State::marked && own.earned == grade.earned &&
               own.comment == grade.comment;
      });
      if (!is_shared) continue;
      lines.push_back(trim(fmt::format("{}: marked with {:g} of {:g}. {}", grade.exercise,
                                       grade.earned, book.columns[i].points, grade.comment)));
    }
  }
  if (members.size() == 1 && !first.history.empty()) {
    lines.emplace_back("\nHistory");
    for (const HistoryEntry& entry : first.history) {
      lines.push_back(fmt::format("{}  {}\n    {}", entry.time, entry.change,
                                  replace_all(explain_entry(entry), "\n", "\n    ")));
    }
  }
  return join(lines, "\n") + '\n' + reports_of(book, first, store);
}

std::string feedback_html(const Gradebook& book, const Members& members, const Store& store) {
  if (members.size() > 1) {
    return html_page(book.title,
                     "<pre>" + escaped(feedback_text(book, members, store)) + "</pre>\n",
                     report_style);
  }
  const fs::path page =
      store.root() / "feedback" / (safe_file_name(members.front()->person.id) + ".html");
  if (!fs::exists(page)) throw Error("{} is gone; grade the class again", page.string());
  return read_file(page);
}

}  // namespace

std::vector<std::string> summary_of(const Gradebook& book, const Student& student) {
  const std::optional<double> total = book.total(student);
  std::vector<std::string> lines{
      total ? fmt::format("{}: {:g} of {:g} points.", book.title, *total, book.max_points())
            : fmt::format("{}: {}.", book.title, shown_total(book, student))};
  lines.insert(lines.end(), student.remarks.begin(), student.remarks.end());
  for (std::size_t i = 0; i < book.columns.size(); ++i) {
    const Grade& grade = student.grades[i];
    const Column& column = book.columns[i];
    std::string line = grade.exercise + (column.about.empty() ? "" : " (" + column.about + ')');
    line +=
        grade.is_excused ? "." : fmt::format(": {} of {:g}.", shown_points(grade), column.points);
    if (!grade.errors.empty()) line += fmt::format(" The first error is {}.", grade.errors.front());
    lines.push_back(trim(line + ' ' + explain_grade(grade)));
  }
  return lines;
}

Exported feedback_zip(const Gradebook& book, const Store& store, const Wrap& wrap,
                      const std::string& platform) {
  std::map<std::pair<std::string, std::string>, Members> parcels;
  for (const Student& student : book.students) {
    if (student.has_record())
      parcels[{student.hand_in, student.hand_in.empty() ? student.person.id : ""}].push_back(
          &student);
  }
  Exported exported;
  std::map<std::string, Packed> files;
  bool is_any_known = false;
  for (const auto& [key, members] : parcels) {
    throw_if_interrupted();
    const Student& first = *members.front();
    const std::optional<Wrapping> wrapping = wrap(first);
    const auto open = std::ranges::find_if_not(members, &Student::is_final);
    is_any_known |= wrapping.has_value();
    if (open != members.end()) {
      exported.left_out.push_back(
          fmt::format("{} has no final grade ({}).", (*open)->person.shown(), (*open)->status()));
    } else if (!wrapping) {
      // One who sent nothing is not waiting for a report.
      (first.hand_in.empty() ? exported.remarks : exported.left_out)
          .push_back(fmt::format("{} has no upload in {}'s zip that feedback could go back to.",
                                 first.person.shown(), platform));
    } else if (wrapping->form == Wrapping::Form::text) {
      files[wrapping->name + ".txt"] = {feedback_text(book, members, store)};
    } else if (wrapping->form == Wrapping::Form::page) {
      files[wrapping->name + ".html"] = {feedback_html(book, members, store)};
    } else {
      files[wrapping->name + ".zip"] = {
          make_zip({{"feedback.html", {feedback_html(book, members, store)}}})};
      if (!wrapping->remark.empty()) exported.remarks.push_back(wrapping->remark);
    }
  }
  if (!is_any_known) {
    throw Error(
        "no hand-in here is known to be from {0}. Grade {0}'s zip into {1} again, so that its "
        "names are remembered.",
        platform, store.root().string());
  }
  exported.text = make_zip(files);
  exported.remarks.push_back(
      fmt::format("It has feedback on {}.", counted(files.size(), "hand-in")));
  return exported;
}

}  // namespace cltutor
