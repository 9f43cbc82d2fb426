#include "lab/svg.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/text.hpp"

namespace cltutor::labs {
namespace {

constexpr double width = 460;
constexpr double height = 300;
constexpr double left = 104;
constexpr double right = width - 26;
constexpr double top = 12;
constexpr double bottom = height - 48;
constexpr double inset = 8;  ///< Keeps marks off the frame.

/// Outlines around the pen's place. They tell series apart where colours do not.
constexpr std::array marks{
    "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m-3-3h6v6h-6z", "m0-4l4 7h-8z",
    "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",           "m0 4l4-7h-8z",  "m-3.5-3.5l7 7m0-7l-7 7"};

double x_of(const Comparison& comparison, double value) {
  return std::lerp(left + inset, right - inset, comparison.x.place(value));
}

double y_of(const Comparison& comparison, double value) {
  return std::lerp(bottom - inset, top + inset, comparison.y.place(value));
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

std::string text_at(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'>{}</text>\n", x, y, anchor,
                     escaped(text));
}

std::string axes(const Comparison& comparison, const Chart& chart) {
  std::string svg;
  for (const double value : round_values(comparison.y)) {
    const double y = y_of(comparison, value);
    svg += fmt::format("<path class='grid' d='M{} {:.1f}H{}'/>", left, y, right);
    svg += text_at(left - 6, y + 4, "end", quantity(value, chart.y.unit));
  }
  constexpr double label_room = 48;
  double last_label = 0;
  for (const double value : columns_of(chart)) {
    const double x = x_of(comparison, value);
    if (x - last_label < label_room) continue;
    last_label = x;
    svg += fmt::format("<path class='grid' d='M{:.1f} {}V{}'/>", x, top, bottom);
    svg += text_at(x, bottom + 17, "middle", quantity(value, chart.x.unit));
  }
  svg += fmt::format("<path class='frame' d='M{} {}V{}H{}'/>\n", left, top, bottom, right);
  svg += text_at((left + right) / 2, height - 10, "middle", chart.x.label);
  return svg + fmt::format("<g transform='rotate(-90)'>{}</g>\n",
                           text_at(-(top + bottom) / 2, 12, "middle", chart.y.label));
}

std::size_t look_of(const Comparison& comparison, const Series& series) {
  return comparison.index_of(series) % marks.size();
}

std::string line(const Series& series, std::string_view points) {
  return fmt::format("<polyline{} points='{}'/>",
                     series.origin == Origin::modelled ? " stroke-dasharray='6 4'" : "", points);
}

std::string curve(const Comparison& comparison, const Chart& chart, const Series& series) {
  const std::size_t look = look_of(comparison, series);
  std::string corners;
  std::string marked;
  for (const Point& point : series.points) {
    const double x = x_of(comparison, point.x);
    const double y = y_of(comparison, point.median());
    corners += fmt::format("{:.1f},{:.1f} ", x, y);
    if (series.origin == Origin::modelled) continue;
    marked += fmt::format(
        "<path d='M{0:.1f} {1:.1f}V{2:.1f}M{0:.1f} {3:.1f}{4}'><title>{5}</title></path>\n", x,
        y_of(comparison, quantile(point.samples, 0.25)),
        y_of(comparison, quantile(point.samples, 0.75)), y, marks.at(look),
        escaped(fmt::format("{} at {}: {}", label_of(series), quantity(point.x, chart.x.unit),
                            figure_at(series, point.x, chart.y.unit))));
  }
  return fmt::format("<g class='series s{}'>{}\n{}</g>\n", look, line(series, trim(corners)),
                     marked);
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe = replace_all(std::string(text), "&", "&amp;");
  for (const auto& [letter, entity] :
       {std::pair{"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}}) {
    safe = replace_all(std::move(safe), letter, entity);
  }
  return safe;
}

std::string svg_plot(const Comparison& comparison, const Panel& panel) {
  std::string svg =
      fmt::format("<svg class='plot' viewBox='0 0 {} {}' role='img' aria-label='{}'>\n", width,
                  height, escaped(panel.chart.title + ". " + panel.caption));
  svg += axes(comparison, panel.chart);
  for (const Series& series : panel.chart.series) svg += curve(comparison, panel.chart, series);
  return svg + "</svg>\n";
}

std::string svg_key(const Comparison& comparison, const Series& series) {
  const std::size_t look = look_of(comparison, series);
  const std::string mark =
      series.origin == Origin::modelled ? "" : fmt::format("<path d='M13 6{}'/>", marks.at(look));
  return fmt::format("<svg class='series s{}' width='26' height='12' aria-hidden='true'>{}{}</svg>",
                     look, line(series, "0,6 26,6"), mark);
}

}  // namespace cltutor::labs
