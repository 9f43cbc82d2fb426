#include <cltutor/check.hpp>

using namespace cltutor::check;

TEST_CASE("the plate has its temperatures after all steps") {
  Trial trial;
  const auto rows = static_cast<std::uint32_t>(trial.size("rows"));
  const auto cols = static_cast<std::uint32_t>(trial.size("cols"));
  const auto steps = static_cast<std::uint32_t>(trial.size("steps"));
  std::vector<float> power = trial.random_floats(rows * cols);
  for (float& each : power) each /= 8;
  std::vector<float> temperature = trial.random_floats(rows * cols);
  std::vector<double> now(temperature.begin(), temperature.end());
  trial.call({in("power", power), in_out("temperature", temperature), value("rows", rows),
              value("cols", cols), value("steps", steps)});

  std::vector<double> next(now.size());
  for (std::uint32_t step = 0; step < steps; ++step) {
    for (std::size_t i = 0; i < now.size(); ++i) {
      const std::size_t col = i % cols;
      const double around = (i >= cols ? now[i - cols] : 0) +
                            (i + cols < now.size() ? now[i + cols] : 0) +
                            (col > 0 ? now[i - 1] : 0) + (col + 1 < cols ? now[i + 1] : 0);
      next[i] = 0.5 * now[i] + 0.125 * around + power[i];
    }
    now.swap(next);
  }
  const std::vector<float> expected(now.begin(), now.end());
  // A step averages the errors so far, and adds at most six roundings of the largest value.
  const double largest = 1 + steps / 8.0;
  CHECK_THAT(temperature,
             Matches(expected).within(6 * steps * largest * epsilon).with_columns(cols));
}
