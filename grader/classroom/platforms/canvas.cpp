// Canvas: the names in its zip, its gradebook, its upload of feedback, and its export of a group
// set.
#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/exports/feedback.hpp"
#include "classroom/intake/names.hpp"
#include "classroom/platforms/platform.hpp"

namespace cltutor::platforms {
namespace {

/// `NAME_[LATE_]USER_ATTACHMENT_FILE`, or `[LATE_]anon_ID_ATTACHMENT_FILE`.
std::optional<PlatformName> parse_canvas_name(const std::string& text) {
  const std::vector<std::string> parts = split(text, '_');
  const std::span<const std::string> all = parts;
  const auto finish = [&](PlatformName found, std::size_t id) -> std::optional<PlatformName> {
    found.id = parts[id];
    if (id + 2 == parts.size() && (parts.back() == "text.html" || parts.back() == "link.html")) {
      found.file = parts.back();
      return found;
    }
    if (id + 2 >= parts.size() || !is_digits(parts[id + 1]) || found.id.empty())
      return std::nullopt;
    found.upload = std::stoull(parts[id + 1]);
    found.file = join(all.subspan(id + 2), "_");
    return found;
  };

  const std::size_t anon = parts.front() == "LATE" ? 1 : 0;
  if (parts.size() > anon + 2 && parts[anon] == "anon" && parts[anon + 1] != "LATE") {
    return finish({.id = "", .issuer = "anonymous", .is_late = anon == 1}, anon + 1);
  }
  const auto late = std::find(parts.begin() + 1, parts.end(), "LATE");
  for (std::size_t id = 1; id < parts.size(); ++id) {
    if (!is_digits(parts[id])) continue;
    // A group may be called team_7. An id so short is followed by one long number, not by two.
    const auto is_long = [&](std::size_t at) {
      return at + 1 < parts.size() && is_digits(parts[at]) && parts[at].size() > 2;
    };
    if (parts[id].size() <= 2 && is_long(id + 1) && is_long(id + 2)) continue;
    const bool is_late = late == parts.begin() + static_cast<std::ptrdiff_t>(id) - 1;
    const std::string name = join(all.first(is_late ? id - 1 : id), "_");
    if (auto found = finish({.id = "", .name = name, .issuer = "canvas", .is_late = is_late}, id))
      return found;
  }
  return std::nullopt;
}

std::optional<std::size_t> points_possible_row(const Sheet& sheet) {
  const std::size_t column = sheet.column({"student"}).value_or(0);
  for (const std::size_t row : sheet.rows()) {
    if (folded(sheet.cell(row, column)) == "pointspossible") return row;
  }
  return std::nullopt;
}

std::optional<RosterLayout> canvas_layout(const Sheet& sheet) {
  if (sheet.column({"id"}) && sheet.column({"section"}) && sheet.column({"student", "lastname"})) {
    return RosterLayout{.issuer = "canvas", .id = sheet.column({"id"}), .rows_need_id = true};
  }
  if (const auto id = sheet.column({"canvasuserid"}))
    return RosterLayout{.issuer = "canvas", .id = id};
  return std::nullopt;
}

/// Canvas writes an assignment as "Title (id)".
std::string without_number(const std::string& title) {
  return title.ends_with(')') ? title.substr(0, title.rfind('(')) : title;
}

std::size_t canvas_column(const Sheet& sheet, const std::string& wanted,
                          const std::string& assignment) {
  const std::vector<std::string> titles = sheet.titles();
  const std::optional<std::size_t> points_row = points_possible_row(sheet);
  std::vector<std::size_t> open;
  std::vector<std::size_t> fitting;
  std::vector<std::string> names;
  const std::set<std::string> about_students{
      "student",    "lastname",      "firstname",   "id",     "sisuserid",
      "sisloginid", "integrationid", "rootaccount", "section"};
  for (std::size_t column = 0; column < titles.size(); ++column) {
    const std::string title = folded(titles[column]);
    if (about_students.contains(title)) continue;
    const bool is_computed = contains(title, "current") || contains(title, "unposted") ||
                             title.ends_with("finalscore") || title.ends_with("finalpoints") ||
                             title.ends_with("finalgrade");
    const bool has_number = without_number(titles[column]) != titles[column];
    if (title.empty() || (is_computed && !has_number) ||
        (points_row && contains(sheet.cell(*points_row, column), "read only")))
      continue;
    open.push_back(column);
    names.push_back('`' + titles[column] + '`');
    const std::string name = folded(wanted.empty() ? assignment : wanted);
    if (name == title || name == folded(without_number(titles[column])) ||
        titles[column].ends_with('(' + wanted + ')'))
      fitting.push_back(column);
  }
  if (fitting.size() == 1) return fitting.front();
  if (wanted.empty() && open.size() == 1) return open.front();
  if (open.empty())
    throw Error(
        "the gradebook has no assignment's column; make the assignment in Canvas, and export it "
        "again");
  throw Error("say which column to fill with --column. The gradebook has {}.", join(names, ", "));
}

Exported fill_canvas_gradebook(const fs::path& file, const std::string& wanted,
                               std::span<const Gradebook> books) {
  const auto is_header = [](const std::vector<std::string>& titles, const std::string& /*below*/) {
    return std::ranges::count(titles, "id") != 0 && std::ranges::count(titles, "section") != 0;
  };
  Sheet sheet = Sheet::read(file, is_header, "ID and Section, as Canvas's gradebook has");
  const std::size_t column =
      canvas_column(sheet, wanted, books.size() == 1 ? books.front().title : "");
  const std::optional<std::size_t> points_row = points_possible_row(sheet);
  const std::optional<double> possible = points_row ? sheet.number(*points_row, column) : 0;
  const double most = possible > 0 ? *possible : whole_weight(books);

  Exported exported{
      .remarks = {fmt::format("The grades are in the column `{}`.", sheet.titles()[column])}};
  const Roster roster = roster_of(sheet);
  const std::vector<Sum> sums = add_up(roster.people, books, exported);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (!sums[i].is_known || sums[i].is_open) continue;
    if (!possible && !sums[i].is_excused()) {
      exported.left_out.push_back(fmt::format("{} has no Points Possible to scale to, at {}.",
                                              roster.people[i].shown(),
                                              sheet.place_of(*points_row)));
      continue;
    }
    enter(sheet, roster.rows[i], column,
          sums[i].is_excused() ? std::nullopt : std::optional(sums[i].out_of(most)),
          roster.people[i], exported);
  }
  remark_on_rows(sums, {most}, whole_weight(books), exported);
  exported.text = sheet.text();
  return exported;
}

/// Canvas gives a file that comes back the name of the upload whose number it has. So the feedback
/// is a zip for a zip, and text for a source.
std::optional<Wrapping> wrap_for_canvas(const Student& student) {
  using Form = Wrapping::Form;
  std::optional<Wrapping> best;
  for (const std::string& upload : student.delivery.uploads) {
    const std::optional<PlatformName> name = parse_canvas_name(upload);
    if (!name || name->upload == 0) continue;
    const std::string extension = lower_case(fs::path(name->file).extension().string());
    const bool is_text =
        kind_of_file(name->file) < FileKind::archive || extension == ".txt" || extension == ".md";
    Wrapping wrapping{.name = upload.substr(0, upload.size() - name->file.size()) + "feedback",
                      .form = is_text ? Form::text : Form::zip};
    if (!is_text && extension != ".zip") {
      wrapping.remark = fmt::format(
          "Canvas will call the feedback of {} `{}`, but it is a zip. They must rename it.",
          student.person.shown(), name->file);
    }
    const auto rank = [](const Wrapping& each) {
      return std::pair(!each.remark.empty(), each.form);
    };
    if (!best || rank(wrapping) < rank(*best)) best = wrapping;
  }
  return best;
}

Exported canvas_feedback(const Gradebook& book, const Store& store) {
  Exported exported = feedback_zip(book, store, wrap_for_canvas, "Canvas");
  exported.remarks.emplace_back("On the assignment's page, choose Re-Upload Submissions.");
  return exported;
}

}  // namespace

Platform canvas() {
  return {.name = "canvas",
          .parse_name = parse_canvas_name,
          .marks_lateness = true,
          .has_lasting_ids = true,
          .files_group_under_member = true,
          .layout_of = canvas_layout,
          .fill_sheet = fill_canvas_gradebook,
          .pack_feedback = canvas_feedback};
}

}  // namespace cltutor::platforms
