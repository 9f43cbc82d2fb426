#include <cltutor/check.hpp>

#include <cmath>

using namespace cltutor::check;

TEST_CASE("every output is the weighted sum of its window") {
  Trial trial;
  const std::size_t n = trial.size("n");
  const std::vector<float> taps = trial.random_floats(trial.size("taps"));
  const std::vector<float> signal = trial.random_floats(n + taps.size() - 1);
  std::vector<float> filtered(n);
  trial.call({in("signal", signal), in("taps", taps), out("out", filtered)});

  std::vector<float> expected(n);
  for (std::size_t i = 0; i < n; ++i) {
    double sum = 0;
    for (std::size_t k = 0; k < taps.size(); ++k) sum += double{taps[k]} * signal[i + k];
    expected[i] = static_cast<float>(sum);
  }
  // In any order of summing, each tap adds one rounding of a value no larger than this.
  double largest = 0;
  for (const float tap : taps) largest += std::abs(tap);
  const auto roundings = static_cast<double>(taps.size() + 1);
  CHECK_THAT(filtered, Matches(expected).within(roundings * epsilon * largest));
}
