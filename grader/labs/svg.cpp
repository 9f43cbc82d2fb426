#include "labs/svg.hpp"

#include <fmt/format.h>

#include <cmath>
#include <tuple>

#include "base/text.hpp"
#include "render/page.hpp"

namespace cltutor::labs {
namespace {

/// Of one panel, whose text has a size of 12.
struct Frame {
  double width;
  double height;
  double right = width - 26;
  double bottom = height - 48;
};
constexpr double left = 104;
constexpr double top = 12;
constexpr double inset = 8;  ///< Keeps marks off the frame.

/// Outlines around the pen's place. They tell series apart where colours do not.
constexpr std::array marks{
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m-3-3h6v6h-6z", "m0-4l4 7h-8z",
    "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",           "m0 4l4-7h-8z",  "m-3.5-3.5l7 7m0-7l-7 7"};

double x_of(const Comparison& comparison, const Frame& frame, double value) {
  return comparison.x.place(value, left + inset, frame.right - inset);
}

double y_of(const Comparison& comparison, const Frame& frame, double value) {
  return comparison.y.place(value, frame.bottom - inset, top + inset);
}

/// Powers of ten, with 2 and 5 between them if the axis is short.
std::vector<double> round_values(const Scale& scale) {
  const bool is_short = scale.high / scale.low < 300;
  std::vector<double> values;
  for (int power = static_cast<int>(std::floor(std::log10(scale.low)));
       std::pow(10, power) <= scale.high; ++power) {
    for (const double digit : {1, 2, 5}) {
      const double value = digit * std::pow(10, power);
      if ((digit == 1 || is_short) && value >= scale.low && value <= scale.high) {
        values.push_back(value);
      }
    }
  }
  return values;
}

std::string axes(const Comparison& comparison, const Frame& frame, const Chart& chart) {
  const auto [width, height, right, bottom] = frame;
  constexpr double line_height = 13;
  double last_row = height;
  std::string svg;
  for (const double value : round_values(comparison.y)) {
    const double y = y_of(comparison, frame, value);
    if (last_row - y < line_height) continue;
    last_row = y;
    svg += svg_line("grid", left, y, right, y);
    svg += svg_text(left - 6, y + 4, "end", quantity(value, chart.y.unit));
  }
  constexpr double label_room = 48;
  double last_label = 0;
  for (const double value : columns_of(chart)) {
    const double x = x_of(comparison, frame, value);
    if (x - last_label < label_room) continue;
    last_label = x;
    svg += svg_line("grid", x, top, x, bottom);
    svg += svg_text(x, bottom + 17, "middle", quantity(value, chart.x.unit));
  }
  svg +=
      svg_line("frame", left, top, left, bottom) + svg_line("frame", left, bottom, right, bottom);
  svg += svg_text((left + right) / 2, height - 10, "middle", chart.x.label);
  return svg + fmt::format("<g transform='rotate(-90)'>{}</g>\n",
                           svg_text(-(top + bottom) / 2, 12, "middle", chart.y.label));
}

std::size_t look_of(const Comparison& comparison, const Series& series) {
  return comparison.index_of(series) % marks.size();
}

std::string line(const Series& series, std::string_view points) {
  return fmt::format("<polyline{} points='{}'/>",
                     series.origin == Origin::modelled ? " stroke-dasharray='6 4'" : "", points);
}

std::string curve(const Comparison& comparison, const Frame& frame, const Chart& chart,
                  const Series& series) {
  const std::size_t look = look_of(comparison, series);
  std::string corners;
  std::string marked;
  for (const Point& point : series.points) {
    const double x = x_of(comparison, frame, point.x);
    const double y = y_of(comparison, frame, point.median());
    corners += fmt::format("{:.1f},{:.1f} ", x, y);
    if (series.origin == Origin::modelled) continue;
    marked += fmt::format(
        "<path d='M{0:.1f} {1:.1f}V{2:.1f}M{0:.1f} {3:.1f}{4}'><title>{5}</title></path>\n", x,
        y_of(comparison, frame, quantile(point.samples, 0.25)),
        y_of(comparison, frame, quantile(point.samples, 0.75)), y, marks.at(look),
        escaped(fmt::format("{} at {}: {}", label_of(series), quantity(point.x, chart.x.unit),
                            figure_at(series, point.x, chart.y.unit))));
  }
  return fmt::format("<g class='series s{}'>{}\n{}</g>\n", look, line(series, trim(corners)),
                     marked);
}

std::string plot(const Comparison& comparison, const Frame& frame, const Panel& panel) {
  std::string svg = axes(comparison, frame, panel.chart);
  for (const Series& series : panel.chart.series)
    svg += curve(comparison, frame, panel.chart, series);
  return svg_picture("plot", frame.width, frame.height, svg,
                     panel.chart.title + ". " + panel.caption);
}

}  // namespace

const std::string_view plot_style = R"css(
.plot text { fill: var(--dim); font-size: 12px; }
.grid { stroke: var(--grid); }
.frame { stroke: var(--dim); fill: none; }
.series { stroke: currentColor; stroke-width: 1.5; fill: currentColor; }
polyline { fill: none; }
.s0 { color: var(--s0); } .s1 { color: var(--s1); } .s2 { color: var(--s2); }
.s3 { color: var(--s3); } .s4 { color: var(--s4); } .s5 { color: var(--s5); }
)css";

std::string svg_file(const Comparison& comparison) {
  // Two panels fill a slide at this scale, with text of 21 pixels.
  constexpr double scale = 1.75;
  constexpr double width = 326;
  constexpr double height = 180;
  constexpr double margin = 5;
  constexpr double key_width = 215;
  const double whole = 2 * margin + width * static_cast<double>(comparison.panels.size());
  const auto placed = [](double x, double y, const std::string& content) {
    return fmt::format("<g transform='translate({:.0f} {:.0f})'>{}</g>\n", x, y, content);
  };
  std::string svg = "<g class='title'>" +
                    svg_text(margin, 14, "start", comparison.panels.front().chart.title) + "</g>\n";
  double x = margin;
  for (const Panel& panel : comparison.panels) {
    svg += svg_text(x + width / 2, 32, "middle", panel.caption);
    svg += placed(x, 30,
                  replace_all(plot(comparison, {width, height}, panel), "<svg ",
                              fmt::format("<svg width='{}' height='{}' ", width, height)));
    x += width;
  }
  double y = 24 + height;
  x = whole;
  for (const Series* const series : comparison.distinct_series()) {
    if (x + key_width > whole) std::tie(x, y) = std::pair(margin, y + 16);
    svg += placed(x, y - 10, svg_key(comparison, *series)) +
           svg_text(x + 32, y, "start", label_of(*series));
    x += key_width;
  }
  // The colours are spelt out, for converters that know no variables.
  std::string style(plot_style);
  for (const char* const name : {"dim", "grid", "s0", "s1", "s2", "s3", "s4", "s5"}) {
    const std::size_t end = palette.find(';', palette.find(fmt::format("--{}:", name)));
    style = replace_all(style, fmt::format("var(--{})", name), palette.substr(end - 7, 7));
  }
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{4:.0f}' height='{5:.0f}' viewBox='0 0 {0} "
      "{1}'>\n"
      "<style>text {{ font: 12px sans-serif; fill: #1c2127; }} .title text {{ font-size: 14px; "
      "font-weight: bold; }}{2}</style>\n<rect width='100%' height='100%' "
      "fill='#fff'/>\n{3}</svg>\n",
      whole, y + margin, style, svg, scale * whole, scale * (y + margin));
}

std::string svg_plot(const Comparison& comparison, const Panel& panel) {
  return plot(comparison, {460, 300}, panel);
}

std::string svg_key(const Comparison& comparison, const Series& series) {
  const std::size_t look = look_of(comparison, series);
  const std::string mark =
      series.origin == Origin::modelled ? "" : fmt::format("<path d='M13 6{}'/>", marks.at(look));
  return fmt::format("<svg class='series s{}' width='26' height='12' aria-hidden='true'>{}{}</svg>",
                     look, line(series, "0,6 26,6"), mark);
}

}  // namespace cltutor::labs
