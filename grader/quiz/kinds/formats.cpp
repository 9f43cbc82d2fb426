// Images, halves and bytes.
#include <algorithm>

#include "quiz/kinds/all.hpp"

namespace cltutor::quiz {
namespace {

void sampler(Draft& draft) {
  const int width = draft.draw("width", 5, 8);
  const Numbers pixels = draft.let("pixels", draft.several(width, 10, 99));
  const int left = draft.let("left", -draft.roll(2, width - 1));
  const int right = draft.draw("right", width + 1, 2 * width - 2);
  const int mode = draft.roll(0, 2);
  draft.let("rule",
            std::array{"takes the nearest pixel of the edge", "starts the image again at each edge",
                       "mirrors the image at each edge, so the edge's pixel comes twice"}
                .at(mode));
  draft.let("mode", std::array{"CLAMP_TO_EDGE", "REPEAT", "MIRRORED_REPEAT"}.at(mode));
  draft.ask(
      "An image is $width pixels wide and one high. From x = 0 on, its one channel holds $pixels. "
      "Outside the image, the sampler below $rule.");
  const Kernel kernel = draft.show_kernel(R"(
__kernel void peek(__read_only image2d_t image, __global int* out) {
  const sampler_t sampler =
      CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_NEAREST | CLK_ADDRESS_$mode;
  const float2 left = (float2)(($left + 0.5f) / $width, 0.5f);
  const float2 right = (float2)(($right + 0.5f) / $width, 0.5f);
  *out = 100 * read_imagei(image, sampler, left).x + read_imagei(image, sampler, right).x;
})");
  draft.ask("What does one work-item store in `out`?");
  Script script;
  const int image = script.image(pixels);
  const int out = script.buffer(zeros(1));
  script.launch(kernel, {{1}, {1}}, {image, out});
  script.read(out, sizeof(int));
  const int low = draft.let("low", std::array{0, left + width, -left - 1}.at(mode));
  const int high =
      draft.let("high", std::array{width - 1, right - width, 2 * width - 1 - right}.at(mode));
  draft.answer({draft.run(script).word(out, 0),
                100 * draft.let("first", pixels.at(low)) + draft.let("second", pixels.at(high))});
  draft.explain(
      "The coordinates are the centres of the pixels $left and $right, which lie outside. In their "
      "place the sampler reads the pixels $low and $high, and 100 × $first + $second = $key.");
}

/// To the nearest whole number, and from halfway to the even one.
int rounded_quotient(int dividend, int divisor) {
  if (dividend < 0) return -rounded_quotient(-dividend, divisor);
  const int quotient = dividend / divisor;
  const int twice_the_rest = 2 * (dividend % divisor);
  return quotient + (twice_the_rest == divisor ? quotient % 2 : twice_the_rest > divisor ? 1 : 0);
}

void half_sum(Draft& draft) {
  const int gap = draft.pick("gap", {2, 4, 8, 16});
  const int low = draft.let("low", 1024 * gap);
  draft.let("high", 2 * low);
  int sum = draft.let("start", low + gap * draft.roll(0, 900));
  const int added = draft.let(
      "added", gap * draft.roll(0, 3) + gap / 2 + (gap == 2 ? 0 : gap / 4 * (sum / gap % 3 - 1)));
  const int times = draft.draw("times", 3, 6);
  draft.ask(
      "A `half` has 11 significant bits. `vstore_half` rounds to the nearest `half`, and from "
      "halfway to the one whose last bit is 0.");
  const Kernel kernel = draft.show_kernel(R"(
__kernel void add_up(__global half* sum, __global int* out) {
  vstore_half((float)$start, 0, sum);
  for (int k = 0; k < $times; ++k) vstore_half(vload_half(0, sum) + $added, 0, sum);
  *out = vload_half(0, sum);
})");
  draft.ask("What does one work-item store in `out`?");
  draft.let("exact", sum + times * added);
  Numbers sums;
  for (int k = 0; k < times; ++k) sums.push_back(sum = gap * rounded_quotient(sum + added, gap));
  draft.let("sums", sums);
  draft.answer({draft.run(kernel, {{1}, {1}}, {zeros(1), zeros(1)}).word(1, 0), sum});
  draft.explain(
      "From $low to $high, the halves are the multiples of $gap, and each sum is rounded to one. "
      "The stored sums are $sums. In a float, the sum would have reached $exact.");
}

void byte_product(Draft& draft) {
  const int scale = draft.pick("scale", {2, 4});
  Numbers values;
  Numbers weights;
  for (int i = 0; i < 4; ++i) {
    values.push_back(draft.roll(-170 * scale, 170 * scale));
    weights.push_back(draft.one_of({-3, -2, -1, 1, 2, 3}));
  }
  draft.let("values", values);
  draft.let("weights", weights);
  draft.ask("`values` holds $values, and `weights` holds $weights.");
  const Kernel kernel = draft.show_kernel(R"(
__kernel void quantised(__global const int* values, __global const int* weights,
                        __global int* out) {
  int sum = 0;
  for (int k = 0; k < 4; ++k) sum += weights[k] * convert_char_sat_rte(values[k] / (float)$scale);
  *out = sum;
})");
  draft.ask(
      "Take the division to be exact. `_rte` rounds to the nearest whole number, and from halfway "
      "to the even one. `_sat` clamps to the range of a `char`. What does one work-item store in "
      "`out`?");
  Numbers bytes;
  Numbers products;
  for (int i = 0; i < 4; ++i) {
    bytes.push_back(std::clamp(rounded_quotient(values[i], scale), -128, 127));
    products.push_back(bytes.back() * weights[i]);
  }
  draft.let("bytes", bytes);
  draft.answer({draft.run(kernel, {{1}, {1}}, {values, weights, zeros(1)}).word(2, 0),
                sum_of(draft.let("products", products))});
  draft.explain(
      "Divided by $scale, rounded, and kept between -128 and 127, the values become the bytes "
      "$bytes. The products are $products, and their sum is $key.");
}

}  // namespace

std::vector<Kind> format_kinds() {
  return {{"quiz-sampler", "Reading beyond an image", in_lessons({10}), sampler},
          {"quiz-half-sum", "A sum that is kept in a half", in_lessons({16}), half_sum},
          {"quiz-byte-product", "A dot product of bytes", in_lessons({16}), byte_product}};
}

}  // namespace cltutor::quiz
