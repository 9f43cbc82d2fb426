#include "simulator/engine/budget.hpp"

#include <fmt/format.h>

namespace cltutor::simulator {
namespace {

constexpr std::uint64_t million = 1'000'000;
/// On the small inputs of `safety`, a group that needs more is in an endless loop.
constexpr std::uint64_t max_per_small_group = 400 * million;
constexpr std::uint64_t max_per_call = 8'000 * million;
/// A whole program may run as long as its user will wait.
constexpr std::uint64_t max_per_inspected_group = 20'000 * million;

}  // namespace

void end_with(const Scene& scene, const Fault& fault) {
  scene.report(fault);
  throw Endless{};
}

void Budget::group_begins(std::size_t index) {
  group_ = index;
  group_began_ = bridge().steps + unsettled_;
  check(0);
}

void Budget::launch_ends() {
  bridge().steps += unsettled_;
  tell_grader(Simulated{std::exchange(unsettled_, 0), scene_.launch.kernel, group_,
                        scene_.launch.groups()});
}

void Budget::settle(std::uint32_t loop_site) {
  launch_ends();
  const std::uint64_t in_group = bridge().steps - group_began_;
  const Mode mode = bridge().rules.mode;
  if (mode == Mode::strict && in_group > max_per_small_group) {
    end_with(scene_, {.code = Code::timeout,
                      .statement = {"ending.endless_kernel",
                                    {{"millions", max_per_small_group / million}},
                                    scene_.place_of(loop_site)},
                      .advice = {{"ending.loop_in_kernel"}}});
  }
  const std::string& kernel = scene_.launch.kernel;
  if (mode == Mode::inspect && in_group > max_per_inspected_group) {
    throw Exhausted{fmt::format(
        "one group of `{}` is still at line {} after the simulator's limit of {} million steps",
        kernel, scene_.place_of(loop_site).line, max_per_inspected_group / million)};
  }
  if (mode != Mode::inspect && bridge().steps > max_per_call)
    throw Exhausted{
        fmt::format("`{}` has not ended within the simulator's limit of {} million steps", kernel,
                    max_per_call / million)};
  if (Races::is_worn_out())
    throw Exhausted{
        "the program has run 2,000 million warps and barriers, which is the simulator's limit"};
}

}  // namespace cltutor::simulator
