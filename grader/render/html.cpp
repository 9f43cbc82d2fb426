#include "render/html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"
#include "render/figures.hpp"
#include "render/page.hpp"
#include "render/score.hpp"
#include "render/wording.hpp"
#include "render/words.hpp"

namespace cltutor {
namespace {

constexpr std::size_t max_page_bytes = 2'000'000;
constexpr std::size_t max_listed_lines = 2000;
constexpr std::size_t max_requests_drawn = 3;

std::string titled(std::string_view title, const std::string& content) {
  return content.empty() ? "" : fmt::format("<h2>{}</h2>\n{}", title, content);
}

std::string title_of(const Report& report) {
  return report.exercise.empty() ? "Inspected program" : report.exercise;
}

std::string describe_access(const LineTraffic& line) {
  return fmt::format("{} {} of `{}`", name_in(space_names, line.space),
                     name_in(access_names, line.access), line.memory);
}

class Article {
 public:
  Article(const Report& report, const View& view, EmbeddedViewer viewer = {})
      : report_(report), view_(view), viewer_(std::move(viewer)) {}

  [[nodiscard]] std::string html() const {
    return fmt::format("<article>\n<h1>{}</h1>\n<p class='dim'>{}On {}</p>\n",
                       escaped(title_of(report_)),
                       report_.lesson.empty() ? "" : "Lesson " + escaped(report_.lesson) + ". ",
                       escaped(describe_setting(report_))) +
           verdict() + findings() + stages() + titled("Watch it happen", viewer()) +
           titled("Cost on the modelled GPU", html_score(report_)) +
           titled("Beside the budgets, modelled", gauges()) +
           titled("Where the result is wrong", cells()) +
           titled("Your result as a picture", picture()) +
           titled("Who touches which memory", requests()) + titled("Your code", listings()) +
           titled("Transfers and launches", timeline()) + titled("Timing", timing()) +
           "</article>\n";
  }

 private:
  [[nodiscard]] std::string anchor(const std::string& file, int line) const {
    return fmt::format("at-{}-{}", digest(report_.exercise + file).substr(0, 6), line);
  }

  [[nodiscard]] std::optional<std::string> line_at(const Place& at) const {
    if (!at.kernel_text.empty()) return at.kernel_text;
    const auto source = report_.sources.find(at.file);
    if (source == report_.sources.end() || at.line < 1) return std::nullopt;
    const std::vector<std::string> lines = lines_of(source->second);
    const auto index = static_cast<std::size_t>(at.line - 1);
    if (index >= std::min(lines.size(), max_listed_lines)) return std::nullopt;
    return excerpt(trim(lines[index]), 1);
  }

  [[nodiscard]] std::string link_to(const Place& at) const {
    if (at.line == 0) return "";
    const std::string name =
        escaped(fmt::format("{}:{}", at.file.empty() ? "source" : at.file, at.line));
    return report_.sources.contains(at.file) && line_at(at)
               ? fmt::format("<a href='#{}'>{}</a>", anchor(at.file, at.line), name)
               : name;
  }

  [[nodiscard]] std::string next_step() const {
    if (report_.verdict == Verdict::pass) {
      if (report_.score && report_.points < report_.max_points)
        return "It is right and safe. A lower cost earns more; the table below shows its parts.";
      return report_.findings.empty() ? "Nothing is left to mend. Go on to the next exercise."
                                      : "The notes below cost no points. Read them, and go on.";
    }
    if (report_.verdict == Verdict::incomplete) {
      return "Nothing failed, but not every stage ran. The table below says why.";
    }
    const Finding& first = report_.findings.front();
    const std::string place = link_to(first.place);
    return fmt::format(
        "Next, mend the first error below{}.{}", place.empty() ? "" : ", at " + place,
        report_.exercise.empty()
            ? ""
            : html_prose(fmt::format(" `{}` gives a hint.",
                                     view_.invocation.command("hint " + report_.exercise))));
  }

  [[nodiscard]] std::string verdict() const {
    constexpr std::array words{"Passed", "Not passed", "Incomplete"};
    const Verdict verdict = report_.verdict;
    const std::string points =
        verdict == Verdict::incomplete || !view_.shows_points
            ? ""
            : fmt::format(": {:g} of {:g} points", report_.points, report_.max_points);
    return fmt::format("<div class='card verdict {}'><strong>{}{}</strong>\n<p>{}</p></div>\n",
                       name_in(verdict_names, verdict), words.at(static_cast<std::size_t>(verdict)),
                       points, next_step());
  }

  [[nodiscard]] std::string explanation(Code code) const {
    const fs::path page = view_.explanations / fmt::format("{}.md", name_of(code));
    if (!fs::exists(page)) return "";
    return fmt::format(
        "<details class='explanation'><summary>What {} means, with an example and the "
        "fix</summary>\n{}</details>",
        name_of(code), html_from_markdown(view_.invocation.runnable(read_file(page))));
  }

  [[nodiscard]] std::string gauges() const {
    std::string html;
    for (const std::string& line : describe_gauges(report_))
      html += "<p>" + html_prose(line) + "</p>\n";
    return html;
  }

  [[nodiscard]] std::string viewer() const {
    if (viewer_.data.empty()) return "";
    return fmt::format(
        "<div id='viewer'><noscript>This part needs JavaScript.</noscript></div>\n"
        "<script id='footage' type='application/json'>{}</script>\n",
        viewer_.data);
  }

  [[nodiscard]] std::string link_to_viewer(const Finding& finding) const {
    const auto shown = std::ranges::find(viewer_.findings, &finding - report_.findings.data());
    if (shown == viewer_.findings.end()) return "";
    return fmt::format("<p><a href='#viewer' data-sight='{}'>Watch it happen</a></p>",
                       shown - viewer_.findings.begin());
  }

  [[nodiscard]] std::string findings() const {
    std::string html;
    std::set<Code> explained;
    for (const Finding& each : report_.findings) {
      const std::optional<std::string> line = line_at(each.place);
      html += fmt::format(
          "<div class='card {0}'><strong>{0}: {1}</strong> {2}\n{3}<p "
          "class='message'>{4}</p>{5}</div>\n",
          name_in(severity_names, each.severity), name_of(each.code), link_to(each.place),
          line ? "<pre>" + escaped(*line) + "</pre>" : "",
          html_prose(message_of(each, report_.exercise, view_)),
          link_to_viewer(each) +
              (explained.insert(each.code).second ? explanation(each.code) : ""));
    }
    return html;
  }

  [[nodiscard]] std::string stages() const {
    constexpr const char* row =
        "<tr><th>{}</th><td class='status {}'>{}</td><td class='dim'>{}</td></tr>\n";
    std::string html = "<table>\n";
    for (const StageReport& each : report_.stages) {
      const std::string status = name_in(status_names, each.status);
      html +=
          fmt::format(row, name_in(stage_names, each.stage), status, status, escaped(each.detail));
    }
    std::vector<StepReport> parts = report_.credits;
    if (report_.traffic && is_right_and_safe(report_.findings))
      parts.insert(parts.begin(), report_.traffic->steps.begin(), report_.traffic->steps.end());
    for (const StepReport& part : parts) {
      html += fmt::format(row, fmt::format("{:g} points", part.points),
                          part.reached ? "pass" : "skipped", part.reached ? "reached" : "not yet",
                          escaped(part.title));
    }
    return html + "</table>\n";
  }

  [[nodiscard]] std::string cells() const {
    const auto found = std::ranges::find_if(
        report_.findings, [](const Finding& each) { return !each.cells.rows.empty(); });
    return found == report_.findings.end() ? "" : cells_figure(found->cells);
  }

  [[nodiscard]] std::string picture() const {
    if (report_.picture.empty()) return "";
    return fmt::format("<img alt='The result' src='data:image/png;base64,{}'>\n",
                       escaped(report_.picture));
  }

  [[nodiscard]] std::vector<const LineTraffic*> traffic_lines() const {
    std::vector<const LineTraffic*> lines;
    if (!report_.traffic) return lines;
    for (const KernelReport& kernel : report_.traffic->kernels) {
      for (const LineTraffic& line : kernel.lines) lines.push_back(&line);
    }
    return lines;
  }

  /// How many times more the line costs than it would at best.
  [[nodiscard]] double waste_of(const LineTraffic& line) const {
    const auto sector_bytes = static_cast<double>(report_.traffic->profile.sector_bytes);
    const double waste = line.space == Space::local ? line.passes / line.ideal_passes
                                                    : line.sectors * sector_bytes / line.bytes_used;
    return waste >= 1 ? waste : 1;
  }

  [[nodiscard]] std::string requests() const {
    std::vector<const LineTraffic*> lines = traffic_lines();
    std::erase_if(lines, [](const LineTraffic* line) {
      return line->worst.lanes.empty() ||
             (line->space != Space::global && line->space != Space::local);
    });
    std::ranges::stable_sort(lines, std::greater(),
                             [&](const LineTraffic* line) { return waste_of(*line); });
    std::string html;
    std::set<Space> drawn;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const LineTraffic& line = *lines[i];
      // The worst of each space, and the few others that waste much.
      if (!drawn.insert(line.space).second && (i >= max_requests_drawn || waste_of(line) < 2))
        continue;
      const Place& at = line.place;
      html += fmt::format("<h3>{} {}, its worst request</h3>\n<pre>{}</pre>\n{}", link_to(at),
                          html_prose(describe_access(line)), escaped(line_at(at).value_or("")),
                          request_figure(line, report_.traffic->profile));
    }
    if (html.empty()) return html;
    return fmt::format(
        "<p>On a GPU, {} neighbouring work-items make each access together, as one "
        "request.</p>\n{}",
        report_.traffic->profile.lanes, html);
  }

  [[nodiscard]] std::string listing(const std::string& file, const std::string& text) const {
    constexpr const char* aside = "<tr class='aside {}'><th></th><td>{}</td></tr>\n";
    std::map<int, std::string> asides;
    std::map<int, std::string> tones;
    for (const Finding& each : report_.findings) {
      if (each.place.file != file) continue;
      const std::string tone = name_in(severity_names, each.severity);
      tones.emplace(each.place.line, tone);
      asides[each.place.line] +=
          fmt::format(aside, tone, fmt::format("{}: {}", tone, name_of(each.code)));
    }
    for (const LineTraffic* const line : traffic_lines()) {
      if (line->place.file != file) continue;
      asides[line->place.line] +=
          fmt::format(aside, "traffic",
                      html_prose(fmt::format("{}: {:.0f} requests; in each, {} (modelled)",
                                             describe_access(*line), line->requests,
                                             describe_cost(*line, report_.traffic->profile))));
    }
    std::string html =
        fmt::format("<details{}><summary>{}</summary><div class='wide'><table class='source'>\n",
                    asides.empty() ? "" : " open", escaped(file));
    int number = 0;
    for (const std::string& line : lines_of(excerpt(text, max_listed_lines))) {
      ++number;
      html +=
          fmt::format("<tr id='{}' class='{}'><th>{}</th><td>{}</td></tr>\n{}",
                      anchor(file, number), tones[number], number, escaped(line), asides[number]);
    }
    return html + "</table></div></details>\n";
  }

  [[nodiscard]] std::string listings() const {
    std::string html;
    for (const bool kernels : {true, false}) {
      for (const auto& [file, text] : report_.sources) {
        if (file.ends_with(".cl") == kernels) html += listing(file, text);
      }
    }
    return html;
  }

  [[nodiscard]] std::string timeline() const {
    if (!report_.traffic) return "";
    std::string html = timeline_figure(report_.traffic->activities);
    for (const KernelReport& kernel : report_.traffic->kernels) {
      html += fmt::format("<p><code>{}</code>: {}.</p>\n", escaped(kernel.name),
                          describe_launches(kernel));
    }
    return html;
  }

  [[nodiscard]] std::string timing() const {
    if (!report_.timing) return "";
    std::string html;
    for (const ShapeFigures& shape : report_.timing->shapes) {
      if (shape.shown_by_probes && shape.rounds.empty()) continue;
      html += fmt::format("<h3>Expected: {}</h3>\n<p>{}</p>\n{}", escaped(claim_of(shape.shape)),
                          escaped(describe_measurement(shape)), shape_figure(shape));
    }
    for (const std::string& remark : timing_remarks(report_))
      html += "<p>" + escaped(remark) + "</p>\n";
    return html;
  }

  const Report& report_;
  const View& view_;
  EmbeddedViewer viewer_;
};

}  // namespace

std::string html_article(const Report& report, const View& view) {
  return Article(report, view).html();
}

std::string to_html(const Report& report, const View& view) {
  return html_page(title_of(report), html_article(report, view), report_style);
}

std::string to_html(const Report& report, const View& view, const Evidence& evidence,
                    const std::function<Footage(const Sight&)>& footage_of) {
  constexpr std::size_t markup_bytes = 2000;
  const std::size_t taken = std::min(to_html(report, view).size() + markup_bytes, max_page_bytes);
  const EmbeddedViewer viewer =
      embed_viewer(report, evidence, view, footage_of, max_page_bytes - taken);
  return html_page(title_of(report), Article(report, view, viewer).html(),
                   std::string(report_style) + viewer.style, viewer.script);
}

}  // namespace cltutor
