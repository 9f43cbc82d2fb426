// Atomics, trees, scans and sub-groups.
#include <numeric>

#include "quiz/kinds/all.hpp"

namespace cltutor::quiz {
namespace {

void atomic_turns(Draft& draft) {
  const int items = draft.let("items", Bench::lanes * draft.roll(4, 30));
  const int bins = draft.pick("bins", {12, 16, 18, 20, 24, 30, 32, 36});
  const int step = draft.draw("step", 2, 11);
  draft.ask("This kernel is launched with $items work-items. Atomics on one address take turns.");
  const Kernel kernel = draft.show_kernel(R"(
__kernel void count(__global int* bins) {
  const int i = get_global_id(0);
  atomic_inc(&bins[$step * i % $bins]);
})");
  draft.ask("How many atomics go to the busiest address?");
  const Seen seen = draft.run(kernel, {{items}, {Bench::lanes}}, {zeros(bins)});
  const int used = draft.let("used", bins / draft.let("factor", std::gcd(step, bins)));
  draft.answer({seen.traffic().busiest_atomic, parts_for(items, used)}, "atomics");
  draft.explain(
      "The greatest common divisor of $step and $bins is $factor, so the work-items go round $bins "
      "/ $factor = $used of the bins. The busiest gets $items / $used, rounded up, which is $key.");
}

void tree_warps(Draft& draft) {
  const int group = draft.pick("group", {64, 128, 256, 512});
  const int groups = draft.draw("groups", 2, 50);
  const bool halves = draft.one_in(2);
  draft.let("loop", halves ? "int step = $group / 2; step > 0; step /= 2"
                           : "int step = 1; step < $group; step *= 2");
  draft.let("adds", halves ? "id < step" : "id % (2 * step) == 0");
  draft.ask(
      "This kernel is launched as $groups groups of $group work-items. A warp is 32 work-items "
      "with neighbouring local ids. It runs a statement if at least one of its lanes does.");
  const Kernel kernel = draft.show_kernel(R"(
__kernel void sum(__global const int* in, __global int* totals) {
  __local int sums[512];
  const int id = get_local_id(0);
  sums[id] = in[get_global_id(0)];
  for ($loop) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if ($adds) sums[id] += sums[id + step];
  }
  if (id == 0) totals[get_group_id(0)] = sums[0];
})");
  draft.ask(
      "How many times does a warp run the statement with `+=`, over all warps of the launch?");
  const Seen seen =
      draft.run(kernel, {{groups * group}, {group}}, {zeros(groups * group), zeros(groups)});
  Numbers adders;
  Numbers warps;
  for (int count = group / 2; count > 0; count /= 2) {
    adders.push_back(count);
    warps.push_back(halves ? parts_for(count, Bench::lanes)
                           : std::min(count, group / Bench::lanes));
  }
  draft.let("adders", adders);
  const int each = draft.let("each", sum_of(draft.let("warps", warps)));
  draft.answer({seen.line("sums", Access::store).requests, groups * each}, "times");
  draft.explain(std::string("From step to step, $adders work-items of a group add. They are ") +
                (halves ? "neighbours" : "spread evenly over the group") +
                ", so they lie in $warps warps. That is $each for a group, and $groups × $each = "
                "$key for the launch.");
}

void scan_steps(Draft& draft) {
  const Numbers values = draft.let("values", draft.several(12, 1, 20));
  const int limit = draft.pick("limit", {2, 4, 4});
  const int index = draft.draw("index", 3, 11);
  draft.ask("`data` holds $values. This unfinished prefix sum runs as one group of 12 work-items.");
  const Kernel kernel = draft.show_kernel(R"(
__kernel void scan(__global int* data) {
  const int id = get_local_id(0);
  for (int step = 1; step <= $limit; step *= 2) {
    const int left = id >= step ? data[id - step] : 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    data[id] += left;
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
})");
  draft.ask("What does `data[$index]` hold afterwards?");
  const int first = draft.let("first", std::max(0, index + 1 - draft.let("reach", 2 * limit)));
  const Numbers summed =
      draft.let("summed", Numbers(values.begin() + first, values.begin() + index + 1));
  draft.answer({draft.run(kernel, {{12}, {12}}, {values}).word(0, index), sum_of(summed)});
  draft.explain(
      "Each step doubles how many inputs an element sums. After the step of $limit, that is up to "
      "$reach, ending with its own. So element $index has the inputs from index $first on: "
      "$summed. Their sum is $key.");
}

void shuffle(Draft& draft) {
  const int scale = draft.draw("scale", 2, 9);
  const Numbers bits = draft.several(2, 0, 4);
  const int first = draft.let("first", 1 << bits[0]);
  const int second = draft.let("second", 1 << bits[1]);
  const int lane = draft.draw("lane", 0, 31);
  draft.ask("This kernel runs as one sub-group of 32 work-items.");
  const Kernel kernel = draft.show_kernel(R"(
// OpenCL C 3.0
__kernel void exchange(__global int* out) {
  const int lane = get_sub_group_local_id();
  int x = $scale * lane;
  x += sub_group_shuffle_xor(x, $first);
  x += sub_group_shuffle_xor(x, $second);
  out[lane] = x;
})");
  draft.ask("What does it store in `out[$lane]`?");
  const Numbers own = draft.let("own", Numbers{lane, lane ^ first});
  const Numbers theirs =
      draft.let("theirs", Numbers{draft.let("partner", lane ^ second), lane ^ second ^ first});
  const int lanes = draft.let("lanes", sum_of(own) + sum_of(theirs));
  draft.answer({draft.run(kernel, one_warp, {zeros(32)}).word(0, lane), scale * lanes});
  draft.explain(
      "After the first shuffle, lane $lane has the values of the lanes $own. The second adds what "
      "lane $lane xor $second = $partner has by then, which is those of $theirs. The four numbers "
      "add up to $lanes, and $scale × $lanes = $key.");
}

void ballot(Draft& draft) {
  const int period = draft.draw("period", 3, 9);
  const int kept = draft.draw("kept", 1, period - 1);
  const int item = draft.draw("item", 40, 127);
  draft.ask(
      "This kernel runs as one group of 128 work-items. Each sub-group is 32 work-items with "
      "neighbouring ids, and the first starts at 0.");
  const Kernel kernel = draft.show_kernel(R"(
// OpenCL C 3.0
__kernel void places(__global int* out) {
  const int i = get_global_id(0);
  const uint4 votes = sub_group_ballot(i % $period < $kept);
  out[i] = sub_group_ballot_exclusive_scan(votes);
})");
  draft.ask("What does it store in `out[$item]`?");
  Numbers voters;
  for (int i = draft.let("start", item / 32 * 32); i < item; ++i) {
    if (i % period < kept) voters.push_back(i);
  }
  draft.answer({draft.run(kernel, {{128}, {128}}, {zeros(128)}).word(0, item),
                draft.let("voters", voters).size()});
  draft.explain(std::string("The exclusive scan counts the votes of the lower lanes of the same "
                            "sub-group, which starts at work-item $start. ") +
                (voters.empty() ? "None of those before $item votes yes."
                                : "Before $item, these vote yes: $voters. That makes $key."));
}

}  // namespace

std::vector<Kind> cooperation_kinds() {
  return {{"quiz-atomics", "The busiest atomic", in_lessons({8}), atomic_turns},
          {"quiz-tree", "Warps at work in a tree", in_lessons({8}), tree_warps},
          {"quiz-scan", "A prefix sum, part of the way", in_lessons({8}), scan_steps},
          {"quiz-shuffle", "What shuffles bring", in_lessons({13}), shuffle},
          {"quiz-ballot", "A place from a ballot", in_lessons({13}), ballot}};
}

}  // namespace cltutor::quiz
