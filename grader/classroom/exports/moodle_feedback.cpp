#include "classroom/exports/moodle_feedback.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/intake/names.hpp"
#include "classroom/platforms/platform.hpp"

namespace cltutor {
namespace {

// These are visible text, since Moodle's editor and its export may drop any markup.
constexpr std::string_view comment_start = "[cltutor]";
constexpr std::string_view comment_end = "[end ";
constexpr std::size_t seal_length = 6;

/// The number in the name of their hand-in: a participant's, or in team work the group's.
std::string number_in_zip(const Student& student) {
  for (const std::string& upload : student.delivery.uploads) {
    const std::optional<PlatformName> name = platform_named("moodle").parse_name(upload);
    if (name && is_digits(name->id)) return name->id;
  }
  return "";
}

std::string participant_number(const Student& student) {
  const auto key = student.person.keys.find("moodle");
  return key != student.person.keys.end() && is_digits(key->second) ? key->second : "";
}

/// Feedback plug-ins have their columns after the time of grading, which is the last date.
std::size_t column_of_comments(const Sheet& sheet, const std::string& title, const Roster& roster) {
  const std::string wanted = title.empty() ? "Feedback comments" : title;
  if (const auto titled = sheet.column({folded(wanted)})) return *titled;
  const std::size_t count = sheet.titles().size();
  const auto holds_times = [&](std::size_t column) {
    return std::ranges::all_of(roster.rows,
                               [&](std::size_t row) {
                                 const std::string cell = sheet.cell(row, column);
                                 return cell == "-" || cell.empty() ||
                                        (mentions_moment(cell) && !contains(cell, comment_start));
                               }) &&
           std::ranges::any_of(roster.rows,
                               [&](std::size_t row) { return !sheet.cell(row, column).empty(); });
  };
  if (title.empty() && !sheet.column({"identifier"}) && count > 2 && holds_times(count - 2) &&
      !holds_times(count - 1))
    return count - 1;
  throw Error(
      "the worksheet has no column `{}`. Turn that feedback type on in Moodle and download it "
      "again, "
      "or name the column with --comment-column.",
      wanted);
}

/// A digest of what a reader sees in `html`, whatever an editor does to its markup.
std::string seal_of(std::string_view html) {
  std::string words;
  for (std::size_t at = 0; at < html.size(); ++at) {
    const std::size_t end = html[at] == '<'   ? html.find('>', at)
                            : html[at] == '&' ? html.find_first_of("; <", at)
                                              : std::string_view::npos;
    if (end != std::string_view::npos && (html[at] == '<' || html[end] == ';')) {
      at = end;
    } else {
      words += html[at];
    }
  }
  return digest(join(folded_words(words), "")).substr(0, seal_length);
}

}  // namespace

Exported moodle_feedback(const Gradebook& book, const Store& store) {
  std::map<std::string, int> members;
  bool is_team_work = false;
  for (const Student& student : book.students) {
    const std::string number = number_in_zip(student);
    is_team_work |= !student.hand_in.empty() && ++members[student.hand_in] > 1;
    is_team_work |= !number.empty() && number != participant_number(student);
  }
  const auto wrap = [&](const Student& student) -> std::optional<Wrapping> {
    std::string number = number_in_zip(student);
    // In team work, a participant's number could be taken for that of some group.
    if (number.empty() && !is_team_work) number = participant_number(student);
    if (number.empty()) return std::nullopt;
    // Moodle splits the name at `_`, reads only what follows the first, and skips hidden files.
    const std::string label =
        join(folded_words(is_team_work ? student.person.group : student.person.name), " ");
    return Wrapping{fmt::format("{}_{}_assignsubmission_file_feedback",
                                label.empty() || label.size() > 100 ? "participant" : label,
                                number)};
  };
  Exported exported = feedback_zip(book, store, wrap, "Moodle");
  exported.remarks.emplace_back(
      "In the assignment's submissions, choose Upload multiple feedback files in a zip.");
  if (is_team_work) {
    exported.remarks.emplace_back(
        "The files have the numbers of groups. Before you confirm, see that Moodle lists each for "
        "the right students.");
  }
  return exported;
}

std::string with_comment(const std::string& cell, std::span<const std::string> lines) {
  // Moodle takes a comment for HTML, and its reader of CSV takes a backslash for an escape.
  std::string html = replace_all(escaped(join(lines, "\n")), "\\", "&#92;");
  html = "<br>" + replace_all(replace_all(html, "[", "&#91;"), "\n", "<br>") + "<br>";
  const std::string seal = seal_of(html);
  const std::string block = fmt::format("{}{}{}{}]", comment_start, html, comment_end, seal);

  const std::size_t start = cell.rfind(comment_start);
  const std::size_t end = cell.find(comment_end, start);
  if (end != std::string::npos) {
    const std::size_t inside = start + comment_start.size();
    const std::string old_seal = cell.substr(end + comment_end.size(), seal_length);
    const std::size_t after = std::min(cell.size(), end + comment_end.size() + seal_length + 1);
    if (seal_of(std::string_view(cell).substr(inside, end - inside)) == old_seal)
      return cell.substr(0, start) + block + cell.substr(after);
    if (old_seal == seal) return cell;
  }
  return cell + "<p>" + block + "</p>";
}

void enter_comments(Sheet& sheet, const std::string& title, const Roster& roster,
                    std::span<const std::size_t> graded, std::span<const Gradebook> books,
                    Exported& exported) {
  const std::size_t column = column_of_comments(sheet, title, roster);
  std::vector<std::vector<std::string>> lines(roster.people.size());
  for (const Gradebook& book : books) {
    const auto matches = match_people(roster.people, book.people());
    for (const std::size_t i : graded) {
      if (matches[i])
        std::ranges::copy(summary_of(book, book.students[*matches[i]]),
                          std::back_inserter(lines[i]));
    }
  }
  for (const std::size_t i : graded) {
    const std::string before = sheet.cell(roster.rows[i], column);
    if (const std::string after = with_comment(before, lines[i]); after != before)
      sheet.set(roster.rows[i], column, after);
  }
  exported.remarks.push_back(
      fmt::format("The comments are in the column `{}`.", sheet.titles()[column]));
}

}  // namespace cltutor
