#include <cltutor/check.hpp>

#include <algorithm>
#include <cmath>

using namespace cltutor::check;

namespace {

/// A list of rows.
using Image = std::vector<std::vector<double>>;

Image transposed(const Image& image) {
  Image result(image.front().size());
  for (const auto& row : image) {
    for (std::size_t col = 0; col < row.size(); ++col) result[col].push_back(row[col]);
  }
  return result;
}

bool is_among(const std::string& move, std::initializer_list<std::string> moves) {
  return std::ranges::count(moves, move) != 0;
}

bool swaps_sides(const std::string& move) {
  return is_among(move, {"clockwise", "anticlockwise", "transpose", "antitranspose"});
}

Image moved(Image image, const std::string& move) {
  if (swaps_sides(move)) image = transposed(image);
  if (is_among(move, {"flip", "half-turn", "anticlockwise", "antitranspose"}))
    std::ranges::reverse(image);
  if (move == "roll-up-left") std::rotate(image.begin(), image.begin() + 1, image.end());
  for (auto& row : image) {
    if (is_among(move, {"mirror", "half-turn", "clockwise", "antitranspose"}))
      std::ranges::reverse(row);
    if (move == "roll-right") std::rotate(row.begin(), row.end() - 1, row.end());
    if (move == "roll-up-left") std::rotate(row.begin(), row.begin() + 1, row.end());
  }
  return image;
}

bool is_in_region(const std::string& region, std::size_t row, std::size_t col, std::size_t cols) {
  if (region == "chequer") return row % 2 == col % 2;
  if (region == "stripes") return row % 3 > 0;
  if (region == "bars") return col % 8 < 4;
  if (region == "triangle") return row <= col;
  return region == "lattice" ? row % 2 + col % 2 > 0 : row + col < cols;
}

/// For the options of both `blend` and `elsewhere`.
double formula(const std::string& name, double p, double q) {
  if (name == "larger") return std::max(p, q);
  if (name == "smaller") return std::min(p, q);
  if (name == "distance") return std::abs(p - q);
  if (name == "product") return p * q;
  if (name == "weighted") return 3 * p + q;
  if (name == "gated") return p + std::abs(q);
  if (name == "moved") return p;
  if (name == "still") return q;
  return name == "negative" ? -q : q - p;
}

template <typename T>
std::vector<T> random_values(Trial& trial, std::size_t count) {
  if constexpr (std::is_same_v<T, float>) return trial.random_floats(count);
  std::vector<T> values = trial.random_integers<T>(count, 2001);
  for (T& each : values) each -= 1000;
  return values;
}

template <typename T>
void check_blend(Trial& trial, double tolerance) {
  const std::size_t rows = trial.size("rows");
  const std::size_t cols = trial.size("cols");
  const bool by_rows = trial.choice("layout") == "row-major";
  const std::string move = trial.choice("move");
  const auto [lines, length] =
      by_rows != swaps_sides(move) ? std::pair(rows, cols) : std::pair(cols, rows);
  const std::size_t pitch = length + trial.size("padding");
  const std::vector<T> a = random_values<T>(trial, lines * pitch);
  const std::vector<T> b = random_values<T>(trial, rows * cols);
  std::vector<T> result(b.size());
  trial.call({in("a", a), in("b", b), out("out", result), value("rows", rows), value("cols", cols),
              value("pitch", pitch)});

  Image stored;
  for (auto line = a.begin(); line != a.end(); line += pitch)
    stored.emplace_back(line, line + length);
  const Image image = moved(by_rows ? stored : transposed(stored), move);
  const std::string region = trial.choice("region");
  const std::string inside = trial.choice("blend");
  const std::string outside = trial.choice("elsewhere");
  std::vector<T> expected(b.size());
  for (std::size_t i = 0; i < b.size(); ++i) {
    const std::size_t row = by_rows ? i / cols : i % rows;
    const std::size_t col = by_rows ? i % cols : i / rows;
    const std::string& name = is_in_region(region, row, col, cols) ? inside : outside;
    expected[i] = static_cast<T>(formula(name, image[row][col], b[i]));
  }
  CHECK_THAT(result, Matches(expected).within(tolerance).with_columns(by_rows ? cols : rows));
}

}  // namespace

TEST_CASE("each pixel blends the moved image with the other") {
  Trial trial;
  if (trial.choice("type") == "float") {
    // Up to three roundings and the reference's, each of half an epsilon, of a value below 4.
    check_blend<float>(trial, 2 * epsilon * 4);
  } else {
    check_blend<int>(trial, 0);
  }
}
