#include "render/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "course/submission.hpp"
#include "render/score.hpp"
#include "render/wording.hpp"
#include "render/words.hpp"

namespace cltutor {
namespace {

using Tone = Style::Tone;

std::string quoted(int number, const std::string& line, const Style& style) {
  return fmt::format("{} {}\n", style.paint(Tone::dim, fmt::format("{:>5} |", number)),
                     one_line(excerpt(trim(line), 1)));
}

std::string quote_line(const Place& location, const Sources& sources, const Style& style) {
  if (!location.kernel_text.empty())
    return quoted(location.kernel_line, location.kernel_text, style);
  const auto source = sources.find(location.file);
  if (source == sources.end()) return "";
  const std::vector<std::string> lines = lines_of(source->second);
  if (location.line < 1 || location.line > std::ssize(lines)) return "";
  // A compiler puts a call that spans lines on the last of them.
  int first = location.line;
  while (first > 1 && location.line - first < 3 && trim(lines[first - 2]).ends_with(',')) --first;
  std::string text;
  for (int line = first; line <= location.line; ++line)
    text += quoted(line, lines[line - 1], style);
  return text;
}

/// What `finding` adds to one that was shown early. Nothing if it is another finding.
std::optional<Finding> news_in(const Finding& finding, const Finding& shown) {
  // The device's wrong answer is the simulator's over again.
  const bool says_the_same = finding.code == Code::wrong_result || finding.account == shown.account;
  if (finding.code != shown.code || !finding.place.is_line_of(shown.place) || !says_the_same)
    return std::nullopt;
  Finding news{.clues = finding.clues, .also = finding.also};
  std::erase_if(news.clues,
                [&](const Remark& each) { return std::ranges::count(shown.clues, each) != 0; });
  std::erase_if(news.also,
                [&](const Place& each) { return std::ranges::count(shown.also, each) != 0; });
  return news;
}

std::string format_stages(const Report& report, const Style& style) {
  constexpr std::array tones{Tone::good, Tone::bad, Tone::warning, Tone::warning};
  std::string text;
  for (const StageReport& stage : report.stages) {
    const std::string status = fmt::format("{:<12}", name_in(status_names, stage.status));
    text += fmt::format("  {:<8} {} {}\n", name_in(stage_names, stage.stage),
                        style.paint(tones.at(static_cast<std::size_t>(stage.status)), status),
                        style.paint(Tone::dim, printable(stage.detail)));
  }
  return text;
}

std::string format_verdict(const Report& report, const View& view) {
  const Style& style = view.style;
  const std::string points =
      report.exercise.empty() || !view.shows_points
          ? ""
          : fmt::format(", {:g} of {:g} points", report.points, report.max_points);
  if (report.verdict == Verdict::pass) return style.paint(Tone::good, "PASS") + points + ".\n";
  if (report.verdict == Verdict::incomplete) {
    return style.paint(Tone::warning, "INCOMPLETE") +
           ": nothing failed, but not every stage ran.\n";
  }
  return fmt::format(
      "{}{}. `{}` says more.\n", style.paint(Tone::bad, "FAIL"), points,
      view.invocation.command(fmt::format("explain {}", name_of(report.findings.front().code))));
}

std::string format_parts(const char* heading, const std::vector<StepReport>& parts,
                         const Style& style) {
  if (parts.empty()) return "";
  std::string text = heading;
  for (const StepReport& part : parts) {
    text += fmt::format(
        "  {} {:>3g} points  {}\n",
        part.reached ? style.paint(Tone::good, "reached") : style.paint(Tone::dim, "not yet"),
        part.points, one_line(part.title));
  }
  return text + '\n';
}

std::string format_steps(const Report& report, const Style& style) {
  const bool has_steps = report.traffic && is_right_and_safe(report.findings);
  return (has_steps ? format_parts("Steps, by modelled traffic:\n", report.traffic->steps, style)
                    : "") +
         format_parts("Partial credit:\n", report.credits, style);
}

std::string format_traffic(const TrafficReport& traffic, const Style& style) {
  std::string text;
  for (const KernelReport& kernel : traffic.kernels) {
    const bool has_namesake =
        std::ranges::count(traffic.kernels, kernel.name, &KernelReport::name) > 1;
    text +=
        fmt::format("{}{} (modelled, {}): {}\n", style.paint(Tone::bold, printable(kernel.name)),
                    has_namesake ? " at " + one_line(mention(kernel.place)) : "",
                    one_line(traffic.profile.name), describe_launches(kernel));
    constexpr const char* row = "  {:<16} {:<16} {:<12} {:>10}  {}";
    text += style.paint(Tone::dim,
                        fmt::format(row, "line", "access", "array", "requests", "per request"));
    text += '\n';
    for (const LineTraffic& line : kernel.lines) {
      const std::string file = line.place.file.empty() ? "source" : printable(line.place.file);
      text +=
          fmt::format(row, fmt::format("{}:{}", file, line.place.line),
                      name_in(space_names, line.space) + ' ' + name_in(access_names, line.access),
                      printable(line.memory), std::llround(line.requests),
                      describe_cost(line, traffic.profile));
      text += '\n';
    }
    text += '\n';
  }
  return text + fmt::format("Bus of a discrete card (modelled): {} up, {} down\n\n",
                            byte_size(traffic.uploaded_bytes), byte_size(traffic.downloaded_bytes));
}

std::string format_gauges(const Report& report, const Style& style) {
  std::string text;
  for (const std::string& line : describe_gauges(report)) text += style.wrap(one_line(line), 2);
  return text.empty() ? "" : "Modelled, beside the budgets:\n" + text + '\n';
}

}  // namespace

std::string format_finding(const Finding& finding, const Report& report, const View& view) {
  const Style& style = view.style;
  const Place& at = finding.place;
  const std::string label =
      fmt::format("{}[{}]", name_in(severity_names, finding.severity), name_of(finding.code));
  return style.paint(finding.is_error() ? Tone::bad : Tone::warning, label) +
         (at.line == 0
              ? ""
              : style.paint(Tone::bold, fmt::format(" {}:{}", printable(at.file), at.line))) +
         '\n' + quote_line(at, report.sources, style) +
         style.wrap(printable(message_of(finding, report.exercise, view)), 2) + '\n';
}

std::string format_report(const Report& report, const View& view, bool all_figures,
                          const std::optional<Finding>& shown) {
  const Style& style = view.style;
  std::string text = fmt::format(
      "{} on {}\n",
      report.exercise.empty() ? "Inspected" : style.paint(Tone::bold, one_line(report.exercise)),
      one_line(describe_setting(report)));
  text += format_stages(report, style) + '\n';
  std::string others;
  for (const Finding& finding : report.findings) {
    const std::optional<Finding> news = shown ? news_in(finding, *shown) : std::nullopt;
    if (!news) {
      others += format_finding(finding, report, view);
    } else if (const std::string more = message_of(*news); !more.empty()) {
      text += fmt::format("More on the {} above:\n{}\n", name_of(finding.code),
                          style.wrap(printable(more), 2));
    }
  }
  text += others;
  if (all_figures && report.traffic) text += format_traffic(*report.traffic, style);
  text += format_gauges(report, style);
  if (report.timing) text += format_timing(report, style);
  return text + format_steps(report, style) + format_score(report, style) +
         format_verdict(report, view);
}

std::string format_as_gcc(const Report& report, const View& view, const fs::path& folder) {
  std::string text;
  const auto add = [&](const Location& at, std::string_view label, const std::string& message) {
    const std::string file = at.file.empty() ? host_file : at.file;
    text += one_line(fmt::format("{}:{}:{}: {}: {}", (folder / file).lexically_normal().string(),
                                 std::max(at.line, 1), std::max(at.column, 1), label, message)) +
            '\n';
  };
  for (const Finding& finding : report.findings) {
    std::vector<std::string> lines = lines_of(message_of(finding, report.exercise, view));
    std::ranges::transform(lines, lines.begin(), trim);
    const Place& at = finding.place;
    // To an editor, a note is a part of the line before it.
    add({at.file, at.line, at.kernel_line == 0 ? at.column : 0},
        finding.is_error() ? "error" : "warning",
        fmt::format("{} [{}]", join(lines, " "), name_of(finding.code)));
    for (const Location& related : related_to(finding))
      add(related, "note", fmt::format("this line has a part in the {}", name_of(finding.code)));
  }
  return text;
}

}  // namespace cltutor
