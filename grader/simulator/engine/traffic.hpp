#pragma once

#include "simulator/engine/request_model.hpp"
#include "simulator/engine/scene.hpp"

namespace cltutor::simulator {

/// Adds up what a launch's requests and branches cost, for each source line.
class Traffic {
 public:
  Traffic(const Scene& scene, Profile profile);

  /// Returns whether the lanes' bytes together are one stretch, from the first's to the last's.
  bool count(const Request& request);
  void count_block(std::uint32_t block, unsigned active, unsigned present, bool splits) {
    Visits& visits = visits_[block];
    ++visits.warps;
    visits.active += active;
    visits.present += present;
    if (splits && visits.split++ == 0)
      visits.first_split = scene_.moment(scene_.code.blocks[block].site);
  }
  void count_barrier() { ++result.barriers; }
  void count_group(std::size_t working_items);

  /// Completes the result, but for what the storages know.
  void finish();

  LaunchTraffic result;

 private:
  struct Visits {
    std::uint64_t warps = 0;
    std::uint64_t active = 0;
    std::uint64_t present = 0;
    std::uint64_t split = 0;
    LaunchMoment first_split{};
  };
  /// Sectors and the bytes that are used of them, or passes and ideal passes.
  using Cost = std::array<std::uint32_t, 2>;

  /// A step's lanes mostly keep their distances from one request to the next, and so its cost.
  struct Pattern {
    const Array* array = nullptr;
    std::size_t line = 0;
    Mask mask = 0;
    std::size_t bytes = 0;
    std::array<std::uint64_t, max_lanes> distances{};
    bool is_one_stretch = false;
    Sharing sharing{};
    std::array<Cost, 64>
        costs{};  ///< By where in a sector the first lane starts. Zeros if unknown.
  };

  std::size_t line_for(const Request& request);
  void learn(Pattern& pattern, const Request& request);
  Cost cost_of(const Request& request, LineTraffic& line);
  void note_reuse(const Request& request, LineTraffic& line);

  const Scene& scene_;
  Profile profile_;
  std::vector<Visits> visits_;
  std::vector<std::unique_ptr<Pattern>> patterns_;  ///< Two for each step, since a copy also reads.
  std::map<std::tuple<std::string, int, Access, Space, const Storage*>, std::size_t> lines_;
  std::vector<LaneAccess> lanes_;
};

}  // namespace cltutor::simulator
