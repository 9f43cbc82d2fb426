#include "render/score.hpp"

#include <fmt/format.h>

#include <array>

#include "base/text.hpp"

namespace cltutor {
namespace {

/// The first row has the headings.
using ScoreTable = std::vector<std::array<std::string, 3>>;

std::string in_microseconds(double seconds) {
  return fmt::format("{:.1f} µs", seconds * 1e6);
}

ScoreTable cost_table(const ScoreReport& score) {
  constexpr std::array titles{"", "starting the launches", "copies and fills", "the bus"};
  ScoreTable table{{"part", "amount", "cost"}};
  for (const CostPart& part : score.cost.parts) {
    const bool is_kernel = part.kind == CostPart::Kind::kernel;
    const bool counts_launches = is_kernel || part.kind == CostPart::Kind::launches;
    table.push_back({is_kernel ? "kernel " + one_line(part.kernel)
                               : titles.at(static_cast<std::size_t>(part.kind)),
                     counts_launches
                         ? fmt::format("{:g} launch{}", part.count, part.count == 1 ? "" : "es")
                         : byte_size(part.count),
                     in_microseconds(part.seconds)});
  }
  table.push_back({"all", "", in_microseconds(score.cost.total.seconds)});
  return table;
}

ScoreTable prediction_table(const ScoreReport& score) {
  ScoreTable table{{"figure", "predicted", "counted"}};
  const auto add = [&](const char* title, double CostFigures::*figure, const auto& show) {
    table.push_back({title, score.predicted ? show(*score.predicted.*figure) : "-",
                     show(score.cost.total.*figure)});
  };
  const auto in_kib = [](double bytes) { return fmt::format("{:.0f} KiB", bytes / 1024); };
  add("launches", &CostFigures::launches, [](double count) { return fmt::format("{:g}", count); });
  add("over the bus", &CostFigures::bus_bytes, in_kib);
  add("asked of global memory", &CostFigures::global_bytes, in_kib);
  add("cost", &CostFigures::seconds, in_microseconds);
  return table;
}

std::vector<std::string> score_remarks(const Report& report, const ScoreReport& score) {
  std::vector<std::string> remarks{fmt::format(
      "Points begin below {} and are full at {}. A cost of {} earns {:.1f}% of them, by version {} "
      "of the model.",
      in_microseconds(score.scale.slow_seconds), in_microseconds(score.scale.fast_seconds),
      in_microseconds(score.scored_seconds), 100 * share_for(score.scored_seconds, score.scale),
      score.model_version)};
  if (score.scored_seconds > score.cost.total.seconds) {
    remarks.emplace_back(
        "The same launches cost more on a second input than the table shows, so the higher cost "
        "counts.");
  }
  if (!score.predicted) {
    remarks.push_back(
        fmt::format("Note: your prediction cannot be shown ({}). Put your four figures "
                    "into {}. They do not change the points for speed.",
                    one_line(score.prediction_problem), prediction_file));
  }
  if (score.measured_seconds) {
    remarks.push_back(fmt::format("Measured, and never scored: one call takes {} on {}.",
                                  duration(*score.measured_seconds), one_line(report.device.name)));
  }
  return remarks;
}

}  // namespace

std::string format_score(const Report& report, const Style& style) {
  if (!report.score) return "";
  std::string text = "Cost on the modelled GPU:\n";
  for (const ScoreTable& table : {cost_table(*report.score), prediction_table(*report.score)}) {
    for (const auto& row : table) {
      const std::string line = fmt::format("  {:<32} {:>12} {:>12}", row[0], row[1], row[2]);
      text += (&row == table.data() ? style.paint(Style::Tone::dim, line) : line) + '\n';
    }
    text += '\n';
  }
  for (const std::string& remark : score_remarks(report, *report.score))
    text += style.wrap(remark, 2);
  return text + '\n';
}

std::string html_score(const Report& report) {
  if (!report.score) return "";
  std::string html;
  for (const ScoreTable& table : {cost_table(*report.score), prediction_table(*report.score)}) {
    html += "<table>\n";
    for (const auto& row : table) {
      html += fmt::format("<tr><th>{1}</th><{0}>{2}</{0}><{0}>{3}</{0}></tr>\n",
                          &row == table.data() ? "th" : "td", escaped(row[0]), escaped(row[1]),
                          escaped(row[2]));
    }
    html += "</table>\n";
  }
  for (const std::string& remark : score_remarks(report, *report.score))
    html += "<p>" + escaped(remark) + "</p>\n";
  return html;
}

}  // namespace cltutor
