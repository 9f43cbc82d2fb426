// Sorting, and rows of uneven length.
#include "quiz/kinds/all.hpp"

namespace cltutor::quiz {
namespace {

void bitonic(Draft& draft) {
  Numbers keys = draft.let("keys", draft.several(8, 10, 99));
  const int index = draft.draw("index", 0, 7);
  const int steps = draft.draw("steps", 2, 5);
  draft.ask(
      "`keys` holds $keys. One group of 8 work-items runs the first $steps steps of a bitonic "
      "network on it.");
  const Kernel kernel = draft.show_kernel(R"(
__kernel void network(__global int* keys) {
  const int i = get_local_id(0);
  int steps = $steps;
  for (int size = 2; size <= 8; size *= 2) {
    for (int distance = size / 2; distance > 0 && steps > 0; distance /= 2, --steps) {
      const int mine = keys[i], other = keys[i ^ distance];
      const bool ascends = (i & size) == 0, is_lower = (i & distance) == 0;
      barrier(CLK_GLOBAL_MEM_FENCE);
      keys[i] = ascends == is_lower ? min(mine, other) : max(mine, other);
      barrier(CLK_GLOBAL_MEM_FENCE);
    }
  }
})");
  draft.ask("What does `keys[$index]` hold afterwards?");
  const Seen seen = draft.run(kernel, {{8}, {8}}, {keys});
  draft.explain(
      "Each step orders the pairs that lie `distance` apart. Blocks of `size` keys ascend and "
      "descend in turn.");
  constexpr std::array sizes{2, 4, 4, 8, 8};
  constexpr std::array distances{1, 2, 1, 4, 2};
  for (int step = 0; step < steps; ++step) {
    const int size = draft.let("size", sizes.at(step));
    const int distance = draft.let("distance", distances.at(step));
    for (int low = 0; low < 8; ++low) {
      if (low / distance % 2 == 0 && (keys[low] > keys[low + distance]) == (low / size % 2 == 0))
        std::swap(keys[low], keys[low + distance]);
    }
    draft.let("keys", keys);
    draft.explain("- Size $size and distance $distance give $keys.");
  }
  draft.answer({seen.word(0, index), keys[index]});
}

void radix_pass(Draft& draft) {
  const Numbers keys = draft.let("keys", draft.several(12, 0, 63));
  const int shift = draft.pick("shift", {0, 2, 4});
  const int index = draft.roll(0, 11);
  draft.let("asked", keys[index]);
  draft.ask(
      "One pass of a radix sort orders these keys by the digit `(key >> $shift) & 3`, from low to "
      "high: $keys. The pass is stable.");
  draft.ask("At which index, counted from 0, does it put the key $asked?");
  const Kernel kernel = draft.kernel(R"(
__kernel void split(__global const int* keys, __global int* places) {
  int next = 0;
  for (int digit = 0; digit < 4; ++digit)
    for (int i = 0; i < 12; ++i)
      if (((keys[i] >> $shift) & 3) == digit) places[i] = next++;
})");
  Numbers digits;
  for (const int key : keys) digits.push_back(key / (1 << shift) % 4);
  const int digit = draft.let("digit", draft.let("digits", digits)[index]);
  int lower = 0;
  int earlier = 0;
  for (int i = 0; i < 12; ++i) {
    lower += digits[i] < digit ? 1 : 0;
    earlier += digits[i] == digit && i < index ? 1 : 0;
  }
  draft.answer({draft.run(kernel, {{1}, {1}}, {keys, zeros(12)}).word(1, index),
                draft.let("lower", lower) + draft.let("earlier", earlier)});
  draft.explain(
      "The digits are $digits, and that of $asked is $digit. Before it come the keys with a lower "
      "digit, and those with the same digit that stood before it. That is $lower + $earlier = "
      "$key.");
}

void uneven_rows(Draft& draft) {
  Numbers starts{0};
  Numbers lengths;
  for (int row = 0; row < 8; ++row) {
    lengths.push_back(draft.roll(1, draft.one_in(4) ? 30 : 8));
    starts.push_back(starts.back() + lengths.back());
  }
  draft.let("starts", starts);
  draft.ask(
      "A sparse matrix has 8 rows, and `starts` holds $starts. The kernel runs with 8 work-items, "
      "as lanes that run in step. A lane whose row has ended idles until all rows have.");
  const Kernel kernel = draft.show_kernel(R"(
__kernel void row_sums(__global const int* starts, __global const float* values,
                       __global float* sums) {
  const int row = get_global_id(0);
  float sum = 0;
  for (int k = starts[row]; k < starts[row + 1]; ++k) sum += values[k];
  sums[row] = sum;
})");
  draft.ask("Over all turns of the loop, what share of these 8 lanes is at work?");
  const Seen seen = draft.run(kernel, {{8}, {8}}, {starts, zeros(starts.back()), zeros(8)});
  const LineTraffic& load = seen.line("values", Access::load);
  const int longest = draft.let("longest", most_of(draft.let("lengths", lengths)));
  draft.answer({100 * load.lanes / (8 * load.requests),
                100.0 * draft.let("entries", sum_of(lengths)) / (8 * longest)},
               "%", 1);
  draft.explain(
      "The rows have $lengths entries. The longest makes the loop turn $longest times, for all 8 "
      "lanes. There are $entries entries to add, so the share is $entries / (8 × $longest) = "
      "$key%.");
}

}  // namespace

std::vector<Kind> sorting_kinds() {
  return {{"quiz-bitonic", "Steps of a bitonic network", in_lessons({15}), bitonic},
          {"quiz-radix", "A pass of a radix sort", in_lessons({15}), radix_pass},
          {"quiz-uneven-rows", "Lanes at work on uneven rows", in_lessons({15}), uneven_rows}};
}

}  // namespace cltutor::quiz
