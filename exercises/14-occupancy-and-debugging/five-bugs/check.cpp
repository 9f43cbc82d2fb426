#include <cltutor/check.hpp>

#include <algorithm>
#include <cstring>

using namespace cltutor::check;

namespace {

std::vector<Command> downloads_in(const Conduct& conduct) {
  std::vector<Command> downloads = conduct.commands;
  std::erase_if(downloads, [](const Command& each) {
    return each.kind != Command::Kind::read && !each.map_reads;
  });
  return downloads;
}

/// Besides the smoothed heights, two more numbers must come from the device.
void require_summary_from_kernels(const Trial& trial, const Conduct& conduct, std::size_t n) {
  std::size_t bytes = 0;
  Line last;
  for (const Command& each : downloads_in(conduct)) {
    bytes += each.bytes;
    last = each.at;
  }
  const std::size_t numbers = bytes / sizeof(std::int32_t);
  if (numbers != n && numbers != n + 1) return;
  trial.refuse("not-on-device", last,
               "The last download is at {here}, and `ascent` and `highest` have not both come "
               "from the device. Mend the kernel that computes them, and fetch its results.");
}

/// If those two are all that comes down besides, the host must hand them on as they came.
void require_summary_unchanged(const Trial& trial, const Conduct& conduct, std::size_t n,
                               const std::array<std::int32_t, 2>& summary) {
  std::size_t other_bytes = 0;
  std::string fetched;
  Line last;
  for (const Command& each : downloads_in(conduct)) {
    if (each.bytes > sizeof(summary)) {
      other_bytes += each.bytes;
    } else {
      fetched += each.first_bytes;
      last = each.at;
    }
  }
  if (other_bytes != n * sizeof(std::int32_t) || fetched.size() != sizeof(summary)) return;
  std::array<std::int32_t, 2> from_device{};
  std::memcpy(from_device.data(), fetched.data(), fetched.size());
  if (std::ranges::is_permutation(from_device, summary)) return;
  trial.refuse("not-on-device", last,
               "After the download at {here}, the host changes `ascent` or `highest`. Mend the "
               "kernel that computes them, and hand on its results as they are.");
}

}  // namespace

TEST_CASE("the track is smoothed and summed up") {
  Trial trial;
  const std::size_t n = trial.size("n");
  auto heights = trial.random_integers<std::int32_t>(n, 1000);
  // The track climbs at every multiple of 256, so that a step which is lost there shows with any
  // seed.
  for (std::size_t i = 256; i < n; i += 256) {
    heights[i - 2] = heights[i - 1] = heights[i - 1] / 2;
    heights[i] = heights[std::min(i + 1, n - 1)] = 500 + heights[i] / 2;
  }
  for (std::int32_t& each : heights) each -= static_cast<std::int32_t>(trial.size("depth"));
  std::vector<std::int32_t> smoothed(n);
  std::vector<std::int32_t> ascent(1);
  std::vector<std::int32_t> highest(1);
  trial.call({in("heights", heights), out("smoothed", smoothed), out("ascent", ascent),
              out("highest", highest)});
  const auto conduct = trial.conduct();
  if (conduct && n > 1000) require_summary_from_kernels(trial, *conduct, n);
  if (conduct) require_summary_unchanged(trial, *conduct, n, {ascent[0], highest[0]});

  std::vector<std::int32_t> expected(n);
  std::vector<std::int32_t> expected_ascent(1);
  for (std::size_t i = 0; i < n; ++i) {
    const auto [low, high] =
        std::minmax(heights[i == 0 ? 0 : i - 1], heights[std::min(i + 1, n - 1)]);
    expected[i] = std::clamp(heights[i], low, high);
    if (i > 0) expected_ascent[0] += std::max(expected[i] - expected[i - 1], 0);
  }
  const std::vector<std::int32_t> expected_highest{std::ranges::max(expected)};
  REQUIRE_THAT(smoothed, Matches(expected));
  REQUIRE_THAT(ascent, Matches(expected_ascent));
  CHECK_THAT(highest, Matches(expected_highest));
}
