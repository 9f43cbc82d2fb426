// Races, barriers and bounds.
#include "base/text.hpp"
#include "quiz/kinds/all.hpp"

namespace cltutor::quiz {
namespace {

void race(Draft& draft) {
  const int group = draft.pick("group", {8, 16, 16});
  const int n = draft.let("n", group * draft.roll(2, 3));
  const int scale = draft.pick("scale", {1, 3, 5});
  const int shift = draft.draw("shift", 2, 11);
  const int fence = draft.one_of({0, 1, 2, 2, 2});
  draft.let("barrier", fence == 0   ? ""
                       : fence == 1 ? "\n  barrier(CLK_LOCAL_MEM_FENCE);"
                                    : "\n  barrier(CLK_GLOBAL_MEM_FENCE);");
  const std::string source = R"(
__kernel void mix_up(__global int* data) {
  const int i = get_global_id(0);
  const int value = data[($scale * i + $shift) % $n];$barrier
  data[i] = value + 1;
})";
  draft.ask("This kernel is launched with $n work-items, in groups of $group.");
  draft.show(source);
  draft.ask(
      "Is there a data race between the work-items with these global ids? Name each pair that has "
      "one.");
  draft.explain(
      std::string("Each work-item writes only its own element. So two of them can race only if one "
                  "reads the other's. ") +
      (fence == 0 ? "Nothing orders that read and the write, not even within a warp."
       : fence == 1
           ? "The barrier's fence is for local memory, and does not order accesses to `data`."
           : "The barrier orders that read and the write, but only within a group."));

  // To learn about one pair, every other work-item is given a copy of the data for itself.
  const std::string for_pair =
      replace_all(source, "get_global_id(0);",
                  "get_global_id(0);\n  data += i == $one || i == $other ? 0 : (i + 1) * $n;");
  const auto read_by = [&](int item) { return (scale * item + shift) % n; };
  while (draft.wants_options()) {
    const int reader = draft.roll(0, n - 1);
    const int writer = draft.one_in(fence == 2 ? 5 : 2) ? draft.roll(0, n - 1) : read_by(reader);
    if (reader == writer) continue;
    const int one = draft.let("one", std::min(reader, writer));
    const int other = draft.let("other", std::max(reader, writer));
    draft.let("first_read", read_by(one));
    draft.let("second_read", read_by(other));
    const bool meet = read_by(one) == other || read_by(other) == one;
    const bool is_ordered = fence == 2 && one / group == other / group;
    const Seen seen =
        draft.run(draft.kernel(for_pair), {{n}, {group}}, {zeros((n + 1) * n)}, Code::data_race);
    draft.option(
        "$one and $other", {seen.has(Code::data_race), meet && !is_ordered},
        std::string("Work-item $one reads element $first_read, and $other reads $second_read. ") +
            (!meet        ? "Neither reads what the other writes."
             : is_ordered ? "They are in one group, so the barrier orders them."
             : fence == 2 ? "They are in different groups."
                          : "One reads what the other writes."));
  }
}

void legal_barriers(Draft& draft) {
  const int group = draft.pick("group", {16, 32, 64});
  const int items = draft.let("items", group * draft.roll(4, 8));
  draft.ask(
      "A kernel is launched with $items work-items, in groups of $group. It holds `if (CONDITION) "
      "barrier(CLK_LOCAL_MEM_FENCE);`. With which conditions is this launch legal?");
  draft.explain(
      "Within each group, all work-items must reach the barrier, or none. Groups may differ from "
      "each other.");
  while (draft.wants_options()) {
    const int shape = draft.roll(0, 3);
    const int half = group / 2;
    const int limit = draft.let("limit", shape == 0   ? half * draft.roll(2, items / half - 1)
                                         : shape == 1 ? half / 2 * draft.roll(1, 6)
                                         : shape == 2 ? draft.roll(1, 3)
                                                      : half * draft.roll(1, 6));
    constexpr std::array conditions{"get_global_id(0) < $limit", "get_local_id(0) < $limit",
                                    "get_group_id(0) > $limit",
                                    "get_global_id(0) / $limit % 2 == 0"};
    draft.let("condition", conditions.at(shape));
    const bool is_legal = shape == 2 || (shape == 1 ? limit >= group : limit % group == 0);
    const Kernel kernel = draft.kernel(
        "__kernel void meet(__global int* out) { if ($condition) barrier(CLK_LOCAL_MEM_FENCE); }");
    const Seen seen = draft.run(kernel, {{items}, {group}}, {zeros(1)}, Code::barrier_divergence);
    draft.let("parted", limit / group);
    draft.option(
        "`$condition`", {!seen.has(Code::barrier_divergence), is_legal},
        shape == 2   ? "All work-items of a group have the same group id."
        : shape == 1 ? (is_legal ? "Every local id is below $limit."
                                 : "Only $limit of a group's $group work-items arrive.")
        : is_legal ? "$limit is a multiple of $group, so the condition changes only between groups."
                   : "The condition changes at global id $limit, which is inside group $parted.");
  }
}

void overrun(Draft& draft) {
  const int stride = draft.draw("stride", 2, 7);
  const int first = draft.draw("first", 1, 20);
  const int n = draft.draw("n", 200, 900);
  const int items = draft.let("items", 64 * parts_for(n, 64));
  draft.ask("`in` and `out` hold $n floats each. This kernel is launched with $items work-items.");
  const Kernel kernel = draft.show_kernel(R"(
__kernel void thin_out(__global const float* in, __global float* out) {
  const int i = get_global_id(0);
  if (i < $n) out[i] = in[$stride * i + $first];
})");
  draft.ask("What is the lowest global id of a work-item that reads outside `in`?");
  // The simulator takes the work-items in order, and names the first that goes outside.
  const Seen seen = draft.run(kernel, {{items}, {64}}, {zeros(n), zeros(n)}, Code::out_of_bounds);
  double named = -1;
  if (const Fault* const fault = seen.fault(Code::out_of_bounds)) {
    for (const Figure& figure : fault->statement.figures) {
      if (figure.name == "item") named = std::stod(std::get<std::string>(figure.value));
    }
  }
  const int lowest = parts_for(draft.let("room", n - first), stride);
  draft.let("index", stride * lowest + first);
  draft.answer({named, lowest});
  draft.explain(
      "The guard protects only `out`. The load is outside once $stride × i + $first reaches $n, so "
      "i is $room / $stride, rounded up. Work-item $key reads `in[$index]`.");
}

void memory_order(Draft& draft) {
  const int group = draft.pick("group", {64, 128, 256});
  draft.ask(
      "Work-item 0 hands `data` to the work-item with the global id `READER`. Groups have $group "
      "work-items, `flag` starts at 0, and the device has all orders and scopes.");
  const std::string store = "atomic_store_explicit(flag, 1, STORE, SCOPE);";
  const std::string load = "atomic_load_explicit(flag, LOAD, SCOPE)";
  const std::string source = R"(
// OpenCL C 3.0
__kernel void hand_over(__global int* data, __global atomic_int* flag, __global int* out) {
  const int i = get_global_id(0);
  if (i == 0) {
    *data = 42;
    $store
  }
  if (i == $reader && $load == 1) *out = *data;
})";
  draft.let("store", store);
  draft.let("load", load);
  draft.let("reader", "READER");
  draft.show(source);
  draft.ask(
      "Each option gives `STORE`, `LOAD`, `SCOPE` and `READER`, without `memory_order_` and "
      "`memory_scope_`. With which is the kernel free of data races, however the work-items are "
      "scheduled?");
  draft.explain(
      "The store must release and the load must acquire, which `seq_cst` does too. The scope must "
      "hold both work-items.");

  // The kernel that runs has every choice as a branch, so it is built only once.
  const std::array<std::string, 3> stores{"relaxed", "release", "seq_cst"};
  const std::array<std::string, 3> loads{"relaxed", "acquire", "seq_cst"};
  const std::array<std::string, 2> scopes{"work_group", "device"};
  std::string any_store;
  std::string any_load = "(";
  for (int choice = 0; choice < 6; ++choice) {
    const auto chosen = [&](const std::string& call) {
      return replace_all(
          replace_all(replace_all(call, "STORE", "memory_order_" + stores.at(choice / 2)), "LOAD",
                      "memory_order_" + loads.at(choice / 2)),
          "SCOPE", "memory_scope_" + scopes.at(choice % 2));
    };
    any_store += "if ($stored == " + std::to_string(choice) + ") " + chosen(store) + '\n';
    any_load += "$loaded == " + std::to_string(choice) + " ? " + chosen(load) + " :\n";
  }
  draft.let("store", any_store);
  draft.let("load", any_load + "0)");
  while (draft.wants_options()) {
    const int stored = draft.one_of({0, 1, 1, 1, 2});
    const int loaded = draft.one_of({0, 1, 1, 1, 2});
    const int scope = draft.roll(0, 1);
    // In a later warp than the writer, so that the reader does see the flag.
    const int reader = draft.let("reader", draft.roll(Bench::lanes, 2 * group - 1));
    draft.let("stored", 2 * stored + scope);
    draft.let("loaded", 2 * loaded + scope);
    const Seen seen = draft.run(draft.kernel(source), {{2 * group}, {group}},
                                {zeros(1), zeros(1), zeros(1)}, Code::data_race);
    const bool reaches = scope == 1 || reader < group;
    draft.option('`' + stores.at(stored) + "`, `" + loads.at(loaded) + "`, `" + scopes.at(scope) +
                     "`, $reader",
                 {!seen.has(Code::data_race), stored != 0 && loaded != 0 && reaches},
                 stored == 0   ? "A relaxed store releases nothing."
                 : loaded == 0 ? "A relaxed load acquires nothing."
                 : !reaches ? "Work-item $reader is in another group, which is outside the scope."
                 : scope == 1
                     ? "The orders pair up, and the scope is the whole device."
                     : "The orders pair up, and work-item $reader is in the writer's group.");
  }
}

}  // namespace

std::vector<Kind> safety_kinds() {
  return {{"quiz-race", "Who races with whom", in_lessons({7, 8, 14}), race},
          {"quiz-barriers", "Which barriers are legal", in_lessons({7}), legal_barriers},
          {"quiz-overrun", "Who reads out of bounds", in_lessons({14, 2}), overrun},
          {"quiz-memory-order", "Orders and scopes", in_lessons({17}), memory_order}};
}

}  // namespace cltutor::quiz
