#include "simulator/engine/traps.hpp"

namespace cltutor::simulator {
namespace {

struct Trap {
  std::uint64_t check;
  std::uint64_t lane;
  std::int64_t first;
  std::int64_t second;
};

/// The first lane's of each check. Never destroyed: a launch may run while a program ends.
std::vector<Trap>& traps() {
  static auto* const all = new std::vector<Trap>;
  return *all;
}

void report_trap(Scene& scene, const Warp& warp, const Trap& trap) {
  const Check& check = scene.code.checks[trap.check];
  const auto report = [&](Code kind, const char* topic, Figures figures) {
    figures.emplace_back("item", scene.item(warp, trap.lane));
    scene.report(kind, topic, check.site, figures, scene.moment(check.site, warp, trap.lane));
  };
  switch (check.kind) {
    case Check::Kind::branch:
      return scene.report_use(trap.first, check.site, "branch");
    case Check::Kind::overflow:
      return report(Code::undefined_operation, "operation.overflow",
                    {{"sum", std::to_string(trap.first) + ' ' + check.detail + ' ' +
                                 std::to_string(trap.second)},
                     {"type", check.bits > 32 ? "long" : "int"}});
    case Check::Kind::index:
      return report(Code::out_of_bounds, "bounds.dimension",
                    {{"index", trap.first}, {"count", trap.second}});
    case Check::Kind::unreachable:
      return report(Code::undefined_operation, "operation.unreachable", {});
    case Check::Kind::division:
      return scene.doubt("clue.division", check.site);
    case Check::Kind::range:
      return scene.doubt("clue.empty_range", check.site, {{"function", check.detail}});
  }
}

}  // namespace

extern "C" void cltutor_trap(std::uint64_t check, std::uint64_t lane, std::int64_t first,
                             std::int64_t second) {
  has_traps = true;
  if (std::ranges::count(traps(), check, &Trap::check) == 0)
    traps().push_back({check, lane, first, second});
}

void report_traps(Scene& scene, const Warp& warp) {
  for (const Trap& each : traps()) report_trap(scene, warp, each);
  traps().clear();
  has_traps = false;
}

}  // namespace cltutor::simulator
