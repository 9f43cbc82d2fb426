#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "render/terminal.hpp"
#include "render/wording.hpp"

namespace cltutor {
namespace {

constexpr std::size_t plot_width = 40;

/// Every sample as a dot on one logarithmic axis, with "o" at the median.
std::string plot(const std::vector<TimedSeries>& all) {
  std::size_t label_width = 0;
  for (const TimedSeries& each : all) label_width = std::max(label_width, each.label.size());
  const Scale scale = scale_of(all);
  const auto column = [&](double seconds) {
    return static_cast<std::size_t>(scale.place(seconds, 0, plot_width - 1));
  };
  std::string text;
  for (const TimedSeries& each : all) {
    std::string row(plot_width, ' ');
    for (const double seconds : each.seconds) row.at(column(seconds)) = '.';
    row.at(column(median(each.seconds))) = 'o';
    text += fmt::format("  {:<{}} |{}| {}\n", one_line(each.label), label_width, row,
                        duration(median(each.seconds)));
  }
  return text;
}

}  // namespace

std::string format_timing(const Report& report, const Style& style) {
  std::string text;
  for (const ShapeFigures& shape : report.timing->shapes) {
    if (shape.shown_by_probes && shape.rounds.empty()) continue;
    text += fmt::format("Expected: {}.\n", one_line(claim_of(shape.shape)));
    if (shape.shown_by_probes && !series_of(shape).empty()) text += plot(series_of(shape));
    text += style.wrap(printable(describe_measurement(shape)), 2);
  }
  for (const std::string& remark : timing_remarks(report)) text += style.wrap(printable(remark), 0);
  return text.empty() ? "" : text + '\n';
}

}  // namespace cltutor
