#include <cltutor/check.hpp>

#include <algorithm>
#include <cstdlib>
#include <numeric>

using namespace cltutor::check;

namespace {

using Indices = std::vector<std::uint32_t>;

/// The long rows lie far apart, so that no warp has two of them.
Indices random_lengths(Trial& trial) {
  Indices lengths = trial.random_integers<std::uint32_t>(trial.size("rows"), 16);
  for (std::uint32_t& each : lengths) each = each == 0 ? 0 : 2 + each % 4;
  lengths.back() = 1;
  const std::size_t count = trial.size("long_rows");
  const std::size_t longest = trial.size("longest");
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t row = (2 * i + 1) * lengths.size() / (2 * count);
    lengths[row] = static_cast<std::uint32_t>(longest - i * longest / (2 * count));
  }
  return lengths;
}

/// Where each row begins, if they are stored in order or in a random one.
Indices firsts_of(Trial& trial, const Indices& lengths, bool is_shuffled) {
  Indices order(lengths.size());
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t i = 1; is_shuffled && i < order.size(); ++i)
    std::swap(order[i], order[(trial.random() >> 32) % (i + 1)]);
  Indices firsts(lengths.size());
  std::uint32_t next = 0;
  for (const std::uint32_t row : order) {
    firsts[row] = next;
    next += lengths[row];
  }
  return firsts;
}

Indices bounds_of(const std::string& format, const Indices& firsts, const Indices& lengths) {
  Indices bounds(format == "starts" ? 1 : 0);
  for (std::size_t row = 0; row < firsts.size(); ++row) {
    if (format == "pairs") bounds.push_back(firsts[row]);
    bounds.push_back(lengths[row] + (format == "pairs" ? 0 : firsts[row]));
  }
  return bounds;
}

std::vector<int> random_values(Trial& trial, std::size_t count) {
  std::vector<int> values = trial.random_integers<int>(count, 201);
  for (int& each : values) each -= 100;
  return values;
}

bool counts(const std::string& filter, std::size_t row, std::size_t col, int value, int x) {
  if (filter == "lower") return col <= row;
  if (filter == "upper") return row <= col;
  if (filter == "stripes") return (row + col) % 3 > 0;
  return filter == "active" ? x >= -49 : std::abs(value) > 24;
}

int term_of(const std::string& term, int value, int x) {
  if (term == "product") return value * x;
  if (term == "path") return value + x;
  if (term == "gap") return x - 2 * value;
  if (term == "smaller") return std::min(value, x);
  return value >= 0 ? x : -x;
}

int own_term(const std::string& own, const std::vector<int>& x, std::size_t row, int length) {
  if (own == "next") return row + 1 < x.size() ? x[row + 1] : x.front();
  if (own == "length") return x[row] + length;
  return own == "negated" ? -x[row] : x[row];
}

int combined(const std::string& how, const std::vector<int>& terms) {
  if (how == "smallest") return std::ranges::min(terms);
  if (how == "largest") return std::ranges::max(terms);
  if (how == "parity") return std::reduce(terms.begin(), terms.end(), 0, std::bit_xor());
  return std::reduce(terms.begin(), terms.end());
}

}  // namespace

TEST_CASE("each element of y combines the terms of its row") {
  Trial trial;
  const Indices lengths = random_lengths(trial);
  const Indices firsts = firsts_of(trial, lengths, trial.choice("bounds") == "pairs");
  const Indices bounds = bounds_of(trial.choice("bounds"), firsts, lengths);
  const std::size_t rows = lengths.size();
  const std::size_t entries = std::reduce(lengths.begin(), lengths.end());
  const std::vector<int> values = random_values(trial, entries);
  const std::vector<int> x = random_values(trial, rows);
  const Indices cols = trial.random_integers<std::uint32_t>(entries, rows);
  Indices columns = cols;
  if (trial.choice("numbering") == "from-one") {
    for (std::uint32_t& each : columns) ++each;
  }
  std::vector<int> y(rows);
  trial.call({in("values", values), in("columns", columns), in("bounds", bounds), in("x", x),
              out("y", y)});

  const std::string filter = trial.choice("filter");
  const std::string term = trial.choice("term");
  const std::string own = trial.choice("own");
  const std::string how = trial.choice("operator");
  std::vector<int> expected;
  for (std::size_t row = 0; row < rows; ++row) {
    std::vector<int> terms{own_term(own, x, row, static_cast<int>(lengths[row]))};
    for (std::size_t k = firsts[row]; k < firsts[row] + lengths[row]; ++k) {
      if (counts(filter, row, cols[k], values[k], x[cols[k]]))
        terms.push_back(term_of(term, values[k], x[cols[k]]));
    }
    expected.push_back(combined(how, terms));
  }
  CHECK_THAT(y, Matches(expected));
}
