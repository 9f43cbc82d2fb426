#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

/// A kernel as the compiler hands it to the engine.
///
/// The lanes of a warp go through its blocks together. In a block, machine code does the arithmetic
/// of all lanes, and the engine does every step that touches memory or another work-item.
namespace cltutor::simulator {

/// One bit for each lane of a warp.
using Mask = std::uint64_t;
constexpr unsigned max_lanes = 64;

/// Where an undefined value comes from: `defined`, `never_written`, or a load that met such bytes.
using Origin = std::uint8_t;
constexpr Origin defined = 0;
constexpr Origin never_written = 1;

/// In the order of SPIR's numbers. `own` is private memory.
enum class AddressSpace : std::uint8_t { own, global, constant, local, generic };

/// A space, the number of an array, and an offset. Arrays lie a tebibyte apart, so a pointer keeps
/// its array however far it strays. The lowest numbers are left to the host's addresses, for SVM.
using Pointer = std::uint64_t;
constexpr unsigned space_shift = 60;
constexpr unsigned array_shift = 40;
constexpr std::uint32_t first_array = 512;

constexpr Pointer tag_of(AddressSpace space) {
  return space == AddressSpace::own ? 2 : space == AddressSpace::local ? 1 : 0;
}
constexpr Pointer pointer_to(std::size_t array, AddressSpace space) {
  return tag_of(space) << space_shift | Pointer{first_array + array} << array_shift;
}
constexpr std::uint32_t array_of(Pointer pointer) {
  const Pointer nearest = (pointer + (Pointer{1} << (array_shift - 1))) >> array_shift;
  return static_cast<std::uint32_t>(nearest % (1U << (space_shift - array_shift))) - first_array;
}

/// What is the same for all work-items of a group. The kernel's arguments follow it.
struct Uniforms {
  using Sizes = std::array<std::uint64_t, 4>;  ///< The last is for any dimension past the third.

  Sizes global_size{1, 1, 1, 1};
  Sizes enqueued_size{1, 1, 1, 1};
  Sizes local_size{1, 1, 1, 1};
  Sizes groups{1, 1, 1, 1};
  Sizes group{};
  Sizes offset{};
  Sizes first_id{};
  std::uint64_t dimensions = 1;
  std::uint64_t poison = 0;
};

/// A warp's frame starts with a word for each lane, five times: its local id in the four dimensions
/// of `Uniforms`, and its linear one.
constexpr unsigned linear_id_word = 4;
constexpr unsigned id_words = 5;

/// Runs some instructions for these lanes. Returns those that take its branch, if it has one.
using Segment = Mask (*)(std::byte* frame, const std::byte* uniforms, Mask lanes);
constexpr const char* segments_symbol = "cltutor_segments";

enum class Number : std::uint8_t { natural, integer, real };

/// A value in a warp's frame, once for each lane.
struct Register {
  std::uint32_t at = 0;
  std::uint32_t origins = 0;  ///< One for each component. 0 if the value is always defined.
  std::uint32_t stride = 0;
  std::uint32_t components = 0;
  std::uint32_t component_bytes = 0;
  bool is_real = false;
};

enum class Touch : std::uint8_t { read, write, atomic_read, atomic_update, exchange };
enum class Scope : std::uint8_t { item, sub_group, group, device };

/// A place in the source, and what is done to memory there. Site 0 is the kernel's own line.
struct Site {
  std::string file{};
  int line = 0;
  int column = 0;
  Touch touch = Touch::read;
  Scope scope = Scope::device;

  auto fields() { return std::tie(file, line, column, touch, scope); }
  bool operator<(const Site& other) const {
    return std::tie(file, line, column, touch, scope) <
           std::tie(other.file, other.line, other.column, other.touch, other.scope);
  }
};
/// As many as a record of the race check can tell apart.
constexpr std::uint32_t max_access_sites = 4096;

// clang-format off
enum class Op : std::uint8_t {
  compute, load, store, copy, fill, fresh, name_undefined, assign, atomic, fence, print,
  read_image, write_image, query_image, start_copy, sub_group, sub_group_barrier,
  // These wait for the whole group, and end their block.
  barrier, finish_copies, work_group
};
enum class Combine : std::uint8_t {
  add, sub, mul, min, max, bit_and, bit_or, bit_xor, replace, replace_if_equal, keep
};
enum class Collective : std::uint8_t {
  broadcast, broadcast_first, shuffle, reduce, scan_inclusive, scan_exclusive, ballot
};
enum class ImageFact : std::uint8_t { width, height, depth, layers, type, order };
// clang-format on

constexpr bool waits_for_group(Op op) {
  return op >= Op::barrier;
}

/// The values of `CLK_LOCAL_MEM_FENCE` and `CLK_GLOBAL_MEM_FENCE`.
constexpr unsigned local_fence = 1;
constexpr unsigned global_fence = 2;

struct Step {
  Op op = Op::compute;
  std::uint32_t site = 0;
  std::uint32_t source_site = 0;  ///< Of a copy's read.
  std::uint32_t number = 0;       ///< Of a `Segment`, or else among the kernel's other steps.
  std::uint32_t bytes = 0;
  std::uint32_t alignment = 1;
  bool is_constant = false;  ///< It reads through a `__constant` pointer.
  bool is_volatile = false;
  Number kind = Number::natural;
  Combine combine = Combine::add;
  Collective collective = Collective::broadcast;
  bool needs_all = true;  ///< Every work-item of the sub-group has to take part.
  ImageFact fact = ImageFact::width;
  unsigned fences = local_fence | global_fence;
  bool acquires = false;
  bool releases = false;
  Scope scope = Scope::device;
  Register result{};
  std::vector<Register> operands{};

  auto fields() {
    return std::tie(op, site, source_site, number, bytes, alignment, is_constant, is_volatile, kind,
                    combine, collective, needs_all, fact, fences, acquires, releases, scope, result,
                    operands);
  }
};

/// Blocks are in the order in which a warp takes them. Those of a loop lie together, and the last
/// of them jumps back.
struct Block {
  std::vector<Step> steps{};
  std::vector<std::uint32_t> successors{};
  Register choice{};  ///< Of a switch: the index of each lane's successor.
  std::uint32_t site = 0;
  std::uint32_t weight = 0;  ///< The instructions that a GPU would run.
  bool polls = false;        ///< It closes a loop that branches on an atomic or volatile value.

  auto fields() { return std::tie(steps, successors, choice, site, weight, polls); }
};

/// What machine code tests by itself. If the test fails, it calls `cltutor_trap` with two figures.
struct Check {
  enum class Kind : std::uint8_t { branch, overflow, division, index, range, unreachable };

  Kind kind = Kind::branch;
  std::uint32_t site = 0;
  std::string detail{};
  unsigned bits = 0;

  auto fields() { return std::tie(kind, site, detail, bits); }
};

struct Element {
  std::string name = "byte";
  std::size_t bytes = 1;
  /// Of its numbers, if the program was built for the viewer: f, i, u or p for a pointer, and their
  /// bytes. Empty where they differ.
  std::string format{};
  std::size_t in_row = 0;  ///< Of an array of arrays.

  auto fields() { return std::tie(name, bytes, format, in_row); }
};

/// A place where a variable that has no memory gets a value. `Op::assign` has its index as `bytes`.
struct Assignment {
  std::uint32_t variable = 0;  ///< The same for all of one variable.
  std::string name{};
  std::string format{};
  Site site{};
  std::array<int, 2> scope{};     ///< The first and the last line on which the variable is known.
  std::array<int, 2> function{};  ///< Likewise, of its function.

  auto fields() { return std::tie(variable, name, format, site, scope, function); }
};

struct Variable {
  std::string name{};
  AddressSpace space = AddressSpace::own;
  Element element{};
  std::size_t bytes = 0;
  std::string content{};  ///< At program scope. Empty for zeros.

  auto fields() { return std::tie(name, space, element, bytes, content); }
};

struct Parameter {
  enum class Kind : std::uint8_t { value, aggregate, pointer, image, sampler };

  std::string name{};
  std::string type{};
  std::string access{};
  std::string qualifiers{};
  Kind kind = Kind::value;
  AddressSpace space = AddressSpace::own;
  std::size_t bytes = 0;
  std::size_t at = 0;    ///< From the start of the `Uniforms`.
  Element element{};     ///< That a pointer points to.
  std::string scalar{};  ///< The type of its components, without a sign. Empty for a struct.
  bool has_triple = false;

  auto fields() {
    return std::tie(name, type, access, qualifiers, kind, space, bytes, at, element, scalar,
                    has_triple);
  }
};

/// What the host can ask about a kernel.
struct Signature {
  std::string name{};
  std::vector<Parameter> parameters{};
  std::array<std::size_t, 3> required_group{};
  std::string attributes{};
  std::vector<std::uint32_t> locals{};  ///< Among the module's variables.
  bool allows_uneven_groups = false;

  auto fields() {
    return std::tie(name, parameters, required_group, attributes, locals, allows_uneven_groups);
  }
};

/// Arrays are numbered through the module's variables, a kernel's parameters, and its private ones.
struct Module {
  std::string bitcode{};
  std::vector<Variable> variables{};
  std::vector<Signature> kernels{};

  auto fields() { return std::tie(bitcode, variables, kernels); }
};

/// All that a kernel may do to an array.
struct Use {
  bool is_written = false;
  bool is_exchanged = false;
  bool has_atomics = false;
  std::uint32_t grain = 16;  ///< Every access is made of aligned pieces of this many bytes.

  void add(const Use& other) {
    is_written |= other.is_written;
    is_exchanged |= other.is_exchanged;
    has_atomics |= other.has_atomics;
    if (other.grain < grain) grain = other.grain;
  }
};

/// What can be told from a kernel's text, and may explain a wrong answer. A site of 0 is none.
struct Traits {
  std::array<bool, 3> asks_for_dimension{};
  std::array<bool, 3> may_use_dimension{};
  bool knows_only_local_id = false;
  bool indexes_triples = false;
  bool has_private_parts = false;
  bool loads_doubles = false;
  std::uint32_t double_site = 0;
  std::uint32_t halving_site = 0;  ///< In a kernel that has a barrier.
};

struct KernelCode {
  std::string name{};
  std::string problem{};  ///< What it uses that the simulator lacks.
  std::string library{};  ///< The shared object with its segments.
  std::vector<Block> blocks{};
  std::vector<Site> sites{};
  std::vector<Check> checks{};
  std::vector<Variable> privates{};
  std::vector<Use> uses{};  ///< By array.
  Use unknown_use{};        ///< Through pointers that may lead anywhere.
  std::size_t frame_bytes = 0;
  std::size_t steps = 0;
  Traits traits{};
  std::vector<Assignment> assignments{};

  auto fields() {
    return std::tie(name, problem, library, blocks, sites, checks, privates, uses, unknown_use,
                    frame_bytes, steps, traits, assignments);
  }
};

}  // namespace cltutor::simulator
