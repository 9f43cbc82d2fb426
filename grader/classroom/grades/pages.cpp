#include "classroom/grades/pages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "base/invocation.hpp"
#include "base/statistics.hpp"
#include "base/text.hpp"
#include "classroom/intake/names.hpp"
#include "render/chart.hpp"
#include "render/html.hpp"
#include "render/page.hpp"

namespace cltutor {
namespace {

std::string as_url(const std::string& name) {
  std::string url;
  for (const unsigned char c : name) {
    url += std::isalnum(c) != 0 || c == '-' || c == '/' ? std::string(1, static_cast<char>(c))
                                                        : fmt::format("%{:02X}", c);
  }
  return url;
}

std::string distribution(const Gradebook& book) {
  constexpr std::size_t bins = 11;  // The last is for full marks.
  constexpr double height = 120;
  std::vector<double> totals;
  std::array<std::size_t, bins> counts{};
  for (const Student& student : book.students) {
    const std::optional<double> total = book.total(student);
    if (!total || book.max_points() == 0) continue;
    totals.push_back(*total);
    ++counts.at(
        static_cast<std::size_t>(std::clamp(10 * *total / book.max_points() + 1e-9, 0.0, 10.0)));
  }
  if (totals.empty()) return "<p>No grade is final yet.</p>\n";
  const double step = figure_width / bins;
  const Scale scale{0, static_cast<double>(std::ranges::max(counts)), false};
  std::string svg = svg_line("rule", 0, height + 20, figure_width, height + 20);
  for (std::size_t bin = 0; bin < bins; ++bin) {
    const double bar = scale.place(static_cast<double>(counts.at(bin)), 0, height);
    const double x = step * static_cast<double>(bin);
    svg += svg_box("used", x + 6, height + 20 - bar, step - 12, bar) +
           svg_text(x + step / 2, height + 14 - bar, "middle", std::to_string(counts.at(bin))) +
           svg_text(x + step / 2, height + 37, "middle",
                    bin == 10 ? "100%" : fmt::format("from {}%", 10 * bin));
  }
  return svg_figure(
      "scores", height + 44, svg,
      fmt::format("{}; the median is {:g} of {:g} points.", counted(totals.size(), "final total"),
                  median(totals), book.max_points()));
}

std::string commonest_findings(const Gradebook& book, std::size_t column) {
  struct Count {
    std::size_t first = 0;
    std::size_t any = 0;
  };
  std::map<std::string, Count> counts;
  std::map<Grade::State, std::size_t> states;
  for (const Student& student : book.students) {
    const Grade& grade = student.grades.at(column);
    ++states[grade.state];
    for (const std::string& code : grade.errors) ++counts[code].any;
    if (!grade.errors.empty()) ++counts[grade.errors.front()].first;
  }
  std::vector<std::string> parts;
  parts.reserve(states.size());
  for (const auto& [state, count] : states)
    parts.push_back(fmt::format("{} {}", count, name_in(grade_state_names, state)));
  std::string html = fmt::format("<h3>{} <small>{}</small></h3>\n",
                                 escaped(book.columns[column].exercise), join(parts, ", "));
  if (counts.empty()) return html;

  std::vector<std::pair<std::string, Count>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) {
    return std::pair(each.second.first, each.second.any);
  });
  html +=
      "<div class='wide'><table class='ruled'><tr><th>Finding</th><th>As the cause</th><th>At "
      "all</th><th></th></tr>\n";
  for (const auto& [code, count] : ranked) {
    html += fmt::format(
        "<tr><td><code>{}</code></td><td>{}</td><td>{}</td><td><meter value='{}' "
        "max='{}'></meter></td></tr>\n",
        escaped(code), count.first, count.any, count.first, book.students.size());
  }
  return html + "</table></div>\n";
}

std::string listing(const char* title, const std::vector<std::string>& lines) {
  if (lines.empty()) return "";
  std::string html = fmt::format("<h2>{}</h2>\n<ul>\n", title);
  for (const std::string& line : lines) html += fmt::format("<li>{}</li>\n", html_prose(line));
  return html + "</ul>\n";
}

std::string links_to_documents(const Delivery& delivery) {
  std::vector<std::string> lines;
  for (const std::string& path : delivery.documents) {
    // Without "documents/HAND_IN/".
    const std::string name = path.substr(path.find('/', path.find('/') + 1) + 1);
    lines.push_back(fmt::format("<a href='{}'>{}</a>", as_url(path), escaped(name)));
  }
  for (const std::string& line : delivery.not_kept) lines.push_back(html_prose(line));
  return join(lines, "<br>");
}

std::string table_of_history(const Student& student) {
  if (student.history.empty()) return "";
  std::string html = "<h2>History</h2>\n<table class='ruled'>\n";
  for (const HistoryEntry& entry : student.history) {
    html += fmt::format("<tr><td>{}</td><td>{}</td><td class='message dim'>{}</td></tr>\n",
                        escaped(entry.time), escaped(entry.change), escaped(explain_entry(entry)));
  }
  return html + "</table>\n";
}

std::string table_of_students(const Gradebook& book) {
  const bool has_documents = std::ranges::any_of(book.students, [](const Student& student) {
    return !student.delivery.documents.empty() || !student.delivery.not_kept.empty();
  });
  std::string html = "<div class='wide'><table class='ruled'>\n<tr><th>Student</th><th>Name</th>";
  for (const Column& column : book.columns)
    html += fmt::format("<th>{}</th>", escaped(column.exercise));
  html += fmt::format("<th>Total</th><th>Status</th>{}</tr>\n",
                      has_documents ? "<th>Documents</th>" : "");
  for (const Student& student : book.students) {
    html += fmt::format("<tr><td><a href='feedback/{}.html'>{}</a></td><td dir='auto'>{}</td>",
                        as_url(safe_file_name(student.person.id)), escaped(student.person.id),
                        escaped(student.person.name));
    for (const Grade& grade : student.grades)
      html += fmt::format("<td>{}</td>", shown_points(grade));
    html += fmt::format("<td>{}</td><td>{}</td>", shown_total(book, student), student.status());
    if (has_documents) html += fmt::format("<td>{}</td>", links_to_documents(student.delivery));
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

}  // namespace

std::string explain_grade(const Grade& grade) {
  std::vector<std::string> parts;
  if (grade.is_excused) parts.push_back("Excused: " + grade.reason);
  if (grade.is_overridden) parts.push_back("Set by the instructor: " + grade.reason);
  if (!grade.is_final()) parts.emplace_back("This has no final grade yet.");
  if (!grade.is_final() && !grade.doubt.empty()) parts.push_back(grade.doubt);
  if (!grade.cause.empty()) parts.push_back(grade.cause);
  parts.insert(parts.end(), grade.remarks.begin(), grade.remarks.end());
  if (!grade.comment.empty()) parts.push_back("Comment: " + grade.comment);
  return join(parts, "\n");
}

std::string explain_entry(const HistoryEntry& entry) {
  std::vector<std::string> lines = entry.reasons;
  if (!entry.note.empty()) lines.push_back("The instructor: " + entry.note);
  return join(lines, "\n");
}

std::string class_page(const Gradebook& book) {
  std::string html =
      fmt::format("<h1>{}</h1>\n<p class='dim'>{}, from {}.</p>\n", escaped(book.title),
                  counted(book.students.size(), "student"), escaped(book.platform));
  html += "<h2>Scores</h2>\n" + distribution(book) + "<h2>What to teach again</h2>\n" +
          "<p class='dim'>A student's first error is the cause of the others. "
          "<code>" +
          escaped(own_invocation().command("explain")) +
          "</code>, with a finding's code, has an example to show.</p>\n";
  for (std::size_t column = 0; column < book.columns.size(); ++column) {
    if (!book.columns[column].is_rubric) html += commonest_findings(book, column);
  }
  html += listing("For your attention", book.attention()) +
          listing("Changed since the run before", book.changes);
  html += "<h2>Students</h2>\n" + table_of_students(book);
  html += fmt::format(
      "<p class='dim'>cltutor {}, on {}. Sandbox: {}. Timing {}. The seed is in class.json.</p>\n",
      escaped(book.kit), escaped(join(book.devices, " and ")),
      escaped(join(book.sandboxes, " and ")), book.timing ? "counts" : "does not count");
  return html_page(book.title, html, report_style);
}

std::string feedback_page(const Gradebook& book, const Student& student,
                          const std::string& articles) {
  const std::optional<double> total = book.total(student);
  std::string html = fmt::format("<article>\n<h1>{}</h1>\n<p class='dim' dir='auto'>{}</p>\n",
                                 escaped(book.title), escaped(student.person.shown()));
  html += fmt::format("<div class='card verdict {}'><strong>{}</strong><p>{}</p></div>\n",
                      total && *total >= book.max_points() ? "pass" : "note",
                      total ? fmt::format("{:g} of {:g} points", *total, book.max_points())
                      : student.is_excused() ? "Excused"
                                             : "No final grade yet",
                      escaped(join(student.remarks, " ")));
  html += "<table class='ruled'>\n";
  for (std::size_t i = 0; i < book.columns.size(); ++i) {
    const Grade& grade = student.grades.at(i);
    html += fmt::format(
        "<tr><th>{}</th><td>{}&nbsp;of&nbsp;{:g}</td><td>{}</td><td class='message "
        "dim'>{}</td></tr>\n",
        escaped(grade.exercise), shown_points(grade), book.columns[i].points,
        name_in(grade_state_names, grade.state),
        html_prose(trim(book.columns[i].about + '\n' + explain_grade(grade))));
  }
  return html_page(book.title,
                   html + "</table>\n" + table_of_history(student) + "</article>\n" + articles,
                   report_style);
}

}  // namespace cltutor
