// Moodle: the names in its zip, and its offline worksheet.
#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/exports/moodle_feedback.hpp"
#include "classroom/intake/names.hpp"
#include "classroom/platforms/platform.hpp"

namespace cltutor::platforms {
namespace {

/// `NAME_PARTICIPANT_assignsubmission_PLUGIN[_[FILE]]`.
std::optional<PlatformName> parse_moodle_name(const std::string& text) {
  constexpr std::string_view mark = "_assignsubmission_";
  const std::size_t at = text.find(mark);
  if (at == std::string::npos || at == 0) return std::nullopt;
  PlatformName found{.id = text.substr(0, at), .name = text.substr(0, at), .issuer = "moodle"};
  const std::size_t number = found.name.rfind('_');
  if (number != std::string::npos && is_digits(found.name.substr(number + 1))) {
    found.id = found.name.substr(number + 1);
    found.name.resize(number);
  }
  const std::size_t file = text.find('_', at + mark.size());
  if (file != std::string::npos) found.file = text.substr(file + 1);
  return found;
}

/// The columns of Moodle's offline worksheet. Their titles are in the user's language, so outside
/// English they are known by their order and their content.
struct Worksheet {
  using Column = std::optional<std::size_t>;
  std::size_t participant = 0;
  Column name{};
  Column mail{};
  Column status{};
  Column due{};  ///< Only where somebody has an override.
  Column group{};
  Column grade{};
  Column maximum{};
  Column submitted{};
};

using Position = Worksheet::Column;

/// "teilnehmerin" of "teilnehmerin123". Empty unless that is a word and then a number.
std::string word_before_number(const std::string& text) {
  const std::size_t number = text.find_first_of("0123456789");
  const bool fits = number != std::string::npos && number >= 4 &&
                    text.find_first_not_of("0123456789", number) == std::string::npos;
  return fits ? text.substr(0, number) : "";
}

class ColumnFinder {
 public:
  explicit ColumnFinder(const Sheet& sheet) : sheet_(sheet), count_(sheet.titles().size()) {
    // A note or a sum may stand below the participants.
    std::map<std::string, std::vector<std::size_t>> rows_with;
    const std::vector<std::size_t> all = sheet.rows();
    for (const std::size_t row : all)
      rows_with[word_before_number(folded(sheet.cell(row, 0)))].push_back(row);
    for (const auto& [word, rows] : rows_with) {
      if (2 * rows.size() >= all.size()) std::tie(word_, rows_) = std::tie(word, rows);
    }
  }

  /// The word that most cells of the first column have before their numbers.
  [[nodiscard]] const std::string& participant_word() const { return word_; }

  /// The last column with one number in all its filled cells, after one of numbers and blanks.
  [[nodiscard]] Position maximum() const {
    for (std::size_t column = count_; column-- > 2;) {
      std::set<std::optional<double>> values;
      for (const std::size_t row : rows_) {
        if (!sheet_.cell(row, column).empty()) values.insert(sheet_.number(row, column));
      }
      const bool follows_grades = std::ranges::all_of(rows_, [&](std::size_t row) {
        return sheet_.cell(row, column - 1).empty() || sheet_.number(row, column - 1);
      });
      if (values.size() == 1 && *values.begin() > 0 && follows_grades) return column;
    }
    return std::nullopt;
  }

  [[nodiscard]] Position mail() const {
    for (std::size_t column = 1; column < count_ && !rows_.empty(); ++column) {
      const auto is_mail = [&](std::size_t row) { return contains(sheet_.cell(row, column), "@"); };
      if (std::ranges::all_of(rows_, is_mail)) return column;
    }
    return std::nullopt;
  }

  /// The columns from `first` to before `end` that hold dates and dashes.
  [[nodiscard]] std::vector<std::size_t> dated(std::size_t first, Position end) const {
    std::vector<std::size_t> columns;
    for (std::size_t column = first; column < end.value_or(count_); ++column) {
      const auto is_date = [&](std::size_t row) {
        const std::string text = sheet_.cell(row, column);
        return text == "-" || mentions_moment(text);
      };
      if (std::ranges::any_of(rows_, is_date)) columns.push_back(column);
    }
    return columns;
  }

 private:
  const Sheet& sheet_;
  std::string word_;
  std::vector<std::size_t> rows_;
  std::size_t count_;
};

Worksheet by_order(const Sheet& sheet, const ColumnFinder& finder) {
  Worksheet found{.name = 1, .mail = finder.mail(), .maximum = finder.maximum()};
  if (found.maximum) found.grade = *found.maximum - 1;
  found.status = sheet.column({"status", "statut", "estado", "estatus", "stato", "estat", "stav",
                               "tila", "durum", "статус"});
  if (const std::size_t next = found.mail.value_or(1) + 1; !found.status && next < found.grade)
    found.status = next;
  if (found.status == found.name) found.name.reset();  // In blind marking.
  if (found.status && found.grade) {
    // An override brings three dates: the opening, the due date and the cut-off.
    const std::vector<std::size_t> dates = finder.dated(*found.status + 1, found.grade);
    const bool has_dates = !dates.empty() && *found.status + 3 < *found.grade;
    if (has_dates) found.due = *found.status + 2;
    if (const std::size_t next = *found.status + (has_dates ? 4 : 1); next < *found.grade)
      found.group = next;
  }
  // When it was handed in stands before when it was graded.
  const std::size_t last_known = std::max(found.maximum.value_or(0), found.status.value_or(0));
  const std::vector<std::size_t> times = finder.dated(last_known + 1, std::nullopt);
  if (times.size() > 1) found.submitted = times.front();
  return found;
}

/// Whether a row of titles stands over a participant, as in "Teilnehmer/in123".
bool heads_participants(const std::vector<std::string>& titles, const std::string& below) {
  return titles.size() > 2 && !titles[0].empty() && !titles[1].empty() && !titles[2].empty() &&
         !word_before_number(below).empty() && word_before_number(titles[0]).empty();
}

/// Nothing if the sheet is no worksheet, unless `is_certain`.
std::optional<Worksheet> worksheet_in(const Sheet& sheet, bool is_certain) {
  if (const Position participant = sheet.column({"identifier"})) {
    return Worksheet{.participant = *participant,
                     .status = sheet.column({"status"}),
                     .due = sheet.column({"duedate"}),
                     .grade = sheet.column({"grade"}),
                     .maximum = sheet.column({"maximumgrade"})};
  }
  const ColumnFinder finder(sheet);
  const std::string& word = finder.participant_word();
  if (word.empty() && !is_certain) return std::nullopt;
  const Worksheet found = by_order(sheet, finder);
  // A list of one's own may have ids such as student123, but no grade's maximum and time.
  const bool is_known_word =
      word.starts_with("partici") || word.starts_with("parteci") || word.starts_with("teilnehm");
  const bool has_layout = found.maximum && !finder.dated(*found.maximum + 1, std::nullopt).empty();
  return is_certain || is_known_word || has_layout ? std::optional(found) : std::nullopt;
}

/// What a cell of the column Status says. Its parts are joined by dashes.
RowStatus status_in(const std::string& cell) {
  const std::vector<std::string> parts = split(replace_all(cell, " - ", "\n"), '\n');
  const std::string state = trim(parts.front());
  const bool has_extension = parts.size() > 1 && mentions_moment(trim(parts.back()));
  // Moodle's translations keep the brackets of "Draft (not submitted)", and no other state has any.
  // It shows when an attempt was reopened, in the place of when it was handed in.
  return {.is_draft = state.ends_with(')') || state.ends_with("）"),
          .hides_time = folded(state) == "reopened" || folded(state) == "erneutgeoffnet",
          .extended_until = has_extension ? trim(parts.back()) : ""};
}

/// The due date that most rows have is the class's, and the settings give that.
std::string usual_due(const Sheet& sheet, std::span<const std::size_t> rows, Position column) {
  std::map<std::string, std::size_t> counts{{"", 0}};
  for (const std::size_t row : rows) ++counts[sheet.cell(row, column)];
  const auto rank = [&](const auto& each) {
    const std::optional<Moment> due =
        rows.empty() ? std::nullopt : moment_at(sheet, rows.front(), each.first);
    return std::pair(each.second, due ? -due->clock : 0);
  };
  return std::ranges::max_element(counts, {}, rank)->first;
}

RosterLayout layout_of(const Worksheet& columns) {
  const auto statuses = [columns](const Sheet& sheet, std::span<const std::size_t> rows,
                                  bool wants_times) {
    const std::string usual = wants_times ? usual_due(sheet, rows, columns.due) : "";
    std::vector<RowStatus> all;
    for (const std::size_t row : rows) {
      RowStatus& status = all.emplace_back(status_in(sheet.cell(row, columns.status)));
      if (status.extended_until.empty() && sheet.cell(row, columns.due) != usual)
        status.extended_until = sheet.cell(row, columns.due);
    }
    return all;
  };
  return {.issuer = "moodle",
          .id = columns.participant,
          .id_is_last_number = true,
          .name = columns.name,
          .mail = columns.mail,
          .group = columns.group,
          .submitted = columns.submitted,
          .statuses = statuses};
}

std::optional<RosterLayout> moodle_layout(const Sheet& sheet) {
  const std::optional<Worksheet> columns = worksheet_in(sheet, false);
  return columns ? std::optional(layout_of(*columns)) : std::nullopt;
}

Exported fill_moodle_worksheet(const fs::path& file, const std::string& wanted,
                               const std::optional<std::string>& comments,
                               std::span<const Gradebook> books) {
  const std::string title = wanted.empty() ? "grade" : folded(wanted);
  const auto is_header = [&](const std::vector<std::string>& titles, const std::string& below) {
    return (titles.size() > 1 && std::ranges::count(titles, title) != 0) ||
           (wanted.empty() && heads_participants(titles, below));
  };
  Sheet sheet = Sheet::read(file, is_header, wanted.empty() ? "Grade" : wanted);
  if (sheet.column({"scale"}))
    throw Error("this assignment is graded on a scale; in Moodle, set its grade type to points");
  const Worksheet moodle = worksheet_in(sheet, true).value();
  const Roster roster = roster_of(sheet, layout_of(moodle));
  const std::optional<std::size_t> titled = sheet.column({title});
  if (!titled && !moodle.grade) {
    throw Error("{} has no column with the maximum grade; name the grade's with --column",
                file.string());
  }
  const std::size_t column = titled ? *titled : *moodle.grade;
  // In any language, the maximum stands to the right of the grade.
  const std::optional<std::size_t> maximum =
      sheet.column({"identifier"}) ? moodle.maximum : column + 1;

  Exported exported{
      .remarks = {fmt::format("The grades are in the column `{}`.", sheet.titles()[column])}};
  const std::vector<Sum> sums = add_up(roster.people, books, exported);
  std::set<double> maxima;
  std::vector<std::size_t> graded;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (!sums[i].is_known || sums[i].is_open) continue;
    if (sums[i].is_excused()) {
      exported.remarks.push_back(
          fmt::format("{} is excused, which a worksheet cannot say. Exclude the grade in Moodle.",
                      roster.people[i].shown()));
      continue;
    }
    const std::size_t row = roster.rows[i];
    const double most = sheet.number(row, maximum).value_or(0);
    const bool is_draft = status_in(sheet.cell(row, moodle.status)).is_draft;
    if (most <= 0 || (is_draft && sums[i].may_be_draft)) {
      exported.left_out.push_back(
          fmt::format("{}, at {}, {}.", roster.people[i].shown(), sheet.place_of(row),
                      most <= 0 ? "has no Maximum Grade to scale to"
                                : "has only a draft. Grade with this worksheet as the roster"));
      continue;
    }
    maxima.insert(most);
    graded.push_back(i);
    enter(sheet, row, column, sums[i].out_of(most), roster.people[i], exported);
  }
  remark_on_rows(sums, maxima, whole_weight(books), exported);
  if (comments) enter_comments(sheet, *comments, roster, graded, books, exported);
  exported.text = sheet.text();
  return exported;
}

}  // namespace

Platform moodle() {
  return {
      .name = "moodle",
      .parse_name = parse_moodle_name,
      .has_telling_names = true,
      .is_header = heads_participants,
      .layout_of = moodle_layout,
      .fill_sheet =
          [](const fs::path& file, const std::string& column, std::span<const Gradebook> books) {
            return fill_moodle_worksheet(file, column, std::nullopt, books);
          },
      .fill_sheet_and_comments =
          [](const fs::path& file, const std::string& column, const std::string& comments,
             std::span<const Gradebook> books) {
            return fill_moodle_worksheet(file, column, comments, books);
          },
      .pack_feedback = moodle_feedback};
}

}  // namespace cltutor::platforms
