#include <cltutor/check.hpp>

#include <algorithm>
#include <cstdlib>
#include <numeric>

using namespace cltutor::check;

namespace {

std::vector<int> walk_of(const std::string& direction, int row, int cols) {
  std::vector<int> columns(cols);
  std::iota(columns.begin(), columns.end(), 0);
  if (direction == "backwards" || direction == (row % 2 == 1 ? "snake" : "snake-back"))
    std::ranges::reverse(columns);
  return columns;
}

bool takes_part(const std::string& filter, int value, int row, int col) {
  if (filter == "even") return (value & 1) == 0;
  if (filter == "modest") return value >= -700 && value <= 700;
  if (filter == "thirds") return std::abs(value) % 3 > 0;
  return filter == "columns" ? col % 3 != 1 : (row + col) % 4 < 3;
}

int term_of(const std::string& term, int value, int col) {
  if (term == "magnitude") return std::abs(value) - 500;
  if (term == "ramp") return value + col;
  if (term == "alternating") return value * (1 - col % 2 * 2);
  return term == "weighted" ? value * (1 + col % 4) : value;
}

int combined(const std::string& how, int left, int right) {
  if (how == "add") return left + right;
  return how == "min" ? std::min(left, right) : std::max(left, right);
}

int result_of(const std::string& result, int running, int value, bool is_in) {
  if (result == "relative") return running - value;
  if (result == "plain" || is_in) return running;
  return result == "kept" ? value : 0;
}

std::vector<int> random_values(Trial& trial, std::size_t count) {
  std::vector<int> values = trial.random_integers<int>(count, 2001);
  for (int& each : values) each -= 1000;
  return values;
}

}  // namespace

TEST_CASE("each result follows from the walk along its row") {
  Trial trial;
  const auto rows = static_cast<int>(trial.size("rows"));
  const auto cols = static_cast<int>(trial.size("cols"));
  const std::vector<int> values = random_values(trial, trial.size("rows") * trial.size("cols"));
  std::vector<int> starts = random_values(trial, trial.size("rows"));
  // A start that no term can beat would hide its row from a minimum or a maximum.
  for (int& each : starts) each /= 4;
  std::vector<int> results(values.size());
  trial.call({in("in", values), in("starts", starts), out("out", results)});

  const std::string filter = trial.choice("filter");
  const std::string term = trial.choice("term");
  const std::string how = trial.choice("operator");
  const std::string result = trial.choice("result");
  const bool is_inclusive = trial.choice("scan") == "inclusive";
  const bool is_mirrored = trial.choice("place") == "mirrored";
  std::vector<int> expected;
  for (int row = 0; row < rows; ++row) {
    std::vector<int> line(cols);
    int running = starts[row];
    for (const int col : walk_of(trial.choice("direction"), row, cols)) {
      const int value = values[row * cols + col];
      const bool is_in = takes_part(filter, value, row, col);
      const int before = running;
      if (is_in) running = combined(how, running, term_of(term, value, col));
      line[col] = result_of(result, is_inclusive ? running : before, value, is_in);
    }
    if (is_mirrored) std::ranges::reverse(line);
    expected.insert(expected.end(), line.begin(), line.end());
  }
  CHECK_THAT(results, Matches(expected).with_columns(cols));
}
