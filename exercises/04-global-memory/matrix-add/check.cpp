#include <cltutor/check.hpp>

using namespace cltutor::check;

TEST_CASE("every element is the sum of its two inputs") {
  Trial trial;
  const std::size_t rows = trial.size("rows");
  const std::size_t cols = trial.size("cols");
  const std::vector<float> a = trial.random_floats(rows * cols);
  const std::vector<float> b = trial.random_floats(rows * cols);
  std::vector<float> sum(rows * cols);
  trial.call({in("a", a), in("b", b), out("sum", sum), value("rows", rows), value("cols", cols)});

  std::vector<float> expected(rows * cols);
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = a[i] + b[i];
  // One rounding of a value below 2.
  CHECK_THAT(sum, Matches(expected).within(2 * epsilon).with_columns(cols));
}
