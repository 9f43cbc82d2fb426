#include "labs/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"

namespace cltutor::labs {

std::size_t Comparison::index_of(const Series& series) const {
  return std::ranges::find(series_names, series.name) - series_names.begin();
}

std::vector<const Series*> Comparison::distinct_series() const {
  std::vector<const Series*> all;
  for (const Panel& panel : panels) {
    for (const Series& series : panel.chart.series) {
      if (index_of(series) == all.size()) all.push_back(&series);
    }
  }
  return all;
}

Comparison compare(const Chart& own, std::span<const Result> recorded) {
  Comparison comparison{.panels = {{"This run", own}}};
  for (const Result& other : recorded) {
    const Chart* const chart = other.find(own.id);
    if (chart == nullptr || chart->x.unit != own.x.unit || chart->y.unit != own.y.unit) continue;
    comparison.panels.push_back({"Recorded: " + other.device.name, *chart});
    // A title may hold a size that was chosen for its device.
    if (chart->title != own.title) comparison.panels.back().caption += ". " + chart->title;
  }
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Panel& panel : comparison.panels) {
    for (const Series& series : panel.chart.series) {
      if (comparison.index_of(series) == comparison.series_names.size()) {
        comparison.series_names.push_back(series.name);
      }
      for (const Point& point : series.points) {
        xs.push_back(point.x);
        ys.insert(ys.end(), {quantile(point.samples, 0.25), quantile(point.samples, 0.75)});
      }
    }
  }
  comparison.x = Scale::around(xs, 2);
  comparison.y = Scale::around(ys, 4);
  return comparison;
}

std::vector<double> columns_of(const Chart& chart) {
  std::set<double> xs;
  for (const Series& series : chart.series) {
    for (const Point& point : series.points) xs.insert(point.x);
  }
  return {xs.begin(), xs.end()};
}

std::string label_of(const Series& series) {
  return fmt::format("{} ({})", series.name, name_in(origin_names, series.origin));
}

std::string figure_at(const Series& series, double x, Unit unit) {
  const Point* const point = series.at(x);
  if (point == nullptr) return "-";
  std::string median = quantity(point->median(), unit);
  if (point->samples.size() == 1) return median;
  return fmt::format("{} ~{:.0f}%", median, 100 * point->scatter());
}

}  // namespace cltutor::labs
