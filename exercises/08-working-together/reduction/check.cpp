#include <cltutor/check.hpp>

#include <numeric>

using namespace cltutor::check;

TEST_CASE("the result is the sum of all values, modulo 2^32") {
  Trial trial;
  const auto values = trial.random_integers<std::uint32_t>(trial.size("n"), 1ULL << 32);
  std::vector<std::uint32_t> sum(1);
  trial.call({in("values", values), out("sum", sum)});

  const std::vector expected{std::accumulate(values.begin(), values.end(), std::uint32_t{0})};
  CHECK_THAT(sum, Matches(expected));
}
