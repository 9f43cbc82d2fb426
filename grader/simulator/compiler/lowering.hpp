#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "simulator/compiler/llvm.hpp"

namespace cltutor::simulator {

/// Calls of these stand for what only a segment can do.
namespace marker {
constexpr std::string_view uniform = "cltutor.uniform";      ///< The value at this offset.
constexpr std::string_view id_word = "cltutor.id";           ///< This word of the lane's.
constexpr std::string_view undefined = "cltutor.undefined";  ///< A variable before its first store.
constexpr std::string_view handle = "cltutor.handle";        ///< A number as a sampler.
constexpr std::string_view check = "cltutor.check";
constexpr std::string_view step = "cltutor.step";
// These two become steps once everything is inlined.
constexpr std::string_view fresh = "cltutor.fresh";
constexpr std::string_view variable = "cltutor.variable";
}  // namespace marker

inline bool is_marker(const Value* value, std::string_view name) {
  return callee_of(value).starts_with(name);
}

/// One kernel on its way from Clang's code to blocks of steps.
class Lowering {
 public:
  Lowering(llvm::Function& function, KernelCode& result, unsigned warp_lanes);

  llvm::Function& kernel;
  KernelCode& code;
  const llvm::DataLayout& layout;
  const unsigned lanes;
  llvm::IRBuilder<> b;

  // What the markers of these two kinds stand for.
  std::unordered_map<const Value*, Step> steps;
  std::unordered_map<const Value*, std::uint32_t> checks;
  std::unordered_map<const llvm::MDNode*, std::uint32_t> declared;  ///< As in `Assignment`.
  std::unordered_map<const llvm::MDNode*, int> last_lines;          ///< Of scopes.

  std::uint32_t site(const llvm::DebugLoc& location, Touch touch = Touch::read,
                     Scope scope = Scope::device);

  // These add to the code at the builder's place.
  llvm::CallInst* mark(std::string_view name, Type* result, llvm::ArrayRef<Value*> operands);
  llvm::CallInst* add_step(Step step, Type* result, llvm::ArrayRef<Value*> operands);
  /// `fails` may be a vector. The figures are integers.
  void add_check(Check check, Value* fails, Value* first = nullptr, Value* second = nullptr);
  Value* uniform(std::size_t offset, Type* type = nullptr);

 private:
  std::map<Site, std::uint32_t> sites_;
};

/// A call of one of OpenCL C's own functions.
struct BuiltIn {
  explicit BuiltIn(llvm::CallInst& call);

  std::string name;
  Type* result;
  std::vector<Value*> arguments;
  /// Of the first two arguments, or of what they point to. Only the function's symbol tells.
  std::array<bool, 2> is_signed{};
};

// The phases, in their order.

/// Inlines every call, and turns the variables that allow it into values.
void flatten(Lowering& lowering);
/// Leaves only arithmetic, markers and branches.
void lower_instructions(Lowering& lowering);
/// Notes which arrays each step may reach, and puts their addresses in.
void place_arrays(Lowering& lowering, const Signature& signature);
/// The blocks in the order of `Block`, with all of that but the steps in the kernel's code.
std::vector<llvm::BasicBlock*> order_blocks(
    Lowering& lowering, const std::unordered_map<const llvm::BasicBlock*, std::uint32_t>& weights);
/// Fills in the steps, and writes the segments into `native`.
void write_segments(Lowering& lowering, const std::vector<llvm::BasicBlock*>& blocks,
                    llvm::Module& native);

// Each of these returns the value of a built-in function, or null if it is not one of its own.
Value* lower_work_item_function(Lowering& lowering, const BuiltIn& call);
Value* lower_integer_function(Lowering& lowering, const BuiltIn& call);
Value* lower_real_function(Lowering& lowering, const BuiltIn& call);
Value* lower_vector_function(Lowering& lowering, const BuiltIn& call);
Value* lower_conversion(Lowering& lowering, const BuiltIn& call);
Value* lower_memory_function(Lowering& lowering, const BuiltIn& call);
Value* lower_group_function(Lowering& lowering, const BuiltIn& call);

/// `rounding` is the letter after "_rt" in a function's name.
Value* to_real(llvm::IRBuilder<>& b, Value* real, Type* type, char rounding = 'e');
/// A scalar among vectors counts for every component.
Value* spread(llvm::IRBuilder<>& b, Value* value, const Type* model);
/// What a work-item function answers, as a long. Null if there is none of that name.
Value* ask_geometry(Lowering& lowering, const std::string& function, Value* dimension = nullptr);
std::optional<Combine> combine_named(const std::string& name);
char rounding_in(const std::string& name, char otherwise);

Value* add_load(Lowering& lowering, Type* type, Value* pointer, std::size_t alignment);
Value* add_store(Lowering& lowering, Value* value, Value* pointer, std::size_t alignment);

}  // namespace cltutor::simulator
