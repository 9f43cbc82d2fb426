#include "base/messages/plan.hpp"

#include <algorithm>

#include "base/messages/call.hpp"

namespace cltutor {
namespace {

bool lies_within(std::size_t offset, std::size_t bytes, std::size_t size) {
  return bytes > 0 && offset <= size && bytes <= size - offset;
}

bool lies_in_buffer(const Plan& plan, std::size_t buffer, std::size_t offset, std::size_t bytes) {
  return buffer < plan.buffers.size() && lies_within(offset, bytes, plan.buffers[buffer]);
}

bool is_sound(const Plan& plan, const PlanLaunch& launch) {
  const auto is_there = [&](const PlanArgument& each) {
    return !each.buffer || lies_in_buffer(plan, *each.buffer, each.offset, each.bytes);
  };
  return launch.program < plan.programs.size() && launch.dimensions >= 1 &&
         launch.dimensions <= launch.global.size() && std::ranges::min(launch.local) > 0 &&
         std::ranges::all_of(launch.arguments, is_there);
}

bool is_sound(const Plan& plan, const PlanStep& step, const std::vector<Argument>& arguments,
              std::size_t tape_bytes) {
  using enum PlanStep::Kind;
  const bool has_data = !step.pattern.empty() || lies_within(step.from, step.bytes, tape_bytes);
  const bool has_source = lies_in_buffer(plan, step.source, step.from, step.bytes);
  const bool has_target = lies_in_buffer(plan, step.target, step.to, step.bytes);
  switch (step.kind) {
    case upload:
      return has_data && has_target;
    case download:
      return has_source;
    case copy:
      return has_source && has_target;
    case fill:
      return !step.pattern.empty() && has_target;
    case deliver:
      return has_data && step.target < arguments.size() && arguments[step.target].is_output() &&
             lies_within(step.to, step.bytes, arguments[step.target].bytes);
    case launch:
      return step.launch && is_sound(plan, *step.launch);
  }
  return false;
}

}  // namespace

std::optional<Remark> flaw_of(const Plan& plan, const std::vector<Argument>& arguments) {
  using enum PlanStep::Kind;
  // Sums of these cannot wrap round.
  double buffer_bytes = 0;
  double moved_bytes = 0;
  double constant_bytes = 0;
  for (const std::size_t bytes : plan.buffers) buffer_bytes += static_cast<double>(bytes);
  for (const PlanStep& step : plan.steps) {
    moved_bytes += static_cast<double>(step.bytes);
    if (step.kind != fill && step.pattern.size() > sizeof poison_word)
      constant_bytes += static_cast<double>(step.pattern.size());
  }
  const auto past = [](const char* topic, std::size_t limit) {
    return Remark{topic, {{"limit", limit}}};
  };
  if (plan.steps.size() > max_plan_steps) return past("plan.many_steps", max_plan_steps);
  if (std::ranges::count(plan.steps, launch, &PlanStep::kind) > std::ptrdiff_t{max_plan_launches})
    return past("plan.many_launches", max_plan_launches);
  if (plan.programs.size() > max_plan_programs)
    return past("plan.many_programs", max_plan_programs);
  if (std::max(buffer_bytes, moved_bytes) > max_plan_bytes)
    return past("plan.many_bytes", max_plan_bytes);
  if (constant_bytes > max_constant_bytes) return past("plan.host_values", max_constant_bytes);

  const Remark damaged{"plan.damaged"};
  if (plan.buffers.size() > max_plan_steps) return damaged;
  std::size_t tape_bytes = 0;
  for (const Argument& each : arguments) tape_bytes += each.bytes;
  for (const PlanStep& step : plan.steps) {
    if (!is_sound(plan, step, arguments, tape_bytes)) return damaged;
    if (step.kind == download) tape_bytes += step.bytes;
  }
  return std::nullopt;
}

}  // namespace cltutor
