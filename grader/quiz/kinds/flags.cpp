// The flags of a buffer.
#include "base/text.hpp"
#include "quiz/kinds/all.hpp"

namespace cltutor::quiz {
namespace {

std::string flag_names(std::uint64_t flags) {
  constexpr std::array names{"READ_WRITE",   "WRITE_ONLY",     "READ_ONLY",
                             "USE_HOST_PTR", "ALLOC_HOST_PTR", "COPY_HOST_PTR"};
  std::vector<std::string> set;
  for (std::size_t bit = 0; bit < names.size(); ++bit) {
    if ((flags >> bit & 1) != 0) set.push_back(std::string("CL_MEM_") + names[bit]);
  }
  return join(set, " | ");
}

void legal_flags(Draft& draft) {
  using namespace flag;
  draft.ask(
      "`clCreateBuffer` is called with a valid context and size, and with these flags. A host "
      "pointer, where one is given, points to enough memory. Which calls succeed?");
  draft.explain(
      "A buffer has at most one flag for the kernels' access. `USE_HOST_PTR` goes with neither "
      "`ALLOC_HOST_PTR` nor `COPY_HOST_PTR`. A pointer is given exactly if `USE_HOST_PTR` or "
      "`COPY_HOST_PTR` is set.");
  while (draft.wants_options()) {
    const bool has_two_accesses = draft.one_in(8);
    const std::uint64_t access = has_two_accesses ? read_only | write_only : 1 << draft.roll(0, 2);
    const std::uint64_t memory =
        draft.one_of({0, use_host_ptr, use_host_ptr, alloc_host_ptr, copy_host_ptr, copy_host_ptr,
                      alloc_host_ptr | copy_host_ptr, use_host_ptr | copy_host_ptr,
                      use_host_ptr | alloc_host_ptr});
    const bool needs_pointer = (memory & (use_host_ptr | copy_host_ptr)) != 0;
    const bool has_pointer = needs_pointer != draft.one_in(4);
    const bool clashes = (memory & use_host_ptr) != 0 && memory != use_host_ptr;
    Script script;
    script.buffer(zeros(64), access | memory, has_pointer);
    draft.let("flags", flag_names(access | memory));
    draft.option(has_pointer ? "`$flags`, with a host pointer." : "`$flags`, with a null pointer.",
                 {!draft.run(script, Code::api_error).has(Code::api_error),
                  !has_two_accesses && !clashes && has_pointer == needs_pointer},
                 has_two_accesses ? "The two flags for access exclude each other."
                 : clashes        ? "`USE_HOST_PTR` excludes the other flag for host memory."
                 : has_pointer == needs_pointer
                     ? "The flags go together, and the pointer fits them."
                 : has_pointer ? "No flag says what to do with the pointer."
                               : "These flags need a pointer.");
  }
}

void access_flags(Draft& draft) {
  struct Use {
    const char* statement;
    bool reads;
    bool writes;
  };
  constexpr std::array<Use, 5> uses{{{"data[i] = other[i] + $n;", false, true},
                                     {"other[i] = data[i] * $n;", true, false},
                                     {"data[i] += $n;", true, true},
                                     {"if (data[i] < $n) other[i] = 0;", true, false},
                                     {"other[data[i]] = $n;", true, false}}};
  draft.ask(
      "A kernel has two buffers of `int`, of which `other` is `CL_MEM_READ_WRITE`. All indices are "
      "in range, and no two work-items use the same element. Which statements keep to the flag of "
      "`data`?");
  draft.explain(
      "The flags say what kernels may do: `READ_ONLY` forbids their stores, and `WRITE_ONLY` their "
      "loads. A breach gives no error code. Its result is undefined.");
  draft.draw("n", 2, 9);
  while (draft.wants_options()) {
    const Use& use = uses.at(draft.roll(0, uses.size() - 1));
    const std::uint64_t access = draft.one_of(
        {flag::read_only, flag::read_only, flag::write_only, flag::write_only, flag::read_write});
    draft.let("statement", use.statement);
    draft.let("flag", flag_names(access));
    Script script;
    const int data = script.buffer(zeros(1), access | flag::copy_host_ptr);
    const int other = script.buffer(zeros(1));
    script.launch(draft.kernel(R"(
__kernel void use(__global int* data, __global int* other) {
  const int i = get_global_id(0);
  $statement
})"),
                  {{1}, {1}}, {data, other});
    const bool breaks =
        (use.reads && access == flag::write_only) || (use.writes && access == flag::read_only);
    draft.option(
        "`$statement` with `$flag`.",
        {!draft.run(script, Code::access_flag).has(Code::access_flag), !breaks},
        breaks ? (access == flag::read_only ? "It stores to `data`." : "It loads from `data`.")
        : !use.writes ? "It only loads from `data`."
        : use.reads   ? "It loads from `data`, and stores to it."
                      : "It only stores to `data`.");
  }
}

}  // namespace

std::vector<Kind> flag_kinds() {
  return {{"quiz-legal-flags", "Which flags are legal", in_lessons({3}), legal_flags},
          {"quiz-access-flags", "What a flag lets a kernel do", in_lessons({3}), access_flags}};
}

}  // namespace cltutor::quiz
