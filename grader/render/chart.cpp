#include "render/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace cltutor {

Scale Scale::around(std::span<const double> values, double least_span) {
  const auto [low, high] = std::ranges::minmax(values);
  const double margin = std::sqrt(std::max(1.0, least_span * low / high));
  return {low / margin, high * margin};
}

double Scale::place(double value, double from, double to) const {
  const double share =
      is_logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
  return std::lerp(from, to, share > 0 ? std::min(share, 1.0) : 0);
}

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'>{}</text>\n", x, y, anchor,
                     escaped(text));
}

std::string svg_box(std::string_view kind, double x, double y, double width, double height,
                    std::string_view tip) {
  return fmt::format(
      "<rect class='{}' x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}'>{}</rect>\n", kind, x,
      y, width, height, tip.empty() ? "" : "<title>" + escaped(tip) + "</title>");
}

std::string svg_line(std::string_view kind, double x, double y, double to_x, double to_y) {
  return fmt::format("<path class='{}' d='M{:.1f} {:.1f}L{:.1f} {:.1f}'/>\n", kind, x, y, to_x,
                     to_y);
}

std::string svg_picture(std::string_view kind, double width, double height, std::string_view shapes,
                        std::string_view label) {
  return fmt::format(
      "<svg class='{}' viewBox='0 0 {} {:.0f}' role='img' aria-label='{}'>\n{}</svg>\n", kind,
      width, height, escaped(label), shapes);
}

std::string svg_figure(std::string_view kind, double height, std::string_view shapes,
                       std::string_view caption) {
  return fmt::format("<figure class='{}'>{}<figcaption>{}</figcaption></figure>\n", kind,
                     svg_picture("", figure_width, height, shapes, caption), escaped(caption));
}

}  // namespace cltutor
