#include <cltutor/catch.hpp>

#include <functional>

#include "base/messages/message.hpp"

using namespace cltutor;

namespace {

using Kind = PlanStep::Kind;

/// Uploads x, launches, downloads, and delivers y.
Plan round_trip() {
  return {.buffers = {64},
          .programs = {{"kernel void k(global int* a) {}", ""}},
          .steps = {{.kind = Kind::upload, .bytes = 64},
                    {.launch = PlanLaunch{.kernel = "k", .arguments = {{0, 0, 64}}}},
                    {.kind = Kind::download, .bytes = 64},
                    {.kind = Kind::deliver, .target = 1, .from = 128, .bytes = 64}}};
}

std::string flaw_after(const std::function<void(Plan&)>& change) {
  Plan plan = round_trip();
  change(plan);
  const std::vector<Argument> arguments{
      {.name = "x", .type = "int", .bytes = 64},
      {.name = "y", .type = "int", .role = Argument::Role::out, .bytes = 64}};
  const Plan received = std::get<Plan>(decode(encode(plan)).value());
  return flaw_of(received, arguments).value_or(Remark{}).topic;
}

}  // namespace

TEST_CASE("a plan may touch only what is there") {
  CHECK(flaw_after([](Plan&) {}).empty());
  const std::vector<std::function<void(Plan&)>> damages{
      [](Plan& plan) { plan.steps[0].target = 1; },
      [](Plan& plan) { plan.steps[0].to = SIZE_MAX; },
      [](Plan& plan) { plan.steps[0].from = 128; },  // Before that has been downloaded.
      [](Plan& plan) { plan.steps[0].kind = Kind::fill; },
      [](Plan& plan) { plan.steps[1].launch.reset(); },
      [](Plan& plan) { plan.steps[1].launch->program = 1; },
      [](Plan& plan) { plan.steps[1].launch->dimensions = 4; },
      [](Plan& plan) { plan.steps[1].launch->arguments[0].offset = 1; },
      [](Plan& plan) { plan.steps[2].from = 1; },
      [](Plan& plan) { plan.steps[3].from = 129; },
      [](Plan& plan) { plan.steps[3].target = 0; },  // An input.
      [](Plan& plan) { plan.steps[3].to = 1; }};
  for (std::size_t i = 0; i < damages.size(); ++i) {
    INFO(i);
    CHECK(flaw_after(damages[i]) == "plan.damaged");
  }
}

TEST_CASE("a plan past a limit is told which") {
  CHECK(flaw_after([](Plan& plan) { plan.buffers = {64, SIZE_MAX}; }) == "plan.many_bytes");
  CHECK(flaw_after([](Plan& plan) { plan.programs.resize(17); }) == "plan.many_programs");
  CHECK(flaw_after([](Plan& plan) { plan.steps.resize(1004); }) == "plan.many_launches");
  CHECK(flaw_after([](Plan& plan) { plan.steps.resize(10'001); }) == "plan.many_steps");
  CHECK(flaw_after([](Plan& plan) { plan.steps[0].pattern.resize(65'537); }) == "plan.host_values");
}
