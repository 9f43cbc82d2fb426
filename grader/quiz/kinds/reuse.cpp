// How much a kernel asks of global memory, and what that allows.
#include <bit>

#include "quiz/kinds/all.hpp"

namespace cltutor::quiz {
namespace {

void register_tile(Draft& draft) {
  const int rows = draft.draw("rows", 1, 6);
  const int columns = draft.draw("columns", 2, 6);
  const int depth = draft.let("depth", 4 * draft.roll(2, 10));
  const int across = draft.pick("across", {2, 4, 8});
  const int down = draft.pick("down", {2, 4, 8});
  const int m = draft.let("m", rows * down);
  const int n = draft.let("n", columns * across);
  draft.ask(
      "A kernel multiplies a matrix of $m rows and $depth columns by one of $depth rows and $n "
      "columns. Each work-item keeps a tile of the result in registers, $rows high and $columns "
      "wide. For each of the $depth terms, it loads the values of both matrices that its tile "
      "needs, each once. There is no local memory.");
  draft.ask("How many values do all work-items together load from global memory?");
  const Kernel kernel = draft.kernel(R"(
__kernel void product(__global const float* a, __global const float* b, __global float* c) {
  const int left = get_global_id(0) * $columns, top = get_global_id(1) * $rows;
  float sums[6][6] = {{0}}, of_b[6];
  for (int k = 0; k < $depth; ++k) {
    for (int x = 0; x < $columns; ++x) of_b[x] = b[k * $n + left + x];
    for (int y = 0; y < $rows; ++y) {
      const float of_a = a[(top + y) * $depth + k];
      for (int x = 0; x < $columns; ++x) sums[y][x] += of_a * of_b[x];
    }
  }
  for (int y = 0; y < $rows; ++y)
    for (int x = 0; x < $columns; ++x) c[(top + y) * $n + left + x] = sums[y][x];
})");
  const Seen seen = draft.run(kernel, {{across, down}, {across, down}},
                              {zeros(m * depth), zeros(depth * n), zeros(m * n)});
  draft.let("plain", 2 * m * n * depth);
  draft.answer({seen.line("a", Access::load).lanes + seen.line("b", Access::load).lanes,
                draft.let("items", across * down) * depth * (rows + columns)},
               "values");
  draft.explain(
      "There are ($m / $rows) × ($n / $columns) = $items work-items. For each term, one of them "
      "loads $rows + $columns values, and uses them for $rows × $columns products. That makes "
      "$items × $depth × ($rows + $columns) = $key loads. With one result for each work-item, "
      "there would be $plain.");
}

void halo(Draft& draft) {
  const int wide = draft.pick("wide", {8, 16, 32});
  const int high = draft.pick("high", {4, 8, 16});
  const int radius = draft.draw("radius", 1, 4);
  const int across = draft.roll(2, 5);
  const int down = draft.roll(2, 5);
  const int width = draft.let("width", wide * across);
  const int height = draft.let("height", high * down);
  draft.let("side", 2 * radius + 1);
  draft.ask(
      "A filter makes each of $width × $height pixels from the $side × $side inputs around it, "
      "with one work-item for each pixel. The input has a border, so all of those exist. Each "
      "group of $wide × $high work-items first copies the inputs that it needs into local memory, "
      "each once.");
  draft.ask("How many values do all groups together load from global memory?");
  const Kernel kernel = draft.kernel(R"(
__kernel void fill_tile(__global const float* in) {
  __local float tile[24][40];
  const int left = get_group_id(0) * $wide, top = get_group_id(1) * $high;
  for (int y = get_local_id(1); y < $high + $side - 1; y += $high)
    for (int x = get_local_id(0); x < $wide + $side - 1; x += $wide)
      tile[y][x] = in[(top + y) * ($width + $side - 1) + left + x];
})");
  const Seen seen =
      draft.run(kernel, {{width, height}, {wide, high}}, {zeros((width + 8) * (height + 8))});
  const int tile = draft.let("tile", (wide + 2 * radius) * (high + 2 * radius));
  draft.answer({seen.line("in", Access::load).lanes, draft.let("groups", across * down) * tile},
               "values");
  draft.explain(
      "The halo is $radius wide on every side, so a tile has ($wide + 2 × $radius) × ($high + 2 × "
      "$radius) = $tile values. There are $groups groups, which load $groups × $tile = $key.");
}

/// The operations for each byte of a kernel that it shows.
Both<double> intensity_of_polynomials(Draft& draft) {
  const int inputs = draft.draw("inputs", 2, 7);
  const int degree = draft.draw("degree", 2, 40);
  draft.ask(
      "Count each multiplication and each addition of floats as one operation, and each load and "
      "store of global memory as 4 bytes.");
  const Kernel kernel = draft.show_kernel(R"(
__kernel void horner(__global const float* in, __global float* out) {
  const int i = get_global_id(0);
  float sum = 0;
  for (int row = 0; row < $inputs; ++row) {
    const float x = in[row * get_global_size(0) + i];
    for (int k = 0; k < $degree; ++k) sum = sum * x + 1;
  }
  out[i] = sum;
})");
  // With inputs of 1.0, the sum counts the turns of the inner loop.
  const Seen seen =
      draft.run(kernel, {{1}, {1}}, {Numbers(inputs, std::bit_cast<int>(1.0F)), zeros(1)});
  const double operations = draft.let("operations", 2 * inputs * degree);
  const int bytes = draft.let("bytes", 4 * (inputs + 1));
  draft.explain(
      "A work-item does 2 × $inputs × $degree = $operations operations. It loads $inputs floats "
      "and stores one, which is $bytes bytes.");
  return {2 * std::bit_cast<float>(seen.word(1, 0)) / seen.global_bytes(), operations / bytes};
}

void intensity(Draft& draft) {
  draft.answer(intensity_of_polynomials(draft), "", 2);
  draft.ask("How many operations does the kernel do for each byte?");
  draft.explain("That is $operations / $bytes = $key operations for each byte.");
}

void roofline(Draft& draft) {
  const int bandwidth = draft.let("bandwidth", 20 * draft.roll(5, 45));
  const double peak = draft.let("peak", 100 * draft.roll(bandwidth / 16, bandwidth / 5));
  const Both<double> per_byte = intensity_of_polynomials(draft);
  draft.ask(
      "A device does at most $peak GFLOP/s, and its memory moves at most $bandwidth GB/s. By the "
      "roofline model, how many GFLOP/s can the kernel reach on a large input?");
  draft.answer({std::min(peak, bandwidth * per_byte.simulated),
                std::min(peak, bandwidth * per_byte.reasoned)},
               "GFLOP/s", 1);
  draft.explain(bandwidth * per_byte.reasoned < peak
                    ? "Memory allows $bandwidth × $operations / $bytes = $key GFLOP/s. That is "
                      "below $peak, so memory is the limit."
                    : "Memory allows $bandwidth × $operations / $bytes GFLOP/s, which is not below "
                      "$peak. So arithmetic is the limit.");
}

void fusion(Draft& draft) {
  const int size = draft.pick("size", {2, 4});
  const int n = draft.let("n", 100 * draft.roll(2, 30));
  const int stages = draft.draw("stages", 2, 5);
  const int with_operand = draft.draw("with_operand", 1, stages);
  draft.ask(
      "A chain of $stages kernels works element by element on tensors of $n values, of $size bytes "
      "each. Each kernel reads the tensor that the one before it wrote, or the input, and writes a "
      "new one. In $with_operand of them, one further tensor is read, which nothing else uses. The "
      "chain is now fused into one kernel, which writes only the last result.");
  draft.ask("How many bytes of loads and stores in global memory does that save?");
  draft.let("type", size == 2 ? "ushort" : "uint");
  const auto bytes_with = [&](int operands) {
    draft.let("operands", operands);
    const Kernel kernel = draft.kernel(R"(
__kernel void stage(__global const $type* in, __global const $type* further, __global $type* out) {
  const int i = get_global_id(0);
  $type value = in[i];
  for (int k = 0; k < $operands; ++k) value += further[k * $n + i];
  out[i] = value;
})");
    return draft.run(kernel, {{n}, {100}}, {zeros(n), zeros(n * operands + 1), zeros(n)})
        .global_bytes();
  };
  double saved = -bytes_with(with_operand);
  for (int stage = 0; stage < stages; ++stage) saved += bytes_with(stage < with_operand ? 1 : 0);
  draft.answer({saved, 2 * draft.let("between", stages - 1) * n * size}, "bytes");
  draft.explain(
      "The input, the further tensors and the result move as before. Each tensor between two "
      "kernels was stored once and loaded once, and now stays in registers. That saves 2 × "
      "$between × $n × $size = $key bytes.");
}

}  // namespace

std::vector<Kind> reuse_kinds() {
  return {{"quiz-register-tile", "Loads with a register tile", in_lessons({6, 12}), register_tile},
          {"quiz-halo", "Loads with a halo", in_lessons({11, 7, 16}), halo},
          {"quiz-intensity", "Operations for each byte", in_lessons({11, 12}), intensity},
          {"quiz-roofline", "Under which roof", in_lessons({12}), roofline},
          {"quiz-fusion", "What fusion saves", in_lessons({16}), fusion}};
}

}  // namespace cltutor::quiz
