#include <cltutor/check.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

using namespace cltutor::check;

namespace {

struct Neighbour {
  int dr = 0;
  int dc = 0;
  int weight = 0;
};

bool is_in_shape(const std::string& shape, int dr, int dc, int radius) {
  const int down = std::abs(dr);
  const int across = std::abs(dc);
  if (shape == "cross") return down * across == 0;
  if (shape == "diagonals") return down == across;
  if (shape == "star") return down * across == 0 || down == across;
  if (shape == "diamond") return down + across <= radius;
  if (shape == "ring") return std::max(down, across) == radius;
  if (shape == "chequer") return (down + across) % 2 == 1;
  return shape == "box" || dr + dc > 0;
}

int weight_of(const std::string& weight, int dr, int dc) {
  if (weight == "rows") return 1 + std::abs(dr);
  if (weight == "columns") return 2 + std::abs(dc);
  if (weight == "steps") return std::abs(dr) + std::abs(dc);
  return weight == "slope" ? 4 + dr : 4 - dc;
}

std::vector<Neighbour> neighbours_of(const Trial& trial) {
  const int radius = trial.number("radius");
  std::vector<Neighbour> all;
  for (int dr = -radius; dr <= radius; ++dr) {
    for (int dc = -radius; dc <= radius; ++dc) {
      if ((dr != 0 || dc != 0) && is_in_shape(trial.choice("shape"), dr, dc, radius))
        all.push_back({dr, dc, weight_of(trial.choice("weight"), dr, dc)});
    }
  }
  return all;
}

/// For each place from -`reach` on, where it is read; -1 for nowhere.
std::vector<int> places_along(int count, int reach, const std::string& border) {
  std::vector<int> places;
  for (int first = -reach; first < count + reach; ++first) {
    int at = border == "clamp" ? std::clamp(first, 0, count - 1) : first;
    while (border != "fixed" && (at < 0 || at >= count)) {
      const int mirrored = at < 0 ? -1 - at : 2 * count - 1 - at;
      at = border == "mirror" ? mirrored : at + (at < 0 ? count : -count);
    }
    places.push_back(at < 0 || at >= count ? -1 : at);
  }
  return places;
}

template <typename T>
void check_stencil(Trial& trial, const std::vector<T>& image, double tolerance) {
  const std::size_t rows = trial.size("rows");
  const std::size_t cols = trial.size("cols");
  std::vector<T> result(image.size());
  trial.call({in("in", image), out("out", result), value("rows", rows), value("cols", cols)});

  const bool by_rows = trial.choice("layout") == "row-major";
  const auto index = [&](std::size_t row, std::size_t col) {
    return by_rows ? row * cols + col : col * rows + row;
  };
  const int radius = trial.number("radius");
  const auto row_at = places_along(static_cast<int>(rows), radius, trial.choice("border"));
  const auto col_at = places_along(static_cast<int>(cols), radius, trial.choice("border"));
  const std::vector<Neighbour> neighbours = neighbours_of(trial);
  const bool is_relative = trial.choice("term") != "value";
  const bool is_absolute = trial.choice("term") == "distance";
  const bool is_sum = trial.choice("operator") == "sum";
  const bool is_spread = trial.choice("operator") == "spread";

  std::vector<T> expected(image.size());
  std::vector<double> terms(neighbours.size());
  for (std::size_t place = 0; place < image.size(); ++place) {
    const std::size_t row = place / cols;
    const std::size_t col = place % cols;
    const double centre = is_relative ? image[index(row, col)] : 0;
    std::ranges::transform(neighbours, terms.begin(), [&](const Neighbour& each) {
      const int r = row_at[row + radius + each.dr];
      const int c = col_at[col + radius + each.dc];
      const double change = (r < 0 || c < 0 ? 3 : image[index(r, c)]) - centre;
      return each.weight * (is_absolute ? std::abs(change) : change);
    });
    const auto [smallest, largest] = std::ranges::minmax(terms);
    expected[index(row, col)] = static_cast<T>(is_sum ? std::reduce(terms.begin(), terms.end())
                                                      : largest - (is_spread ? smallest : 0));
  }
  CHECK_THAT(result, Matches(expected).within(tolerance).with_columns(by_rows ? cols : rows));
}

}  // namespace

TEST_CASE("each element combines its neighbours") {
  Trial trial;
  const std::size_t count = trial.size("rows") * trial.size("cols");
  if (trial.choice("type") == "float") {
    // Up to 48 roundings, each of half an epsilon, of a sum below 48 * 7 * 4.
    check_stencil(trial, trial.random_floats(count), 24 * epsilon * 48 * 7 * 4);
  } else {
    std::vector<int> image = trial.random_integers<int>(count, 2001);
    for (int& each : image) each -= 1000;
    check_stencil(trial, image, 0);
  }
}
