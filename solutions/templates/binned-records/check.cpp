#include <cltutor/check.hpp>

#include <algorithm>
#include <bitset>
#include <climits>
#include <cstdlib>
#include <numeric>

using namespace cltutor::check;

namespace {

constexpr int bin_count = 32;

bool counts(const std::string& filter, int flags) {
  const std::bitset<8> bits(flags);
  if (filter == "low-bits") return bits[0] || bits[1];
  if (filter == "threshold") return bits[6] || bits[7];
  if (filter == "majority") return bits.count() > 3;
  return filter == "veto" ? !bits[4] || !bits[5] : flags % 3 > 0;
}

int slot_of(const std::string& slot, int x, int y) {
  if (slot == "cells") return y / 17 * 6 + x / 17 - 2;
  if (slot == "diagonals") return (x + y) / 4 - 9;
  if (slot == "distances") return std::abs(x - y) / 2 - 2;
  if (slot == "corners") return std::max(x, y) / 2 - 15;
  return slot == "rings" ? (x * x + y * y) / 400 - 3 : x * y / 200 - 1;
}

std::optional<int> bin_of(const std::string& outside, int slot) {
  if (slot >= 0 && slot < bin_count) return slot;
  if (outside == "dropped") return std::nullopt;
  if (outside == "last") return bin_count - 1;
  if (outside == "clamped") return slot < 0 ? 0 : bin_count - 1;
  const int wrapped = slot < 0 ? slot + bin_count : slot - bin_count;
  return outside == "wrapped" ? wrapped : bin_count - 1 - wrapped;
}

int term_of(const std::string& term, int x, int y, int value) {
  if (term == "magnitude") return std::abs(value);
  if (term == "tilted") return value + x - y;
  return term == "scaled" ? value * (1 + x % 4) : value;
}

int combined(const std::string& how, const std::vector<int>& terms) {
  if (how == "smallest") return terms.empty() ? INT_MAX : std::ranges::min(terms);
  if (how == "largest") return terms.empty() ? INT_MIN : std::ranges::max(terms);
  if (how == "parity") return std::reduce(terms.begin(), terms.end(), 0, std::bit_xor());
  return std::reduce(terms.begin(), terms.end());
}

}  // namespace

TEST_CASE("each bin combines the terms of its records") {
  Trial trial;
  const std::size_t n = trial.size("n");
  const bool is_planar = trial.choice("layout") == "planar";
  std::vector<int> fields(4 * n);
  std::vector<std::array<int, 4>> records(n);
  for (std::size_t at = 0; at < fields.size(); ++at) {
    constexpr std::array lowest{0, 0, -1000, 0};
    constexpr std::array range{100, 100, 2001, 256};
    const std::size_t field = is_planar ? at / n : at % 4;
    fields[at] = lowest[field] + static_cast<int>((trial.random() >> 32) % range[field]);
    records[is_planar ? at % n : at / 4][field] = fields[at];
  }
  std::vector<int> bins(bin_count);
  trial.call({in("records", fields), out("bins", bins)});

  const std::string filter = trial.choice("filter");
  const std::string slot = trial.choice("slot");
  const std::string outside = trial.choice("outside");
  const std::string term = trial.choice("term");
  std::vector<std::vector<int>> terms(bin_count);
  for (const auto& [x, y, value, flags] : records) {
    const std::optional<int> bin = bin_of(outside, slot_of(slot, x, y));
    if (bin && counts(filter, flags)) terms.at(*bin).push_back(term_of(term, x, y, value));
  }
  std::vector<int> expected;
  expected.reserve(terms.size());
  for (const auto& each : terms) expected.push_back(combined(trial.choice("operator"), each));
  CHECK_THAT(bins, Matches(expected));
}
