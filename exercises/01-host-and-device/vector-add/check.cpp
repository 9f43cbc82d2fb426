#include <cltutor/check.hpp>

using namespace cltutor::check;

TEST_CASE("every element is the sum of its two inputs") {
  Trial trial;
  const std::size_t n = trial.size("n");
  const std::vector<float> a = trial.random_floats(n);
  const std::vector<float> b = trial.random_floats(n);
  std::vector<float> sum(n);
  trial.call({in("a", a), in("b", b), out("sum", sum)});

  std::vector<float> expected(n);
  for (std::size_t i = 0; i < n; ++i) expected[i] = a[i] + b[i];
  // One rounding of a value below 2.
  CHECK_THAT(sum, Matches(expected).within(2 * epsilon));
}
