#include <cltutor/check.hpp>

#include <utility>

using namespace cltutor::check;

TEST_CASE("every step averages each inner element with its old neighbours") {
  Trial trial;
  std::vector<float> data = trial.random_floats(trial.size("n"));
  const int steps = static_cast<int>(trial.size("steps"));
  std::vector<float> expected = data;
  trial.call({in_out("data", data), value("steps", steps)});

  std::vector<float> next = expected;
  for (int step = 0; step < steps; ++step) {
    for (std::size_t i = 1; i + 1 < next.size(); ++i) {
      next[i] = (expected[i - 1] + expected[i] + expected[i + 1]) / 3;
    }
    std::swap(expected, next);
  }
  // A step has two additions and a division, which OpenCL lets be off by 2.5 units in the last
  // place. Values stay below 1, and a mean does not magnify the errors of earlier steps.
  CHECK_THAT(data, Matches(expected).within(5 * epsilon * steps));
}
