// Where the compiler puts things.
#include "base/text.hpp"
#include "quiz/kinds/all.hpp"

namespace cltutor::quiz {
namespace {

struct MemberType {
  const char* name;
  int bytes;
};
constexpr std::array<MemberType, 5> member_types{
    {{"uchar", 1}, {"short", 2}, {"float", 4}, {"float2", 8}, {"float3", 16}}};
constexpr int struct_shapes = 5 * 5 * 5 * 5;

/// The digits of `shape`, to base 5, are the types of the four members.
const MemberType& member_of(int shape, int member) {
  for (; member > 0; --member) shape /= 5;
  return member_types.at(shape % 5);
}

std::string struct_of(int shape) {
  std::string text = "struct {";
  for (int member = 0; member < 4; ++member)
    text += std::string(" ") + member_of(shape, member).name + ' ' + letter_of(member) + ';';
  return text + " }";
}

void struct_size(Draft& draft) {
  const int shape = draft.draw("shape", 0, struct_shapes - 1);
  const int entries = draft.draw("entries", 3, 40);
  draft.ask(
      "A kernel reads a table in constant memory, and the host must lay it out as OpenCL C does.");
  draft.show("typedef " + struct_of(shape) + " Entry;");
  draft.ask("How many bytes does a table of $entries such entries take?");

  // One program holds the size of every shape, so it is built only once.
  static const std::string sizes = [] {
    std::string list;
    for (int each = 0; each < struct_shapes; ++each) list += "sizeof(" + struct_of(each) + "),\n";
    return "__constant int sizes[] = {" + list + "};\n";
  }();
  const Kernel kernel = draft.kernel(
      sizes + "__kernel void size(__global int* out) { *out = $entries * sizes[$shape]; }");

  draft.explain(
      "Each member starts at a multiple of its own size, and a `float3` has the size of a "
      "`float4`.");
  int end = 0;
  int widest = 1;
  for (int member = 0; member < 4; ++member) {
    const int bytes = member_of(shape, member).bytes;
    end = draft.let("end", draft.let("start", parts_for(end, bytes) * bytes) + bytes);
    widest = draft.let("widest", std::max(widest, bytes));
    draft.explain(std::string("- `") + letter_of(member) +
                  "` starts at $start and ends before $end.");
  }
  const int size = draft.let("size", parts_for(end, widest) * widest);
  draft.answer({draft.run(kernel, {{1}, {1}}, {zeros(1)}).word(0, 0), entries * size}, "bytes");
  draft.explain(
      "An entry is filled up to a multiple of its widest member, $widest, which gives $size. The "
      "table takes $entries × $size = $key bytes.");
}

struct ArrayUse {
  const char* code;
  bool spills;
  const char* why;
};
constexpr std::array<ArrayUse, 12> array_uses{{
    {"out[i] = a[2] + a[5];", false, "Both indices are constants."},
    {"out[i] = a[7] * n;", false, "`n` is a factor, and the index is a constant."},
    {"out[i] = n > 3 ? a[1] + 1 : a[6] * 2;", false,
     "`n` chooses between two values, and both indices are constants."},
    {"for (int k = 0; k < 8; ++k) out[8 * i + k] = a[k];", false,
     "Once the loop is unrolled, each `k` is a constant."},
    {"for (int k = 0; k < 4; ++k) out[i] += a[k] * a[7 - k];", false,
     "Once the loop is unrolled, `k` and `7 - k` are constants."},
    {"out[i + n] = a[3];", false, "Only the index of `out` depends on `n`."},
    {"out[i] = a[n];", true, "`n` is not known until the launch."},
    {"out[i] = a[i % 8];", true, "The index differs from one work-item to the next."},
    {"out[i] = a[(int)in[i] & 7];", true, "The index comes from the data."},
    {"for (int k = 0; k < 4; ++k) out[i] += a[(k + n) % 8];", true,
     "The loop is unrolled, but the index still depends on `n`."},
    {"a[n] += 1; out[i] = a[0];", true, "The load has a constant index, but the update has not."},
    {"out[i] = a[get_local_id(0) / 32];", true, "The index depends on the work-item's id."},
}};

void spills(Draft& draft) {
  draft.ask(
      "A kernel fills a private array `float a[8]` from global memory, in a loop that is unrolled. "
      "`i` is the global id, `n` is an argument, and `in` and `out` are buffers. The compiler "
      "unrolls every loop whose count is a constant. It keeps an array in registers exactly if all "
      "its indices are then constants. Which of these uses, each by itself, make `a` spill to "
      "memory?");
  draft.explain("A register has no address, so no index can choose one at run time.");

  // Each use gets an array of its own in one kernel, so that is built only once.
  std::string source =
      "__kernel void uses(__global const float* in, __global float* out, __global int* given) "
      "{\nconst int i = get_global_id(0), n = *given;\n";
  const auto array_of = [](std::size_t use) { return "array_" + std::to_string(use); };
  for (std::size_t use = 0; use < array_uses.size(); ++use) {
    const std::string block =
        std::string("{ float a[8];\nfor (int k = 0; k < 8; ++k) a[k] = in[8 * i + k];\n") +
        array_uses[use].code + "\n} out += 16;\n";
    source += replace_all(replace_all(block, "a[", array_of(use) + '['), "for (",
                          "\n#pragma unroll\nfor (");
  }
  const Seen seen = draft.run(draft.kernel(source + '}'), {{1}, {1}}, {zeros(8), zeros(256), {5}});
  for (const int use : draft.several(5, 0, array_uses.size() - 1)) {
    bool spilled = false;
    for (const Spill& spill : seen.traffic().spills) spilled |= spill.name == array_of(use);
    const ArrayUse& each = array_uses.at(use);
    draft.option(std::string("`") + each.code + '`', {spilled, each.spills}, each.why);
  }
}

}  // namespace

std::vector<Kind> storage_kinds() {
  return {{"quiz-struct-size", "The size of a table of structs", in_lessons({5}), struct_size},
          {"quiz-spills", "Which arrays spill", in_lessons({6}), spills}};
}

}  // namespace cltutor::quiz
