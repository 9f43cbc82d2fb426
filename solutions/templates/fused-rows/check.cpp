#include <cltutor/check.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

using namespace cltutor::check;

namespace {

using Numbers = std::vector<double>;

bool is_masked(const std::string& mask, std::size_t row, std::size_t col, std::size_t cols) {
  const std::size_t after = cols - 1 - col;
  if (mask == "tail") return after < row % cols;
  if (mask == "head") return col < row % cols;
  if (mask == "padding") return after < cols / 8;
  return mask == "stripes" ? col % 8 == 1 + row % 7 : col > 0 && (row + col) % 10 == 0;
}

double value_of(const std::string& value, double input, std::size_t col, std::size_t cols) {
  if (value == "positioned") return input + static_cast<double>(col) / static_cast<double>(cols);
  return value == "signed-square" ? std::copysign(input * input, input) : input;
}

double mean(const Numbers& all) {
  return std::reduce(all.begin(), all.end()) / static_cast<double>(all.size());
}

double centre_of(const std::string& centre, const Numbers& kept) {
  if (centre == "mean") return mean(kept);
  return centre == "smallest" ? std::ranges::min(kept) : std::ranges::max(kept);
}

double spread_of(const std::string& spread, Numbers kept, double centre) {
  const double power = spread == "absolute" ? 1 : spread == "quadratic" ? 2 : 3;
  for (double& each : kept) each = std::pow(std::abs(each - centre), power);
  return std::pow(mean(kept), 1 / power);
}

double activated(const std::string& activation, double z) {
  if (activation == "leaky") return std::max(z, z / 8);
  if (activation == "tanh") return std::tanh(z);
  if (activation == "softsign") return z / (1 + std::abs(z));
  return (activation == "silu" ? z : 1) * (1 + std::tanh(z / 2)) / 2;
}

/// The most that rounding changes an output. Values are below 2, and a mean loses half an epsilon
/// for each. No activation is steeper than 1.1, or loses more than 16 epsilons itself.
double tolerance_of(double z, double divisor, std::size_t count) {
  const double sum_error = (static_cast<double>(count) / 2 + 8) * epsilon;
  const double offset_error = 2 * sum_error;
  const double z_error = (1 + std::abs(z)) * offset_error / divisor + std::abs(z) * sum_error;
  return 1.1 * z_error + 16 * epsilon * (1 + std::abs(z));
}

}  // namespace

TEST_CASE("each row is normalised by the statistics of its kept values") {
  Trial trial;
  const std::size_t rows = trial.size("rows");
  const std::size_t cols = trial.size("cols");
  const std::string layout = trial.choice("layout");
  const std::size_t unit = layout == "dense" ? 1 : layout == "padded" ? 16 : 32;
  const std::size_t pitch = (cols + unit - 1) / unit * unit;
  const std::size_t block = layout == "blocked" ? unit : pitch;
  const std::vector<float> x = trial.random_floats(rows * pitch);
  std::vector<float> result(rows * cols);
  trial.call({in("x", x), out("out", result), value("rows", rows), value("cols", cols)});

  const std::string mask = trial.choice("mask");
  const std::string formula = trial.choice("value");
  const std::string activation = trial.choice("activation");
  const std::string fill = trial.choice("fill");
  std::vector<float> expected;
  double tolerance = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    Numbers values;
    Numbers kept;
    for (std::size_t col = 0; col < cols; ++col) {
      const float input = x[col / block * block * rows + row * block + col % block];
      values.push_back(value_of(formula, input, col, cols));
      if (!is_masked(mask, row, col, cols)) kept.push_back(values.back());
    }
    const double centre = centre_of(trial.choice("centre"), kept);
    const double divisor = spread_of(trial.choice("spread"), kept, centre) + 0.01;
    for (std::size_t col = 0; col < cols; ++col) {
      const double z = (values[col] - centre) / divisor;
      const double filler = fill == "zero" ? 0 : fill == "value" ? values[col] : centre;
      const bool is_kept = !is_masked(mask, row, col, cols);
      expected.push_back(static_cast<float>(is_kept ? activated(activation, z) : filler));
      if (is_kept) tolerance = std::max(tolerance, tolerance_of(z, divisor, kept.size()));
    }
  }
  CHECK_THAT(result, Matches(expected).within(tolerance).with_columns(cols));
}
