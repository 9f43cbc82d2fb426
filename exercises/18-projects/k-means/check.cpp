#include <cltutor/check.hpp>

#include <algorithm>

using namespace cltutor::check;

namespace {

constexpr std::size_t dims = 4;
using Numbers = std::vector<std::int32_t>;

std::int32_t nearest_centre(const std::int32_t* point, const Numbers& centres) {
  Numbers distances(centres.size() / dims);
  for (std::size_t i = 0; i < centres.size(); ++i) {
    distances[i / dims] += (point[i % dims] - centres[i]) * (point[i % dims] - centres[i]);
  }
  return static_cast<std::int32_t>(std::ranges::min_element(distances) - distances.begin());
}

void make_round(const Numbers& points, Numbers& centres, Numbers& labels) {
  Numbers sums(centres.size());
  Numbers counts(centres.size() / dims);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    labels[i] = nearest_centre(&points[i * dims], centres);
    ++counts[labels[i]];
    for (std::size_t d = 0; d < dims; ++d) sums[labels[i] * dims + d] += points[i * dims + d];
  }
  for (std::size_t i = 0; i < centres.size(); ++i) {
    if (counts[i / dims] > 0) centres[i] = sums[i] / counts[i / dims];
  }
}

}  // namespace

TEST_CASE("centres and labels are those after all rounds") {
  Trial trial;
  const auto rounds = static_cast<std::uint32_t>(trial.size("rounds"));
  const Numbers points = trial.random_integers<std::int32_t>(trial.size("n") * dims, 256);
  // One near each corner. Clusters then have like sizes, and atomics like costs, for every seed.
  Numbers centres = trial.random_integers<std::int32_t>(trial.size("k") * dims, 32);
  for (std::size_t i = 0; i < centres.size(); ++i) {
    centres[i] += (i / dims >> i % dims & 1) == 0 ? 16 : 176;
  }
  Numbers expected_centres = centres;
  Numbers labels(trial.size("n"));
  trial.call({in("points", points), in_out("centres", centres), out("labels", labels),
              value("rounds", rounds)});

  Numbers expected_labels(labels.size());
  for (std::uint32_t round = 0; round < rounds; ++round) {
    make_round(points, expected_centres, expected_labels);
  }
  CHECK_THAT(centres, Matches(expected_centres).with_columns(dims));
  CHECK_THAT(labels, Matches(expected_labels));
}
