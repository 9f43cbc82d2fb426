#include <cltutor/check.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

using namespace cltutor::check;

namespace {

/// The signal, with `reach` more samples at each end.
template <typename T>
std::vector<double> extended(const std::vector<T>& signal, long reach, const std::string& border) {
  const long n = std::ssize(signal);
  const bool is_zero = border == "zero";
  const bool is_clamped = border == "clamp";
  std::vector<double> samples;
  for (long first = -reach; first < n + reach; ++first) {
    long at = is_clamped ? std::clamp(first, 0L, n - 1) : first;
    while (!is_zero && (at < 0 || at >= n)) {
      const long mirrored = at < 0 ? -1 - at : 2 * n - 1 - at;
      at = border == "mirror" ? mirrored : at + (at < 0 ? n : -n);
    }
    samples.push_back(at < 0 || at >= n ? 0 : signal[at]);
  }
  return samples;
}

using Term = double (*)(double tap, double sample);

Term term_named(const std::string& name) {
  if (name == "product") return [](double t, double s) { return t * s; };
  if (name == "distance") return [](double t, double s) { return std::abs(s - t); };
  if (name == "square") return [](double t, double s) { return (s - t) * (s - t); };
  if (name == "rectified") return [](double t, double s) { return t * std::abs(s); };
  return [](double t, double s) { return t * s - t * t; };
}

double response_of(const std::string& how, const std::vector<double>& terms) {
  if (how == "largest") return std::ranges::max(terms);
  if (how == "smallest") return std::ranges::min(terms);
  if (how == "sum") return std::reduce(terms.begin(), terms.end());
  return std::accumulate(terms.rbegin(), terms.rend(), 0.0,
                         [](double later, double term) { return term - later; });
}

template <typename T>
std::vector<T> random_values(Trial& trial, std::size_t count) {
  if constexpr (std::is_same_v<T, float>) return trial.random_floats(count);
  std::vector<T> values = trial.random_integers<T>(count, 201);
  for (T& each : values) each -= 100;
  return values;
}

template <typename T>
void check_filter(Trial& trial, double tolerance) {
  const std::vector<T> signal = random_values<T>(trial, trial.size("n"));
  const std::vector<T> taps = random_values<T>(trial, trial.size("taps"));
  std::vector<T> result(signal.size());
  trial.call({in("signal", signal), in("taps", taps), out("out", result)});

  const std::string window = trial.choice("window");
  const long count = std::ssize(taps);
  const long spacing = trial.number("spacing");
  const long step = window == "ahead" || window == "centred" ? spacing : -spacing;
  const long own_tap = window == "centred" || window == "turned" ? count / 2 : 0;
  const long reach = spacing * count;
  const std::vector<double> samples = extended(signal, reach, trial.choice("border"));
  const Term term = term_named(trial.choice("term"));
  const std::string how = trial.choice("operator");
  const std::string finish = trial.choice("finish");

  std::vector<T> expected(signal.size());
  std::vector<double> terms(taps.size());
  for (long i = 0; i < std::ssize(signal); ++i) {
    for (long k = 0; k < count; ++k)
      terms[k] = term(taps[k], samples[reach + i + step * (k - own_tap)]);
    double answer = response_of(how, terms);
    if (finish == "residue") answer = signal[i] - answer;
    if (finish == "scaled") answer *= signal[i];
    expected[i] = static_cast<T>(answer);
  }
  CHECK_THAT(result, Matches(expected).within(tolerance));
}

}  // namespace

TEST_CASE("each output combines the taps with their samples") {
  Trial trial;
  if (trial.choice("type") == "float") {
    // Each term is below 4, and goes through at most taps + 5 roundings of half an epsilon.
    const auto taps = static_cast<double>(trial.size("taps"));
    check_filter<float>(trial, (taps + 5) / 2 * epsilon * (4 * taps + 1));
  } else {
    check_filter<int>(trial, 0);
  }
}
