// What a compute unit holds. The simulator tells a group's size and its local memory. It has no
// notion of registers or of a unit's limits, so the question states those.
#include "quiz/kinds/all.hpp"

namespace cltutor::quiz {
namespace {

constexpr const char* tile_kernel = R"(
__kernel void work(__global float* out, __local float* tile) {
  __local float firsts[512];
  const int id = get_local_id(0);
  for (int k = 0; k < $each; ++k) tile[k * get_local_size(0) + id] = k;
  firsts[id] = tile[id];
  out[get_global_id(0)] = firsts[id];
})";

struct Residence {
  int group_places = 0;
  int warp_places = 0;
  int unit_registers = 65536;
  int unit_kib = 0;
  int group = 0;
  int registers = 0;  ///< Of a work-item.
  int each = 0;       ///< Floats of the tile, for each work-item.
};

Residence draw_residence(Draft& draft) {
  // A braced list is evaluated in order.
  const Residence drawn{.group_places = draft.pick("group_places", {8, 16, 32}),
                        .warp_places = draft.pick("warp_places", {48, 64}),
                        .unit_kib = draft.pick("unit_kib", {64, 96, 100, 128}),
                        .group = draft.pick("group", {64, 96, 128, 160, 192, 256}),
                        .registers = draft.let("registers", 8 * draft.roll(4, 14)),
                        .each = draft.draw("each", 4, 22)};
  draft.ask(
      "A compute unit has places for $group_places groups and for $warp_places warps of 32 lanes. "
      "It has 65536 registers and $unit_kib KiB of local memory. It takes in whole groups, and "
      "nothing is rounded up or kept for the driver.");
  draft.show(tile_kernel);
  draft.ask(
      "This kernel runs in groups of $group, and takes $registers registers for each work-item. "
      "The host gives `tile` $each floats of 4 bytes for each work-item of a group. Both local "
      "arrays take their full size.");
  return drawn;
}

/// Lets groups move in until one does not fit, with what the simulator says that a group takes.
int simulated_warps(Draft& draft, const Residence& unit) {
  draft.let("each", unit.each);
  const Range range{
      .global = {unit.group}, .local = {unit.group}, .local_bytes = 4 * unit.each * unit.group};
  const Launch launch =
      draft.run(draft.kernel(tile_kernel), range, {zeros(unit.group)}).traffic().launch;
  const auto items = static_cast<int>(launch.group_size());
  const auto fit = [&](int groups) {
    return groups <= unit.group_places && groups * items <= unit.warp_places * Bench::lanes &&
           groups * items * unit.registers <= unit.unit_registers &&
           groups * static_cast<int>(launch.local_bytes) <= unit.unit_kib * 1024;
  };
  int groups = 0;
  while (fit(groups + 1)) ++groups;
  return groups * items / Bench::lanes;
}

int reasoned_warps(Draft& draft, const Residence& unit) {
  const int warps = draft.let("warps", unit.group / Bench::lanes);
  const int bytes = draft.let("bytes", 4 * (512 + unit.each * unit.group));
  const int registers = draft.let("group_registers", unit.group * unit.registers);
  const Numbers fits =
      draft.let("fits", Numbers{unit.group_places, unit.warp_places / warps,
                                unit.unit_registers / registers, unit.unit_kib * 1024 / bytes});
  return draft.let("resident", warps * draft.let("groups", distinct(fits).front()));
}

constexpr const char* about_limits =
    "A group takes $warps warps, $group_registers registers and 4 × (512 + $each × $group) = "
    "$bytes bytes. So the places for groups, the places for warps, the registers and local memory "
    "have room for $fits groups. The least is $groups, which gives $resident warps.";

void occupancy(Draft& draft) {
  const Residence unit = draw_residence(draft);
  draft.ask("What is the occupancy: the resident warps, as a share of the places for warps?");
  const double simulated = simulated_warps(draft, unit);
  draft.answer(
      {100 * simulated / unit.warp_places, 100.0 * reasoned_warps(draft, unit) / unit.warp_places},
      "%", 1);
  draft.explain(about_limits);
  draft.explain("The occupancy is $resident / $warp_places = $key%.");
}

void occupancy_limit(Draft& draft) {
  const Residence unit = draw_residence(draft);
  draft.ask("Which of these changes, each by itself, let the unit hold more warps?");
  const int simulated = simulated_warps(draft, unit);
  const int reasoned = reasoned_warps(draft, unit);
  draft.explain(about_limits);
  for (const int change : draft.several(5, 0, 6)) {
    Residence changed = unit;
    const auto to = [&](int& field, int value, const char* words) {
      field = draft.let("new", value);
      return words;
    };
    const char* const text =
        change == 0   ? to(changed.registers, unit.registers - 8 * draft.roll(1, 2),
                           "A work-item takes only $new registers.")
        : change == 1 ? to(changed.each, unit.each / 2,
                           "The loop and `tile` have only $new floats for each work-item.")
        : change == 2 ? to(changed.group, unit.group * 2,
                           "Groups have $new work-items, and `tile` grows with them.")
        : change == 3 ? to(changed.group, unit.group - 32,
                           "Groups have $new work-items, and `tile` shrinks with them.")
        : change == 4
            ? to(changed.unit_kib, unit.unit_kib + 32, "The unit has $new KiB of local memory.")
        : change == 5
            ? to(changed.group_places, unit.group_places * 2,
                 "The unit has places for $new groups.")
            : to(changed.unit_registers, 2 * unit.unit_registers, "The unit has $new registers.");
    const bool gains = simulated_warps(draft, changed) > simulated;
    draft.option(
        text, {gains, reasoned_warps(draft, changed) > reasoned},
        "There is then room for $fits groups, which gives $groups × $warps = $resident warps.");
  }
}

}  // namespace

std::vector<Kind> occupancy_kinds() {
  return {{"quiz-occupancy", "Occupancy", in_lessons({14}), occupancy},
          {"quiz-occupancy-limit", "What limits occupancy", in_lessons({14}), occupancy_limit}};
}

}  // namespace cltutor::quiz
