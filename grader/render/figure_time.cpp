#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "render/chart.hpp"
#include "render/figures.hpp"
#include "render/wording.hpp"

namespace cltutor {
namespace {

constexpr double time_right = figure_width - 70;

/// Every value as a dot on a row, with a bar at the median.
std::string dots(const std::vector<double>& values, double y, const auto& x_of) {
  std::string svg;
  for (const double value : values) {
    svg += fmt::format("<circle class='sample' cx='{:.1f}' cy='{:.1f}' r='4'/>\n", x_of(value), y);
  }
  const double middle = x_of(median(values));
  return svg + svg_line("median", middle, y - 9, middle, y + 9);
}

}  // namespace

std::string timeline_figure(const std::vector<Activity>& activities) {
  constexpr double left = 100;
  constexpr double row = 32;
  constexpr std::array labels{"to the device", "kernels", "to the host"};
  double whole = 0;
  for (const Activity& each : activities) whole += each.seconds;
  if (!(whole > 0) || !std::isfinite(whole)) return "";

  std::array<double, 3> sums{};
  std::string svg;
  double x = left;
  for (const Activity& each : activities) {
    const auto kind = static_cast<std::size_t>(each.kind);
    const double width = (time_right - left) * each.seconds / whole;
    const double y = row * static_cast<double>(kind) + 4;
    const std::string what =
        each.kind == Activity::Kind::kernel ? each.kernel : byte_size(each.bytes);
    const std::string label =
        what +
        (each.place.line == 0 ? "" : fmt::format(", {}:{}", each.place.file, each.place.line));
    svg += svg_box(activity_names.at(kind), x, y, std::max(0.6, width - 1), row - 8,
                   label + ", " + duration(each.seconds));
    for (const std::string& text : {label, what}) {
      if (6.2 * static_cast<double>(text.size()) > width - 6) continue;
      svg += "<g class='on'>" + svg_text(x + width / 2, y + 16, "middle", text) + "</g>";
      break;
    }
    sums.at(kind) += each.seconds;
    x += width;
  }
  for (std::size_t kind = 0; kind < sums.size(); ++kind) {
    const double y = row * static_cast<double>(kind);
    svg += svg_text(0, y + 20, "start", labels.at(kind)) +
           svg_text(figure_width, y + 20, "end", duration(sums.at(kind))) +
           svg_line("rule", 0, y + row, figure_width, y + row);
  }
  return svg_figure("timeline", 3 * row + 2, svg,
                    fmt::format("{} on a discrete card, modelled: {} in all. They are drawn in the "
                                "order of the calls, one after the other, even where two queues "
                                "could overlap them.",
                                counted(activities.size(), "command"), duration(whole)));
}

std::string shape_figure(const ShapeFigures& report) {
  constexpr double left = 230;
  constexpr double row = 30;
  const std::vector<TimedSeries> all = series_of(report);
  if (all.empty()) return "";
  const Scale times = scale_of(all);
  std::string svg;
  double y = row / 2;
  for (const TimedSeries& each : all) {
    svg += svg_text(0, y + 4, "start", each.label) + svg_line("rule", left, y, time_right, y) +
           dots(each.seconds, y,
                [&](double seconds) { return times.place(seconds, left, time_right); }) +
           svg_text(figure_width, y + 4, "end", duration(median(each.seconds)));
    y += row;
  }

  std::vector<double> figures;
  for (const Round& round : report.rounds) {
    const double figure = figure_of(report.shape.kind, round);
    if (std::isfinite(figure)) figures.push_back(figure);
  }
  if (figures.empty()) return "";
  const Interval band = expected_band(report.shape);
  std::vector<double> edges{band.low, band.high};
  std::erase_if(edges, [](double edge) { return std::isinf(edge); });
  std::vector<double> shown = figures;
  shown.insert(shown.end(), edges.begin(), edges.end());
  const Scale scale{std::ranges::min(shown) - 0.25, std::ranges::max(shown) + 0.25, false};
  const auto x_of = [&](double figure) { return scale.place(figure, left, time_right); };
  y += row / 2;
  svg += svg_text(0, y + 4, "start", "each round's figure") +
         svg_box("band", x_of(band.low), y - 14, x_of(band.high) - x_of(band.low), 28) +
         svg_line("rule", left, y, time_right, y) + dots(figures, y, x_of) +
         svg_text(figure_width, y + 4, "end", fmt::format("{:.2f}", report.verdict.estimate));
  for (const double edge : edges)
    svg += svg_text(x_of(edge), y + 28, "middle", fmt::format("{:g}", edge));
  return svg_figure("shape", y + 34, svg,
                    "Dots are measured samples, and bars their medians. Times lie on a logarithmic "
                    "axis. The green band is what a good answer shows.");
}

}  // namespace cltutor
