#include <cltutor/check.hpp>

using namespace cltutor::check;

TEST_CASE("every element is multiplied by the factor, once") {
  Trial trial;
  std::vector<float> data = trial.random_floats(trial.size("n"));
  const float factor = 2.5F + trial.random_floats(1).front();
  std::vector<float> expected = data;
  trial.call({in_out("data", data), value("factor", factor)});

  for (float& each : expected) each *= factor;
  // One rounding of a value below 4.
  CHECK_THAT(data, Matches(expected).within(4 * epsilon));
}
