#include <cltutor/check.hpp>

#include <algorithm>
#include <cmath>

using namespace cltutor::check;

namespace {

bool passes(const std::string& test, double x, double y) {
  if (test == "less") return x < y;
  if (test == "outweighs") return x * x > y * y;
  if (test == "positive") return x + y > 0;
  const int negatives = static_cast<int>(x < 0) + static_cast<int>(y < 0);
  if (test == "signs") return negatives == 1;
  return test == "either" ? negatives > 0 : x < std::abs(y);
}

double term_of(const std::string& term, double x, double y, std::size_t i) {
  if (term == "sum") return x + y;
  if (term == "difference") return x - 2 * y;
  if (term == "size") return std::abs(x) - 3 * y;
  if (term == "larger") return x + 2 * std::max(x, y);
  if (term == "gap") return y - 2 * std::abs(x - y);
  return i % 2 == 0 ? x : y;
}

/// `kept` holds the indices, in rising order.
std::uint32_t tally_of(const std::string& tally, const std::vector<std::uint32_t>& kept) {
  std::uint32_t sum = 0;
  std::uint32_t parity = 0;
  std::uint32_t adjacent = 0;
  for (std::size_t j = 0; j < kept.size(); ++j) {
    sum += kept[j];
    parity ^= kept[j];
    if (j > 0 && kept[j - 1] + 1 == kept[j]) ++adjacent;
  }
  if (tally == "positions") return sum;
  if (tally == "parity") return parity;
  if (tally == "followed") return adjacent;
  return static_cast<std::uint32_t>(kept.size()) - (tally == "runs" ? adjacent : 0);
}

template <typename T>
std::vector<T> random_values(Trial& trial, std::size_t count) {
  if constexpr (std::is_same_v<T, float>) return trial.random_floats(count);
  std::vector<T> values = trial.random_integers<T>(count, 20001);
  for (T& each : values) each -= 10000;
  return values;
}

/// `far` is beyond every term.
template <typename T>
void check_fold(Trial& trial, double far) {
  const std::size_t n = trial.size("n");
  const std::vector<T> a = random_values<T>(trial, n);
  const std::vector<T> b = random_values<T>(trial, n);
  std::vector<T> folded(1);
  std::vector<std::uint32_t> tally(1);
  trial.call({in("a", a), in("b", b), out("value", folded), out("tally", tally)});

  std::vector<T> partners = b;
  if (trial.choice("partner") == "mirrored") std::ranges::reverse(partners);
  if (trial.choice("partner") == "opposite")
    std::rotate(partners.begin(), partners.begin() + n / 2, partners.end());
  const std::string test = trial.choice("test");
  const std::string formula = trial.choice("term");
  const std::string how = trial.choice("operator");
  const bool negates = how == "thirds";

  std::vector<std::uint32_t> kept;
  double sum = 0;
  double magnitude = 0;
  double largest = -far;
  double smallest = far;
  for (std::uint32_t i = 0; i < n; ++i) {
    if (!passes(test, a[i], partners[i])) continue;
    kept.push_back(i);
    const double term = term_of(formula, a[i], partners[i], i);
    sum += negates && i % 3 == 0 ? -term : term;
    magnitude += std::abs(term);
    largest = std::max(largest, term);
    smallest = std::min(smallest, term);
  }

  // A term has up to four roundings, each of half an epsilon, of a value below 5. With groups of 16
  // or more, it then goes through fewer than n / 16 + 256 additions.
  const bool is_sum = negates || how == "sum";
  const auto count = static_cast<double>(n);
  const double additions = std::min(count, count / 16 + 256);
  const double rounding =
      is_sum ? epsilon * (10 * count + additions / 2 * magnitude) : 10 * epsilon;
  const double extreme = how == "largest" ? largest : smallest;
  const std::vector<T> expected{static_cast<T>(is_sum ? sum : extreme)};
  const std::vector<std::uint32_t> expected_tally{tally_of(trial.choice("tally"), kept)};
  CHECK_THAT(folded, Matches(expected).within(std::is_same_v<T, float> ? rounding : 0));
  CHECK_THAT(tally, Matches(expected_tally));
}

}  // namespace

TEST_CASE("the kept pairs make one value and one tally") {
  Trial trial;
  if (trial.choice("type") == "float") {
    check_fold<float>(trial, 100);
  } else {
    check_fold<int>(trial, 1000000);
  }
}
