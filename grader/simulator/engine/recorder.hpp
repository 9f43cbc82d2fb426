#pragma once

#include "simulator/engine/scene.hpp"

namespace cltutor::simulator {

/// Writes down what one group does around a moment, for the viewer. It only looks.
class Recorder {
 public:
  /// The lens must have a moment.
  Recorder(const Scene& scene, const Lens& lens, Profile profile);

  // Before and after a request is carried out.
  void begin(const Request& request);
  void end(const Request& request);
  /// A lane has left its array, or points into none.
  void refuse(const Request& request, unsigned lane, const Array* array, Pointer pointer);
  void assign(const Step& step, const Warp& warp, Mask lanes);
  /// These lanes are at the end of a block, and `taken` go to its first successor.
  void leave(const Block& block, const Warp& warp, Mask lanes, Mask taken);
  /// The group goes on from a barrier.
  void meet(std::uint32_t site);

  [[nodiscard]] bool is_full() const {
    return scene_.tick > moment_.tick && steps_.size() > bytes_;
  }
  /// `numbers` are the kernel's whole-number arguments, among which the length of a row may be.
  [[nodiscard]] Recording finish(bool group_has_ended, std::span<const std::int64_t> numbers);

 private:
  /// What a variable holds in one warp.
  struct Held {
    const Assignment* last = nullptr;
    std::size_t width = 0;
    std::string bytes{};
    Mask assigned = 0;
    Mask undefined = 0;
  };
  struct Whereabouts {
    Mask ended = 0;
    Mask waiting = 0;
  };
  struct Touching {
    std::string json{};
    bool is_of_other_warp = false;
  };

  /// Whether a step of this warp, or with null of the whole group, is written down.
  bool takes(const Warp* warp);
  void start_afresh();
  /// The start of a step's JSON.
  [[nodiscard]] std::string head(std::string_view kind, const Site& site, const Warp* warp,
                                 Mask lanes) const;
  [[nodiscard]] std::string describe(const Held& held, const Warp& warp, Mask lanes) const;
  [[nodiscard]] std::string describe_cost(const Request& request) const;
  [[nodiscard]] std::string describe_arrays() const;
  void look_for_rival(const Request& request);

  const Scene& scene_;
  LaunchMoment moment_;
  std::optional<std::size_t> only_warp_;
  std::size_t bytes_;
  Profile profile_;

  std::map<std::pair<std::uint32_t, std::uint32_t>, Held> variables_;  ///< By warp and number.
  std::map<std::uint32_t, Whereabouts> warps_;
  std::array<Touching, 2> rivals_;  ///< Since the last barrier, and before it.

  std::optional<std::uint64_t> first_tick_;
  std::vector<std::string> contents_;  ///< Of each array at that tick, as members of its JSON.
  std::string earlier_;                ///< Steps that stand for all that came before it.
  std::string steps_;
  std::optional<std::string> before_;  ///< What the running request has found in memory.
};

}  // namespace cltutor::simulator
