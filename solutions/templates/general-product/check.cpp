#include <cltutor/check.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

using namespace cltutor::check;

namespace {

using Operation = double (*)(double, double);

constexpr Operation plus = [](double x, double y) { return x + y; };
constexpr Operation minus = [](double x, double y) { return x - y; };
constexpr Operation times = [](double x, double y) { return x * y; };
constexpr Operation smaller = [](double x, double y) { return std::min(x, y); };
constexpr Operation larger = [](double x, double y) { return std::max(x, y); };
constexpr Operation distance = [](double x, double y) { return std::abs(x - y); };
constexpr Operation square = [](double x, double y) { return (x - y) * (x - y); };

struct Product {
  Operation outer = nullptr;
  Operation inner = nullptr;
};

Product product_named(const std::string& name) {
  const std::map<std::string, Product> products{
      {"plus-times", {plus, times}},  {"min-plus", {smaller, plus}},
      {"max-minus", {larger, minus}}, {"max-times", {larger, times}},
      {"max-min", {larger, smaller}}, {"min-max", {smaller, larger}},
      {"overlap", {plus, smaller}},   {"manhattan", {plus, distance}},
      {"euclid", {plus, square}},     {"chebyshev", {larger, distance}}};
  return products.at(name);
}

Operation finish_named(const std::string& name) {
  if (name == "add") return plus;
  if (name == "scale") return times;
  if (name == "subtract") return [](double total, double bias) { return bias - 2 * total; };
  return [](double total, double bias) { return bias > 0 ? total : -total; };
}

/// The rows or the columns of a matrix, each in one piece.
template <typename T>
std::vector<std::vector<double>> lines_of(const std::vector<T>& matrix, std::size_t count,
                                          bool are_contiguous) {
  std::vector<std::vector<double>> lines(count);
  const std::size_t length = matrix.size() / count;
  for (std::size_t i = 0; i < matrix.size(); ++i)
    lines[are_contiguous ? i / length : i % count].push_back(matrix[i]);
  return lines;
}

template <typename T>
std::vector<T> random_values(Trial& trial, std::size_t count) {
  if constexpr (std::is_same_v<T, float>) return trial.random_floats(count);
  std::vector<T> values = trial.random_integers<T>(count, 201);
  for (T& each : values) each -= 100;
  return values;
}

template <typename T>
void check_product(Trial& trial, double tolerance) {
  const std::size_t m = trial.size("m");
  const std::size_t n = trial.size("n");
  const std::size_t k = trial.size("k");
  const bool is_row_bias = trial.choice("bias") == "row";
  const std::vector<T> a = random_values<T>(trial, m * k);
  const std::vector<T> b = random_values<T>(trial, k * n);
  const std::vector<T> bias = random_values<T>(trial, is_row_bias ? m : n);
  std::vector<T> c(m * n);
  trial.call({in("a", a), in("b", b), in("bias", bias), out("c", c), value("m", m), value("n", n),
              value("k", k)});

  const auto rows = lines_of(a, m, trial.choice("a") == "row-major");
  auto columns = lines_of(b, n, trial.choice("b") == "column-major");
  if (trial.choice("pairing") == "backwards") std::ranges::for_each(columns, std::ranges::reverse);
  const auto [outer, inner] = product_named(trial.choice("product"));
  const Operation finish = finish_named(trial.choice("finish"));
  const bool by_rows = trial.choice("c") == "row-major";

  std::vector<T> expected(c.size());
  for (std::size_t i = 0; i < c.size(); ++i) {
    const std::size_t row = by_rows ? i / n : i % m;
    const std::size_t col = by_rows ? i % n : i / m;
    const std::vector<double>& x = rows[row];
    const std::vector<double>& y = columns[col];
    const double total =
        std::inner_product(x.begin() + 1, x.end(), y.begin() + 1, inner(x[0], y[0]), outer, inner);
    expected[i] = static_cast<T>(finish(total, bias[is_row_bias ? row : col]));
  }
  CHECK_THAT(c, Matches(expected).within(tolerance).with_columns(by_rows ? n : m));
}

}  // namespace

TEST_CASE("each element combines a row with a column") {
  Trial trial;
  if (trial.choice("type") == "float") {
    // Each term is below 4, may be doubled, and goes through at most k + 5 roundings of half an
    // epsilon.
    const auto k = static_cast<double>(trial.size("k"));
    check_product<float>(trial, (k + 5) / 2 * epsilon * (8 * k + 1));
  } else {
    check_product<int>(trial, 0);
  }
}
