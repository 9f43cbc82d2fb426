#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "render/chart.hpp"
#include "render/figures.hpp"
#include "render/page.hpp"

namespace cltutor {

std::string cells_figure(const CellMap& map) {
  if (map.rows.empty()) return "";
  struct Kind {
    char mark;
    const char* name;
    const char* meaning;
  };
  constexpr auto kinds =
      std::to_array<Kind>({{CellMap::right, "right", "right"},
                           {CellMap::wrong, "wrong", "wrong"},
                           {CellMap::unwritten, "unwritten", "never written, or undefined"},
                           {CellMap::rounding, "rounding", "close, perhaps rounding"}});
  const std::size_t columns = map.rows.front().size();
  const std::size_t side = std::clamp<std::size_t>(400 / std::max(columns, map.rows.size()), 8, 28);
  std::string shapes;
  std::string keys;
  for (const Kind& kind : kinds) {
    std::string path;
    for (std::size_t y = 0; y < map.rows.size(); ++y) {
      for (std::size_t x = 0; x < map.rows[y].size(); ++x) {
        if (map.rows[y][x] != kind.mark) continue;
        path += fmt::format("M{0} {1}h{2}v{2}h-{2}z", x * side, y * side, side - 1);
      }
    }
    if (path.empty()) continue;
    shapes += fmt::format("<path class='{}' d='{}'/>\n", kind.name, path);
    keys += fmt::format("<span class='key'><svg viewBox='0 0 1 1'>{}</svg> {}</span>",
                        svg_box(kind.name, 0, 0, 1, 1), kind.meaning);
  }
  const std::size_t each = map.cell_rows * map.cell_columns;
  const std::string caption =
      fmt::format("`{}`, in rows of {}{}. {}", map.name, map.columns,
                  map.is_matrix ? "" : " that follow one another",
                  each == 1 ? "A cell is one element."
                            : fmt::format("A cell shows the worst of {} x {} elements.",
                                          map.cell_rows, map.cell_columns));
  return fmt::format(
      "<figure><svg class='cells' width='{0}' viewBox='0 0 {0} {1}' role='img' aria-label='{3}'>\n"
      "{2}</svg>\n<figcaption>{4}<br>{5}</figcaption></figure>\n",
      columns * side, map.rows.size() * side, shapes, escaped(caption), keys, html_prose(caption));
}

}  // namespace cltutor
