#include "children/student/recorder.hpp"

#include <algorithm>
#include <optional>

#include "children/student/tape.hpp"

namespace cltutor::tracer {
namespace {

using StepKind = PlanStep::Kind;

struct Recording {
  Plan plan{};
  Tape tape{};
  std::map<int, std::size_t> buffers{};  ///< From a storage's id to its index in the plan.
  std::set<int> changed_on_device{};
  std::size_t constant_bytes = 0;
  std::size_t downloaded_bytes = 0;
  Place command{};

  std::size_t index_of(const Storage& storage) {
    const auto [entry, is_new] = buffers.try_emplace(storage.id, plan.buffers.size());
    if (is_new) plan.buffers.push_back(storage.bytes);
    return entry->second;
  }
};
std::optional<Recording> recording;

std::vector<std::uint8_t> as_pattern(std::span<const std::byte> bytes) {
  const auto* const first = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return {first, first + bytes.size()};
}

PlanStep step_for(StepKind kind, std::size_t target, std::size_t offset, const Tape::Piece& piece) {
  return {.kind = kind,
          .target = target,
          .to = offset + piece.offset,
          .from = piece.on_tape.value_or(0),
          .bytes = piece.bytes,
          .pattern = as_pattern(piece.pattern)};
}

/// Such as an output that a buffer wraps, or the part of a mapping that the host has left alone.
bool is_unwritten(const Tape::Piece& piece) {
  return std::ranges::equal(piece.pattern, std::as_bytes(std::span(&poison_word, 1)));
}

/// An unmap counts as an upload, but a driver moves nothing that is never asked for again.
void drop_unused_uploads(std::vector<PlanStep>& steps) {
  std::set<std::size_t> used_later;
  std::vector<PlanStep> kept;
  std::ranges::reverse(steps);
  for (PlanStep& step : steps) {
    if (step.kind == StepKind::upload && !used_later.contains(step.target)) continue;
    if (step.kind == StepKind::download || step.kind == StepKind::copy)
      used_later.insert(step.source);
    for (const PlanArgument& each : step.launch.value_or(PlanLaunch{}).arguments) {
      if (each.buffer) used_later.insert(*each.buffer);
    }
    kept.push_back(std::move(step));
  }
  steps.assign(kept.rbegin(), kept.rend());
}

}  // namespace

void begin_plan() {
  recording.reset();
  if (!bridge().rules.records_plan) return;
  Tape& tape = recording.emplace().tape;
  for (const Region& each : state().regions)
    each.argument.is_input() ? tape.append(each.bytes) : tape.skip(each.bytes.size());
}

void refuse_plan(const Remark& why) {
  if (!recording) return;
  recording.reset();
  report({.code = Code::not_replayable, .statement = why, .advice = {{"plan.rule"}}});
}

void plan_command(const Place& place) {
  if (recording) recording->command = place;
}

void plan_upload(const Storage& storage, std::size_t offset, std::span<const std::byte> data) {
  if (!recording) return;
  Plan& plan = recording->plan;
  for (const Tape::Piece& piece : recording->tape.trace_upload(data)) {
    if (is_unwritten(piece)) continue;
    if (piece.pattern.size() > sizeof poison_word) {
      if (recording->constant_bytes == 0) plan.first_constant = recording->command;
      recording->constant_bytes += piece.pattern.size();
    }
    if (recording->constant_bytes > max_constant_bytes) {
      return refuse_plan({"plan.host_values", {{"limit", max_constant_bytes}}, recording->command});
    }
    plan.steps.push_back(step_for(StepKind::upload, recording->index_of(storage), offset, piece));
  }
}

void plan_download(const Storage& storage, std::size_t offset, std::size_t bytes) {
  // The host has all else already, as when it maps a buffer in order to fill it.
  if (!recording || !recording->changed_on_device.contains(storage.id)) return;
  if ((recording->downloaded_bytes += bytes) > max_plan_bytes)
    return refuse_plan({"plan.many_bytes", {{"limit", max_plan_bytes}}, recording->command});
  recording->tape.append({&storage.data[offset], bytes});
  recording->plan.steps.push_back({.kind = StepKind::download,
                                   .source = recording->index_of(storage),
                                   .from = offset,
                                   .bytes = bytes});
}

void plan_copy(const Storage& target, std::size_t to, const Storage& source, std::size_t from,
               std::size_t bytes) {
  if (!recording) return;
  recording->changed_on_device.insert(target.id);
  recording->plan.steps.push_back({.kind = StepKind::copy,
                                   .target = recording->index_of(target),
                                   .to = to,
                                   .source = recording->index_of(source),
                                   .from = from,
                                   .bytes = bytes});
}

void plan_fill(const Storage& storage, std::size_t offset, std::size_t bytes,
               std::span<const std::byte> pattern) {
  if (!recording) return;
  recording->changed_on_device.insert(storage.id);
  recording->plan.steps.push_back(step_for(StepKind::fill, recording->index_of(storage), offset,
                                           {.bytes = bytes, .pattern = pattern}));
}

void plan_launch(const Kernel& kernel, const Launch& launch,
                 const std::array<std::size_t, 3>& offset) {
  if (!recording) return;
  if (kernel.source->text.empty()) return refuse_plan({"plan.no_source", {}, launch.place});
  std::vector<PlanProgram>& programs = recording->plan.programs;
  const PlanProgram program{kernel.source->text, kernel.source->options};
  const auto index =
      static_cast<std::size_t>(std::ranges::find(programs, program) - programs.begin());
  if (index == programs.size()) programs.push_back(program);

  PlanLaunch planned{.program = index,
                     .kernel = kernel.name,
                     .dimensions = launch.dimensions,
                     .offset = offset,
                     .global = launch.global,
                     .local = launch.local,
                     .arguments = kernel.values};
  for (std::size_t i = 0; i < kernel.buffers.size(); ++i) {
    if (const auto& memory = kernel.buffers[i])
      planned.arguments[i] = {recording->index_of(*memory->storage), memory->offset, memory->bytes};
  }
  recording->changed_on_device.insert(launch.may_write.begin(), launch.may_write.end());
  recording->plan.steps.push_back({.launch = std::move(planned)});
}

void end_plan() {
  if (!recording) return;
  Plan& plan = recording->plan;
  for (std::size_t i = 0; i < state().regions.size(); ++i) {
    const Region& output = state().regions[i];
    if (!output.argument.is_output()) continue;
    for (const Tape::Piece& piece : recording->tape.trace_output(output.bytes)) {
      if (piece.pattern.size() > sizeof poison_word)
        return refuse_plan({"plan.host_output", {{"argument", output.argument.name}}});
      plan.steps.push_back(step_for(StepKind::deliver, i, 0, piece));
    }
  }
  drop_unused_uploads(plan.steps);
  tell_grader(plan);
  recording.reset();
}

}  // namespace cltutor::tracer
