#include <cltutor/check.hpp>

#include <algorithm>

using namespace cltutor::check;

// Students never get this file. It has no placeholders, and asks `trial` for the choices.
TEST_CASE("every element is combined with a later one") {
  Trial trial;
  const std::size_t n = trial.size("n");
  const std::vector<float> x = trial.random_floats(n);
  std::vector<float> y(n);
  trial.call({in("x", x), out("y", y)});

  const std::size_t distance = trial.number("distance");
  const bool wraps = trial.choice("end") == "wrap";
  const std::string op = trial.choice("operator");
  std::vector<float> expected(n);
  for (std::size_t i = 0; i < n; ++i) {
    const float other = x[wraps ? (i + distance) % n : std::min(i + distance, n - 1)];
    expected[i] = op == "sum" ? x[i] + other : op == "difference" ? x[i] - other : x[i] * other;
  }
  // One rounding, of a number below 2.
  CHECK_THAT(y, Matches(expected).within(2 * epsilon));
}
