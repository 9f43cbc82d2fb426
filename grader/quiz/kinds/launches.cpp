// Ranges, groups and ids.
#include "base/text.hpp"
#include "quiz/kinds/all.hpp"

namespace cltutor::quiz {
namespace {

void ids(Draft& draft) {
  const int wide = draft.pick("wide", {4, 8, 16});
  const int high = draft.pick("high", {2, 4, 8});
  const int width = draft.let("width", wide * draft.roll(3, 6));
  const int height = draft.let("height", high * draft.roll(3, 6));
  const int x = draft.draw("x", wide, width - 1);
  const int y = draft.draw("y", high, height - 1);
  const int index = draft.let("index", y * width + x);
  const int group_axis = draft.draw("group_axis", 0, 1);
  const int local_axis = draft.let("local_axis", 1 - group_axis);
  draft.ask(
      "This kernel is launched with a global size of $width × $height and a local size of $wide × "
      "$high. Dimension 0 is named first.");
  const Kernel kernel = draft.show_kernel(R"(
__kernel void label(__global int* out) {
  const int at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  out[at] = 100 * get_group_id($group_axis) + get_local_id($local_axis);
})");
  draft.ask("What does it store in `out[$index]`?");
  const Seen seen = draft.run(kernel, {{width, height}, {wide, high}}, {zeros(width * height)});
  const Numbers group = draft.let("groups", Numbers{x / wide, y / high});
  const Numbers local = draft.let("locals", Numbers{x % wide, y % high});
  draft.let("group", group[group_axis]);
  draft.let("local", local[local_axis]);
  draft.answer({seen.word(0, index), 100 * group[group_axis] + local[local_axis]});
  draft.explain(
      "$index = $y × $width + $x, so the work-item has the global ids ($x, $y). Dividing by the "
      "local size gives the group's ids ($groups), and leaves the local ids ($locals). It stores "
      "100 × $group + $local = $key.");
}

void legal_launches(Draft& draft) {
  draft.let("most", Bench::max_group_size);
  draft.ask(
      "A kernel is built as OpenCL C 1.2. On this device, its groups may have up to $most "
      "work-items, in any shape. Which launches does `clEnqueueNDRangeKernel` accept?");
  draft.explain(
      "In each dimension the local size must divide the global size, and the product of the local "
      "sizes must be at most $most.");
  const Kernel kernel = draft.kernel("__kernel void idle(__global int* out) {}");
  while (draft.wants_options()) {
    const int wide = draft.pick("wide", {8, 10, 16, 24, 32, 48, 64});
    const int high = draft.pick("high", {4, 6, 8, 16, 20, 32});
    int width = wide * draft.roll(2, 6);
    int height = high * draft.roll(2, 6);
    if (draft.one_in(5)) width += wide / 2;
    if (draft.one_in(5)) height += high / 2;
    draft.let("width", width);
    draft.let("height", height);
    const bool fits = draft.let("items", wide * high) <= Bench::max_group_size;
    const Seen seen =
        draft.run(kernel, {{width, height}, {wide, high}}, {zeros(1)}, Code::api_error);
    draft.option("Global size $width × $height, local size $wide × $high.",
                 {!seen.has(Code::api_error), fits && width % wide == 0 && height % high == 0},
                 width % wide != 0    ? "$wide does not divide $width."
                 : height % high != 0 ? "$high does not divide $height."
                 : fits               ? "Both sizes divide, and a group has $items work-items."
                                      : "A group would have $items work-items.");
  }
}

void divergence(Draft& draft) {
  const int warps = draft.draw("warps", 6, 16);
  const int items = draft.let("items", warps * Bench::lanes);
  const int period = draft.let("period", 8 * draft.roll(5, 24));
  const int taken = draft.let("taken", 8 * draft.roll(1, period / 8 - 1));
  draft.ask(
      "This kernel runs as one group of $items work-items. A warp is 32 work-items with "
      "neighbouring ids, and the first warp starts at 0.");
  const Kernel kernel = draft.show_kernel(R"(
__kernel void stripes(__global int* out) {
  const int i = get_global_id(0);
  if (i % $period < $taken) out[i] = 1;
})");
  draft.ask("In how many warps do the lanes disagree about the condition?");
  const Seen seen = draft.run(kernel, {{items}, {items}}, {zeros(items)});
  double simulated = 0;
  for (const SplitBranch& branch : seen.traffic().branches) simulated += branch.split;

  Numbers changes;
  Numbers split;
  for (int start = 0; start < items; start += period) {
    for (const int change : {start, start + taken}) {
      if (change > 0 && change < items) changes.push_back(change);
      if (change < items && change % Bench::lanes != 0) split.push_back(change / Bench::lanes);
    }
  }
  draft.let("changes", changes);
  draft.answer({simulated, draft.let("split", distinct(split)).size()}, "warps");
  draft.explain(std::string("The condition changes its value at i = $changes. A change at a "
                            "multiple of 32 lies between two warps, and splits neither. ") +
                (split.empty()
                     ? "All of these do, so no warp is split."
                     : "The others lie in these warps, counted from 0: $split. That makes $key."));
}

void cuda_index(Draft& draft) {
  const int blocks = draft.draw("blocks", 2, 6);
  const int threads = draft.pick("threads", {32, 64, 96, 128});
  const int all = draft.let("all", blocks * threads);
  const int n = draft.let("n", 100 * draft.roll(16, 30));
  const int index = draft.draw("index", all, n - 1);
  std::string source = R"(
__global__ void label(int* out) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = first; i < $n; i += gridDim.x * blockDim.x)
    out[i] = 1000 * blockIdx.x + threadIdx.x;
})";
  draft.ask("This CUDA kernel is launched as `label<<<$blocks, $threads>>>(out)`.");
  draft.show(source, "cpp");
  draft.ask("What does it store in `out[$index]`?");
  constexpr std::array<std::array<const char*, 2>, 6> in_opencl{
      {{"__global__", "__kernel"},
       {"int* out", "__global int* out"},
       {"blockIdx.x", "get_group_id(0)"},
       {"blockDim.x", "get_local_size(0)"},
       {"threadIdx.x", "get_local_id(0)"},
       {"gridDim.x", "get_num_groups(0)"}}};
  for (const auto& [cuda, opencl] : in_opencl) source = replace_all(source, cuda, opencl);
  const Seen seen = draft.run(draft.kernel(source), {{all}, {threads}}, {zeros(n)});
  const int first = draft.let("first", index % all);
  const int block = draft.let("block", first / threads);
  draft.answer({seen.word(0, index), 1000 * block + draft.let("thread", first % threads)});
  draft.explain(
      "CUDA counts blocks, where OpenCL counts work-items: the global size is $blocks × $threads = "
      "$all. The loop steps by that, so element $index belongs to the thread whose `first` is "
      "$index mod $all = $first. That is thread $thread of block $block, which stores $key.");
}

void uneven_groups(Draft& draft) {
  const int wide = draft.pick("wide", {8, 12, 16, 32});
  const int high = draft.pick("high", {6, 8, 16});
  const int rest_wide = draft.draw("rest_wide", 2, wide - 1);
  const int rest_high = draft.draw("rest_high", 2, high - 1);
  const int whole_width = draft.let("whole_width", wide * draft.roll(1, 3));
  const int whole_height = draft.let("whole_height", high * draft.roll(1, 3));
  const int width = draft.let("width", whole_width + rest_wide);
  const int height = draft.let("height", whole_height + rest_high);
  const int x = draft.draw("x", draft.one_in(4) ? 0 : whole_width, width - 1);
  const int y = draft.draw("y", draft.one_in(4) ? 0 : whole_height, height - 1);
  draft.ask(
      "The device supports non-uniform groups: in each dimension, the last group takes what is "
      "left over. This kernel is launched with a global size of "
      "$width × $height and a local size of $wide × $high. Dimension 0 is named first.");
  const Kernel kernel = draft.show_kernel(R"(
// OpenCL C 3.0
__kernel void measure(__global int* out) {
  out[get_global_linear_id()] = get_local_size(0) * get_local_size(1);
})");
  draft.ask("What does the work-item with the global ids ($x, $y) store?");
  const Seen seen = draft.run(kernel, {{width, height}, {wide, high}}, {zeros(width * height)});
  const int own_wide = draft.let("own_wide", x < whole_width ? wide : rest_wide);
  const int own_high = draft.let("own_high", y < whole_height ? high : rest_high);
  draft.answer({seen.word(0, y * width + x), own_wide * own_high});
  draft.explain(
      "`get_local_size` is the size of the work-item's own group. Groups are $wide wide below x = "
      "$whole_width, and the last is $rest_wide wide. They are $high high below y = $whole_height, "
      "and the last is $rest_high high. So this one has $own_wide × $own_high = $key work-items.");
}

}  // namespace

std::vector<Kind> launch_kinds() {
  return {{"quiz-ids", "Ids in two dimensions", in_lessons({2}), ids},
          {"quiz-legal-launches", "Which launches are legal", in_lessons({2}), legal_launches},
          {"quiz-divergence", "Warps that a branch splits", in_lessons({2, 13}), divergence},
          {"quiz-cuda-index", "A launch in CUDA", in_lessons({10}), cuda_index},
          {"quiz-uneven-groups", "Groups at the edge", in_lessons({17}), uneven_groups}};
}

}  // namespace cltutor::quiz
