#include "classroom/grades/marks_sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/intake/names.hpp"

namespace cltutor {
namespace {

const std::initializer_list<std::string_view> titles_of_who{"student", "id",    "studentid",
                                                            "email",   "login", "name"};

bool heads_marks(const std::vector<std::string>& titles, const std::string& /*below*/) {
  return std::ranges::find_first_of(titles, titles_of_who) != titles.end();
}

Sheet open_marks(const fs::path& file) {
  constexpr std::string_view wanted = "one of Student, ID, Email and Name";
  if (fs::exists(file) && (fs::is_directory(file) || !fs::is_empty(file)))
    return Sheet::read(file, heads_marks, wanted);
  // Without the byte-order mark, Excel does not take it for UTF-8.
  return {"\xEF\xBB\xBFstudent,name,group\n", file, heads_marks, wanted};
}

/// A spreadsheet would take some names for formulas.
std::string as_text(const std::string& text) {
  return !text.empty() && contains("=+-@", text.substr(0, 1)) ? '\'' + text : text;
}

std::string from_text(const std::string& cell) {
  return !cell.empty() && as_text(cell.substr(1)) == cell ? cell.substr(1) : cell;
}

/// Stricter than `Sheet::number`, to which "1 2" is 12: a mark is typed, and has no thousands.
std::optional<double> typed_number(const std::string& cell) {
  const std::string text = replace_all(cell, ",", ".");
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  const bool is_plain = text.find_first_of("0123456789.") == 0;  // No sign, "inf" or "nan".
  return is_plain && error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

/// Empty if there is nothing wrong with it.
std::string fault_of(const Mark& mark, const std::string& cell, const RubricItem& item) {
  if (!cell.empty() && !mark.points) {
    return fmt::format("`{}` is no mark for {}; give a number from 0 to {:g}", one_line(cell),
                       item.name, item.points);
  }
  if (mark.points > item.points)
    return fmt::format("{} is above the {:g} points of {}", cell, item.points, item.name);
  if (valid_utf8(mark.comment) != mark.comment)
    return fmt::format("the comment on {} is not UTF-8; save the sheet as \"CSV UTF-8\"",
                       item.name);
  return "";
}

}  // namespace

bool MarksRow::is_filled() const {
  return !faults.empty() || std::ranges::any_of(marks, [](const Mark& mark) {
    return mark.points || !mark.comment.empty();
  });
}

MarksSheet::MarksSheet(const fs::path& file, const Rubric& rubric)
    : file_(file),
      rubric_(rubric),
      sheet_(open_marks(file)),
      name_(sheet_.column({"name"})),
      group_(sheet_.column({"group"})),
      student_(sheet_.column(titles_of_who).value()) {
  as_read_ = sheet_.text();
  for (const RubricItem& item : rubric.items) {
    points_.push_back(column_titled(item.name));
    comments_.push_back(column_titled(item.name + " comment", item.name + " comments"));
  }
  // It is last so that a decimal comma without quotes pushes it past the header, which is refused.
  hand_in_ = column_titled("hand-in");
}

std::size_t MarksSheet::column_titled(const std::string& title, const std::string& other_title) {
  const std::vector<std::string> titles = sheet_.titles();
  std::vector<std::size_t> exact;
  std::vector<std::size_t> annotated;  // As in "Report (max. 5)".
  for (std::size_t i = 0; i < titles.size(); ++i) {
    const std::string own = folded(titles[i]);
    if (own == folded(title) || (!own.empty() && own == folded(other_title))) exact.push_back(i);
    const bool is_anothers = std::ranges::any_of(rubric_.items, [&](const RubricItem& item) {
      return own == folded(item.name) || own == folded(item.name + " comment");
    });
    if (!is_anothers && titles[i].ends_with(')') &&
        folded(titles[i].substr(0, titles[i].rfind('('))) == folded(title))
      annotated.push_back(i);
  }
  const std::vector<std::size_t>& found = exact.empty() ? annotated : exact;
  if (found.size() > 1) throw Error("{} has two columns for `{}`; keep one", file_.string(), title);
  return found.empty() ? sheet_.add_column(as_text(title)) : found.front();
}

std::vector<MarksRow> MarksSheet::rows() const {
  std::vector<MarksRow> all;
  for (const std::size_t index : sheet_.rows()) {
    MarksRow row{.index = index,
                 .place = sheet_.place_of(index),
                 .student = from_text(sheet_.cell(index, student_)),
                 .name = from_text(sheet_.cell(index, name_)),
                 .hand_in = lower_case(sheet_.cell(index, hand_in_))};
    if (row.student.empty()) row.student = row.name;
    for (std::size_t i = 0; i < rubric_.items.size(); ++i) {
      const std::string cell = sheet_.cell(index, points_[i]);
      row.marks.push_back({typed_number(cell),
                           replace_all(from_text(sheet_.cell(index, comments_[i])), "\r\n", "\n")});
      if (std::string fault = fault_of(row.marks.back(), cell, rubric_.items[i]); !fault.empty())
        row.faults.push_back(std::move(fault));
    }
    all.push_back(std::move(row));
  }
  return all;
}

void MarksSheet::add_row(const Person& person, const std::string& label) {
  const std::size_t row = sheet_.add_row();
  if (name_) sheet_.set(row, *name_, as_text(person.name));
  if (group_) sheet_.set(row, *group_, as_text(person.group));
  sheet_.set(row, student_, as_text(person.id));
  sheet_.set(row, hand_in_, label);
}

void MarksSheet::relabel(const MarksRow& row, const std::string& label) {
  if (row.hand_in != label) sheet_.set(row.index, hand_in_, label);
}

std::string MarksSheet::save() const {
  const std::string text = sheet_.text();
  if (text == as_read_) return digest(text);
  // It may be a link into a folder that the markers share, with rights for them all.
  const fs::path target = fs::weakly_canonical(file_);
  const fs::file_status status = fs::status(target);
  if (fs::exists(status) && !fs::is_empty(target) && read_file(target) != as_read_)
    throw Error("{} was saved while it was being read; run the same command again", file_.string());
  write_file(target, text);
  if (fs::exists(status)) fs::permissions(target, status.permissions());
  return digest(text);
}

}  // namespace cltutor
