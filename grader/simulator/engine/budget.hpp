#pragma once

#include "simulator/engine/scene.hpp"

namespace cltutor::simulator {

/// Keeps a launch within what can be simulated. It counts steps and not time, so the outcome is the
/// same on every machine. A step is one instruction of one lane, or about a nanosecond's work.
class Budget {
 public:
  explicit Budget(Scene& scene) : scene_(scene) {}

  void group_begins(std::size_t index);
  /// A warp costs something however few of its lanes are active, and so does an empty block.
  void spend(const Block& block, unsigned active) {
    unsettled_ += std::uint64_t{block.weight + 2} * (active + 4);
  }
  /// Before a loop goes round again. Throws `Exhausted` or `Endless` at a limit.
  void check(std::uint32_t loop_site) {
    if (unsettled_ > interval) settle(loop_site);
  }
  void launch_ends();

  struct Exhausted {
    std::string reason;
  };

 private:
  static constexpr std::uint64_t interval = 20'000'000;

  void settle(std::uint32_t loop_site);

  Scene& scene_;
  std::size_t group_ = 0;
  std::uint64_t unsettled_ = 0;
  std::uint64_t group_began_ = 0;
};

struct Endless {};
/// Reports a kernel that will never end, and throws `Endless`.
[[noreturn]] void end_with(const Scene& scene, const Fault& fault);

}  // namespace cltutor::simulator
