#include <cltutor/check.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

using namespace cltutor::check;

namespace {

/// Points or sites, as the function gets them.
struct Table {
  Table(Trial& trial, std::size_t rows, std::size_t columns, const std::string& layout)
      : count(rows),
        fields(columns),
        is_planar(layout == "planar"),
        values(trial.random_floats(rows * columns)) {
    // On this grid, a float holds every gap exactly.
    for (float& each : values) each = std::round(each * 4096) / 4096;
  }

  float& at(std::size_t row, std::size_t field) {
    return values[is_planar ? field * count + row : row * fields + field];
  }

  std::size_t count;
  std::size_t fields;
  bool is_planar;
  std::vector<float> values;
};

using Formula = double (*)(double, double);
using Numbers = std::vector<double>;

Formula gap_named(const std::string& gap) {
  if (gap == "periodic")
    return [](double p, double s) { return 1 - std::abs(1 - std::abs(p - s)); };
  if (gap == "mirrored") return [](double p, double s) { return std::abs(p + s); };
  return [](double p, double s) { return std::abs(p - s); };
}

Formula term_named(const std::string& term) {
  if (term == "scaled") return [](double w, double d) { return w * d; };
  if (term == "shifted") return [](double w, double d) { return w + d; };
  if (term == "fading") return [](double w, double d) { return w / (1 + d); };
  if (term == "levelling") return [](double w, double d) { return d / (w + d); };
  return [](double w, double d) { return std::sqrt(w + d); };
}

double sum(const Numbers& all) {
  return std::accumulate(all.begin(), all.end(), 0.0);
}

double dot(const Numbers& left, const Numbers& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

using Metric = double (*)(const Numbers&);

Metric metric_named(const std::string& metric) {
  if (metric == "euclid") return [](const Numbers& gaps) { return std::sqrt(dot(gaps, gaps)); };
  if (metric == "squared") return [](const Numbers& gaps) { return dot(gaps, gaps); };
  if (metric == "chebyshev") return [](const Numbers& gaps) { return std::ranges::max(gaps); };
  return sum;
}

double combined(const std::string& how, const Numbers& terms, const Numbers& weights) {
  if (how == "smallest") return std::ranges::min(terms);
  if (how == "largest") return std::ranges::max(terms);
  if (how == "quadratic") return std::sqrt(dot(terms, terms) / static_cast<double>(terms.size()));
  return how == "weighted" ? dot(terms, weights) / sum(weights) : sum(terms);
}

}  // namespace

TEST_CASE("each output combines the terms of all sites") {
  Trial trial;
  const auto dimensions = static_cast<std::size_t>(trial.number("dimensions"));
  Table points(trial, trial.size("n"), dimensions, trial.choice("points"));
  Table sites(trial, trial.size("m"), dimensions + 1, trial.choice("sites"));
  Numbers weights(sites.count);
  for (std::size_t j = 0; j < sites.count; ++j)
    weights[j] = sites.at(j, dimensions) = 1 + sites.at(j, dimensions) / 2;
  std::vector<float> result(points.count);
  trial.call({in("points", points.values), in("sites", sites.values), out("out", result)});

  const Formula gap = gap_named(trial.choice("gap"));
  const double stretch = trial.choice("gap") == "stretched" ? 1 : 0;
  const Metric metric = metric_named(trial.choice("metric"));
  const Formula term = term_named(trial.choice("term"));
  const std::string combination = trial.choice("combination");
  // Nothing is negative, so errors stay relative: under 16 epsilons in a term, and half of one for
  // each site in each of at most two sums.
  const bool adds = combination != "smallest" && combination != "largest";
  const double relative = (16 + (adds ? static_cast<double>(sites.count) : 0)) * epsilon;

  std::vector<float> expected;
  Numbers tolerances;
  Numbers gaps(dimensions);
  Numbers terms(sites.count);
  for (std::size_t i = 0; i < points.count; ++i) {
    for (std::size_t j = 0; j < sites.count; ++j) {
      for (std::size_t k = 0; k < dimensions; ++k)
        gaps[k] = (1 + stretch * static_cast<double>(k)) * gap(points.at(i, k), sites.at(j, k));
      terms[j] = term(weights[j], metric(gaps));
    }
    expected.push_back(static_cast<float>(combined(combination, terms, weights)));
    tolerances.push_back(relative * expected.back());
  }
  CHECK_THAT(result, Matches(expected).within(tolerances));
}
