// What one request of a warp costs.
#include <numeric>

#include "quiz/kinds/all.hpp"

namespace cltutor::quiz {
namespace {

constexpr const char* about_sectors =
    "Global memory moves in aligned sectors of 32 bytes, and each buffer starts a sector.";
constexpr const char* about_banks =
    "Local memory has 32 banks, and float number k of `tile` lies in bank k mod 32. In one pass, "
    "each bank serves one float.";

struct StridedLoad {
  LineTraffic simulated;
  int sectors = 0;
  int bytes = 0;  ///< That the lanes ask for.
};

StridedLoad strided_load(Draft& draft) {
  const int size = draft.pick("size", {2, 4, 4, 8});
  draft.let("type", size == 2 ? "short" : size == 4 ? "float" : "float2");
  const int stride = draft.draw("stride", 1, 32 / size);
  const int first = draft.draw("first", 1, 90);
  draft.ask(std::string("One warp of 32 work-items runs this kernel. A `$type` has $size bytes. ") +
            about_sectors);
  const Kernel kernel = draft.show_kernel(R"(
__kernel void gather(__global const $type* in, __global $type* out) {
  const int i = get_global_id(0);
  out[i] = in[$first + $stride * i];
})");
  const Seen seen = draft.run(kernel, one_warp, {zeros(2 * (first + 32 * stride)), zeros(64)});
  const int apart = draft.let("apart", stride * size);
  const int low = draft.let("low", draft.let("start", first * size) / 32);
  const int high = draft.let("high", draft.let("end", (first + 31 * stride) * size) / 32);
  const int sectors = draft.let("sectors", apart >= 32 ? 32 : high - low + 1);
  draft.explain(apart >= 32 ? "The lanes are $stride × $size = $apart bytes apart, so each of the "
                              "32 has a sector of its own."
                            : "The lanes are $stride × $size = $apart bytes apart, which skips no "
                              "sector. Lane 0 reads at byte $start, in sector $low. Lane 31 reads "
                              "at byte $end, in sector $high. That makes $sectors sectors.");
  return {seen.line("in", Access::load), sectors, draft.let("bytes", 32 * size)};
}

void sectors(Draft& draft) {
  const StridedLoad load = strided_load(draft);
  draft.ask("How many sectors does the warp's load from `in` touch?");
  draft.answer({load.simulated.sectors, load.sectors}, "sectors");
}

void bytes_used(Draft& draft) {
  const StridedLoad load = strided_load(draft);
  draft.ask("Of the bytes that the load from `in` moves, what share did the lanes ask for?");
  draft.answer({100 * load.simulated.bytes / (32 * load.simulated.sectors),
                100.0 * load.bytes / draft.let("moved", 32 * load.sectors)},
               "%", 1);
  draft.explain(
      "They hold $moved bytes, and the lanes asked for 32 × $size = $bytes. The share is $key%.");
}

void matrix_sectors(Draft& draft) {
  const int wide = draft.pick("wide", {2, 4, 8, 16});
  const int high = draft.let("high", Bench::lanes / wide);
  const int pitch = draft.draw("pitch", 33, 100);
  const int first = draft.draw("first", 1, 15);
  const bool by_rows = draft.one_in(2);
  draft.let("row", by_rows ? "y" : "x");
  draft.let("column", by_rows ? "x" : "y");
  draft.ask(std::string("This kernel runs as one group of $wide × $high work-items, which is one "
                        "warp. Dimension 0 is named first. A float has 4 bytes. ") +
            about_sectors);
  const Kernel kernel = draft.show_kernel(R"(
__kernel void patch(__global const float* matrix, __global float* out) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  out[y * $wide + x] = matrix[$row * $pitch + $column + $first];
})");
  draft.ask("How many sectors does the warp's load from `matrix` touch?");
  const Seen seen = draft.run(kernel, {{wide, high}, {wide, high}}, {zeros(16 * pitch), zeros(32)});
  const int rows = draft.let("rows", by_rows ? high : wide);
  const int length = draft.let("length", Bench::lanes / rows);
  Numbers offsets;
  Numbers counts;
  for (int row = 0; row < rows; ++row) {
    offsets.push_back((row * pitch + first) % 8);
    counts.push_back(parts_for(offsets.back() + length, 8));
  }
  draft.let("offsets", offsets);
  draft.answer({seen.line("matrix", Access::load).sectors, sum_of(draft.let("counts", counts))},
               "sectors");
  draft.explain(
      "The warp reads $length neighbouring floats from each of $rows rows, which share no sector. "
      "A sector holds 8 floats. Within their first sector, the pieces start at float $offsets. So "
      "they touch $counts sectors, which is $key in all.");
}

void constant_addresses(Draft& draft) {
  const int run = draft.pick("run", {2, 2, 3, 3, 4, 5, 7});
  const int entries = draft.draw("entries", 4, 20);
  const int first = draft.draw("first", 1, 30);
  draft.ask(
      "One warp of 32 work-items runs this kernel. Its constant memory serves one address in each "
      "pass, to all lanes that want it.");
  const Kernel kernel = draft.show_kernel(R"(
__kernel void look_up(__constant float* table, __global float* out) {
  const int i = get_global_id(0);
  out[i] = table[(i + $first) / $run % $entries];
})");
  draft.ask("How many passes does the load from `table` take?");
  const Seen seen = draft.run(kernel, one_warp, {zeros(entries), zeros(32)});
  const int low = draft.let("low", first / run);
  const int quotients = draft.let("quotients", draft.let("high", (first + 31) / run) - low + 1);
  draft.answer({seen.line("table", Access::load).addresses, std::min(quotients, entries)},
               "passes");
  draft.explain(
      "The quotient runs from $low in lane 0 to $high in lane 31, which is $quotients values in a "
      "row. Taken modulo $entries, $key of them are different. Each address takes a pass.");
}

void bank_passes(Draft& draft) {
  const int factor = draft.pick("factor", {1, 2, 4, 8, 8, 16, 16, 32});
  const int stride =
      draft.let("stride", factor * (2 * draft.roll(factor == 1 ? 1 : 0, 48 / factor) + 1));
  const int active = draft.draw("active", 12, 32);
  draft.draw("first", 1, 9);
  draft.ask(std::string("One warp of 32 work-items runs this kernel. ") + about_banks);
  const Kernel kernel = draft.show_kernel(R"(
__kernel void spread(__global const float* in) {
  __local float tile[4096];
  const int id = get_local_id(0);
  if (id < $active) tile[$stride * id + $first] = in[id];
})");
  draft.ask("How many passes does the store to `tile` take?");
  const Seen seen = draft.run(kernel, one_warp, {zeros(32)});
  const int banks = draft.let("banks", 32 / std::gcd(stride, 32));
  draft.answer({seen.line("tile", Access::store).passes, parts_for(active, banks)}, "passes");
  draft.explain(
      "The greatest common divisor of $stride and 32 is $factor, so the lanes go round 32 / "
      "$factor = $banks of the banks. Adding $first changes only which ones. With $active lanes at "
      "work, the fullest bank has $active / $banks of them, rounded up. That is $key.");
}

void padding(Draft& draft) {
  const int wide = draft.pick("wide", {8, 16, 32});
  const int high = draft.let("high", Bench::lanes / wide);
  draft.ask(std::string("This kernel runs as one group of $wide × $high work-items, which is one "
                        "warp. Dimension 0 is named first. ") +
            about_banks);
  const std::string source = R"(
__kernel void turn(__global const float* in) {
  __local float tile[4096];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  tile[x * $pitch + y] = in[y * $wide + x];
})";
  draft.let("pitch", "PITCH");
  draft.show(source);
  draft.ask("With which values of `PITCH` does the store to `tile` take a single pass?");
  draft.explain("Two lanes must never meet in a bank. The fullest bank decides.");
  while (draft.wants_options()) {
    const int step = draft.one_in(4) ? 1 : high;
    const int pitch = draft.let("pitch", step * draft.roll(32 / step, 80 / step));
    const Seen seen = draft.run(draft.kernel(source), {{wide, high}, {wide, high}}, {zeros(32)});
    std::array<int, 32> lane_in_bank{};
    bool is_free = true;
    for (int lane = 0; lane < Bench::lanes && is_free; ++lane) {
      const int bank = draft.let("bank", (lane % wide * pitch + lane / wide) % 32);
      const int other = std::exchange(lane_in_bank.at(bank), lane + 1) - 1;
      is_free = other < 0;
      draft.let("one", Numbers{other % wide, other / wide});
      draft.let("other", Numbers{lane % wide, lane / wide});
    }
    draft.option("$pitch", {seen.line("tile", Access::store).passes == 1, is_free},
                 !is_free
                     ? "With $pitch, the lanes (x, y) = ($one) and ($other) both use bank $bank."
                 : high == 1 ? "$pitch is odd, so its 32 multiples lie in 32 banks."
                             : "$pitch is an odd multiple of $high. So x reaches each bank that is "
                               "a multiple of $high once, and y fills the gaps.");
  }
}

}  // namespace

std::vector<Kind> request_kinds() {
  return {{"quiz-sectors", "Sectors per request", in_lessons({4}), sectors},
          {"quiz-matrix-sectors", "Sectors of a patch of a matrix", in_lessons({4, 12}),
           matrix_sectors},
          {"quiz-bytes-used", "The share of bytes that is used", in_lessons({4, 14}), bytes_used},
          {"quiz-constant", "Passes through constant memory", in_lessons({5}), constant_addresses},
          {"quiz-banks", "Bank passes", in_lessons({7}), bank_passes},
          {"quiz-padding", "Which padding avoids conflicts", in_lessons({7}), padding}};
}

}  // namespace cltutor::quiz
