#include <cltutor/check.hpp>

using namespace cltutor::check;

TEST_CASE("rows become columns") {
  Trial trial;
  const std::size_t rows = trial.size("rows");
  const std::size_t cols = trial.size("cols");
  const std::vector<float> matrix = trial.random_floats(rows * cols);
  std::vector<float> result(rows * cols);
  trial.call({in("in", matrix), out("out", result), value("rows", rows), value("cols", cols)});

  std::vector<float> expected(rows * cols);
  // In strips of rows, which stay in the cache.
  constexpr std::size_t strip = 16;
  for (std::size_t first = 0; first < rows; first += strip) {
    for (std::size_t col = 0; col < cols; ++col) {
      for (std::size_t row = first; row < rows && row < first + strip; ++row) {
        expected[col * rows + row] = matrix[row * cols + col];
      }
    }
  }
  CHECK_THAT(result, Matches(expected).with_columns(rows));
}
