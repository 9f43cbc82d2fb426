#include "classroom/grades/sheet.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/intake/names.hpp"

namespace cltutor {
namespace {

constexpr std::uintmax_t max_sheet_bytes = 32 << 20;
constexpr std::size_t max_rows_above_header = 20;

std::string unquoted(const std::string& cell) {
  std::string text = trim(replace_all(cell, "\u00A0", " "));
  if (text.size() < 2 || text.front() != '"' || text.back() != '"') return text;
  return trim(replace_all(text.substr(1, text.size() - 2), "\"\"", "\""));
}

}  // namespace

std::vector<Sheet::Row> Sheet::split_rows(std::string_view text, char separator) {
  std::vector<Row> rows;
  std::size_t line = 1;
  for (std::size_t at = 0; at < text.size();) {
    Row row{.cells = {""}, .end = "", .line = line};
    bool quoted = false;
    bool has_quotes = false;
    bool is_blank = true;
    for (; at < text.size() && row.end.empty(); ++at) {
      const char c = text[at];
      line += c == '\n' || (c == '\r' && text.substr(at, 2) != "\r\n") ? 1 : 0;
      if (!quoted && c == separator) {
        row.cells.emplace_back();
        is_blank = !(has_quotes = false);
      } else if (!quoted && (c == '\n' || c == '\r')) {
        row.end = text.substr(at, text.substr(at, 2) == "\r\n" ? 2 : 1);
        line += row.end.size() - 1;
        at += row.end.size() - 1;
      } else {
        // A quote in the middle of a plain cell is just a quote.
        if (c == '"' && (has_quotes |= is_blank)) quoted = !quoted;
        is_blank &= c == ' ';
        row.cells.back() += c;
      }
    }
    row.is_cut_off = quoted;
    rows.push_back(std::move(row));
  }
  return rows;
}

Sheet::Sheet(std::string_view text, std::string name, const IsHeader& is_header,
             std::string_view wanted)
    : name_(std::move(name)) {
  if (text.find('\0') != std::string_view::npos) {
    throw Error(
        "{} is not CSV in UTF-8; it may be a workbook, or UTF-16. Save it as \"CSV UTF-8\".",
        name_);
  }
  if (text.starts_with("\xEF\xBB\xBF")) mark_ = text.substr(0, 3);
  text.remove_prefix(mark_.size());

  std::size_t most_columns = 0;
  for (const char separator : {',', ';', '\t'}) {
    const std::vector<Row> rows = split_rows(text, separator);
    for (std::size_t row = 0; row < std::min(rows.size(), max_rows_above_header + 1); ++row) {
      std::vector<std::string> titles = rows[row].cells;
      for (std::string& title : titles) title = folded(title);
      std::string below;
      for (std::size_t next = row + 1; next < rows.size() && below.empty(); ++next)
        below = folded(rows[next].cells.front());
      if (!is_header(titles, below) || titles.size() <= most_columns) continue;
      std::tie(rows_, header_, separator_, most_columns) =
          std::tuple(rows, row, separator, titles.size());
      break;
    }
  }
  if (most_columns == 0) throw Error("{} has no header row with {}", name_, wanted);
  if (rows_.back().is_cut_off) {
    throw Error("{}: a quote is opened and never closed", place_of(rows_.size() - 1));
  }
  for (const std::size_t row : rows()) {
    for (std::size_t column = most_columns; column < rows_[row].cells.size(); ++column) {
      if (cell(row, column).empty()) continue;
      throw Error(
          "{}: the row has more cells than the header; put a cell with `{}` in it in quotes",
          place_of(row), separator_);
    }
  }
  decimal_mark_ = decimal_mark();
}

Sheet Sheet::read(const fs::path& file, const IsHeader& is_header, std::string_view wanted) {
  if (fs::is_regular_file(file) && fs::file_size(file) > max_sheet_bytes) {
    throw Error("{} is larger than the limit of 32 MiB for a sheet", file.string());
  }
  return {read_file(file), file, is_header, wanted};
}

std::vector<std::string> Sheet::titles() const {
  std::vector<std::string> titles = rows_[header_].cells;
  for (std::string& title : titles) title = unquoted(title);
  return titles;
}

std::optional<std::size_t> Sheet::column(std::initializer_list<std::string_view> wanted) const {
  const std::vector<std::string> all = titles();
  for (const std::string_view title : wanted) {
    const auto found =
        std::ranges::find(all, title, [](const std::string& each) { return folded(each); });
    if (found != all.end()) return found - all.begin();
  }
  return std::nullopt;
}

std::vector<std::size_t> Sheet::rows() const {
  std::vector<std::size_t> filled;
  for (std::size_t row = header_ + 1; row < rows_.size(); ++row) {
    const auto is_empty = [](const std::string& cell) { return unquoted(cell).empty(); };
    if (!std::ranges::all_of(rows_[row].cells, is_empty)) filled.push_back(row);
  }
  return filled;
}

std::string Sheet::cell(std::size_t row, std::optional<std::size_t> column) const {
  const std::vector<std::string>& cells = rows_.at(row).cells;
  return column && *column < cells.size() ? unquoted(cells[*column]) : "";
}

std::optional<double> Sheet::number(std::size_t row, std::optional<std::size_t> column) const {
  const std::string text = cell(row, column);
  const std::size_t mark = text.find_last_of(".,");
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (i == mark || !contains(". ,", text.substr(i, 1))) plain += i == mark ? '.' : text[i];
  }
  double value = 0;
  const char* const end = plain.data() + plain.size();
  const auto [stop, error] = std::from_chars(plain.data(), end, value);
  return error == std::errc() && stop == end && std::isfinite(value) ? std::optional(value)
                                                                     : std::nullopt;
}

std::string Sheet::place_of(std::size_t row) const {
  return fmt::format("{}:{}", name_, rows_.at(row).line);
}

char Sheet::decimal_mark() const {
  for (const std::size_t row : rows()) {
    for (std::size_t column = 0; column < rows_[row].cells.size(); ++column) {
      const std::string text = cell(row, column);
      const std::size_t mark = text.find_last_of(".,");
      // Three digits after it could be thousands.
      if (mark != std::string::npos && text.size() - mark <= 3 && number(row, column))
        return text[mark];
    }
  }
  return separator_ == ';' ? ',' : '.';
}

void Sheet::set(std::size_t row, std::size_t column, const std::string& text) {
  std::vector<std::string>& cells = rows_.at(row).cells;
  cells.resize(std::max(cells.size(), column + 1));
  const bool is_plain = text.find_first_of(std::string("\"\r\n") + separator_) == std::string::npos;
  cells[column] = is_plain ? text : '"' + replace_all(text, "\"", "\"\"") + '"';
}

void Sheet::set(std::size_t row, std::size_t column, double number) {
  set(row, column, replace_all(fmt::format("{:.2f}", number), ".", std::string(1, decimal_mark_)));
}

std::size_t Sheet::add_column(const std::string& title) {
  const std::size_t column = rows_[header_].cells.size();
  for (const std::size_t row : rows()) set(row, column, "");
  set(header_, column, title);
  return column;
}

std::size_t Sheet::add_row() {
  const std::string end = rows_[header_].end.empty() ? "\n" : rows_[header_].end;
  if (rows_.back().end.empty()) rows_.back().end = end;
  rows_.push_back({.cells = std::vector<std::string>(rows_[header_].cells.size()),
                   .end = end,
                   .line = rows_.back().line + 1});
  return rows_.size() - 1;
}

std::string Sheet::text() const {
  std::string text = mark_;
  for (const Row& row : rows_) text += join(row.cells, std::string(1, separator_)) + row.end;
  return text;
}

}  // namespace cltutor
