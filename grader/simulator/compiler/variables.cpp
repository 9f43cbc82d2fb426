#include "simulator/compiler/variables.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>

#include "simulator/compiler/describe.hpp"

namespace cltutor::simulator {
namespace {

namespace dwarf = llvm::dwarf;

constexpr const char* declaration_key = "cltutor.declaration";

const llvm::DILocalVariable* declaration_of(const llvm::AllocaInst& variable) {
  return llvm::cast_or_null<llvm::DILocalVariable>(variable.getMetadata(declaration_key));
}

/// With `of_target`, the first pointer is followed.
std::string format_of_type(const llvm::DIType* type, bool of_target = false) {
  if (const auto* const basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(type)) {
    const unsigned kind = basic->getEncoding();
    const bool is_signed = kind == dwarf::DW_ATE_signed || kind == dwarf::DW_ATE_signed_char;
    const char letter = kind == dwarf::DW_ATE_float ? 'f' : is_signed ? 'i' : 'u';
    return letter + std::to_string(basic->getSizeInBits() / 8);
  }
  if (const auto* const derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type)) {
    const bool points = derived->getTag() == dwarf::DW_TAG_pointer_type ||
                        derived->getTag() == dwarf::DW_TAG_reference_type;
    return points && !of_target ? "p8"
                                : format_of_type(derived->getBaseType(), of_target && !points);
  }
  const auto* const composite = llvm::dyn_cast_or_null<llvm::DICompositeType>(type);
  if (composite == nullptr) return "";
  if (composite->getBaseType() != nullptr) return format_of_type(composite->getBaseType());
  std::optional<std::string> common;
  for (const llvm::DINode* const member : composite->getElements()) {
    if (member->getTag() != dwarf::DW_TAG_member) continue;
    const std::string own = format_of_type(cast<llvm::DIType>(member));
    common = common.value_or(own) == own ? own : "";
  }
  return common.value_or("");
}

/// A use of a pointer to another variable would keep that one in memory.
bool can_be_shown(const Value* value) {
  const Type* const type = value->getType();
  return !is_marker(value, marker::undefined) &&
         (type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy() ||
          (type->isPointerTy() && space_of(value) != AddressSpace::own));
}

int last_line_of(Lowering& lowering, const llvm::DIScope* scope) {
  if (!lowering.last_lines.empty()) return lowering.last_lines[scope];
  for (const Instruction& each : llvm::instructions(lowering.kernel)) {
    for (const llvm::DILocation* at = each.getDebugLoc(); at != nullptr; at = at->getInlinedAt()) {
      for (const llvm::DIScope* in = at->getScope(); in != nullptr; in = in->getScope())
        lowering.last_lines[in] = std::max<int>(lowering.last_lines[in], at->getLine());
    }
  }
  return lowering.last_lines[scope];
}

std::array<int, 2> lines_from(Lowering& lowering, unsigned first, const llvm::DIScope* scope) {
  return {static_cast<int>(first), last_line_of(lowering, scope)};
}

}  // namespace

void keep_declaration(llvm::AllocaInst& variable) {
#if LLVM_VERSION_MAJOR < 18
  const auto declarations = llvm::FindDbgDeclareUses(&variable);
#elif LLVM_VERSION_MAJOR == 18
  const auto declarations = llvm::findDbgDeclares(&variable);
#else
  const auto declarations = llvm::findDVRDeclares(&variable);
#endif
  for (const auto* const each : declarations)
    variable.setMetadata(declaration_key, each->getVariable());
}

void mark_assignments(Lowering& lowering, llvm::AllocaInst& variable) {
  const llvm::DILocalVariable* const declared = declaration_of(variable);
  if (declared == nullptr || declared->isArtificial()) return;
  const llvm::DISubprogram* const function = declared->getScope()->getSubprogram();
  std::string name = declared->getName().str();
  if (!function->getName().contains(lowering.code.name)) name += " in " + function->getName().str();
  const auto number =
      lowering.declared.try_emplace(declared, lowering.declared.size()).first->second;
  for (llvm::User* const user : variable.users()) {
    auto* const store = dyn_cast<llvm::StoreInst>(user);
    if (store == nullptr || !can_be_shown(store->getValueOperand())) continue;
    Site site = site_at(store->getDebugLoc());
    // A parameter gets its value on no line.
    if (site.line == 0)
      site = {function->getFilename().str(), static_cast<int>(function->getLine())};
    std::vector<Assignment>& all = lowering.code.assignments;
    lowering.b.SetInsertPoint(store);
    // It takes no site of the kernel's: the race check can tell only so many apart.
    lowering
        .steps[lowering.mark(marker::step, lowering.b.getVoidTy(), {store->getValueOperand()})] = {
        .op = Op::assign, .bytes = static_cast<std::uint32_t>(all.size())};
    all.push_back(
        {number, name, format_of_type(declared->getType()), site,
         lines_from(lowering, declared->isParameter() ? function->getLine() : declared->getLine(),
                    declared->getScope()),
         lines_from(lowering, function->getLine(), function)});
  }
}

std::string format_of_elements(const Value* array) {
  if (const auto* const own = dyn_cast<llvm::AllocaInst>(array)) {
    const llvm::DILocalVariable* const declared = declaration_of(*own);
    return declared == nullptr ? "" : format_of_type(declared->getType());
  }
  if (const auto* const shared = dyn_cast<llvm::GlobalVariable>(array)) {
    llvm::SmallVector<llvm::DIGlobalVariableExpression*> declarations;
    shared->getDebugInfo(declarations);
    return declarations.empty() ? "" : format_of_type(declarations[0]->getVariable()->getType());
  }
  const auto* const parameter = cast<llvm::Argument>(array);
  const llvm::DISubprogram* const kernel = parameter->getParent()->getSubprogram();
  if (kernel == nullptr || kernel->getType() == nullptr) return "";
  const auto types = kernel->getType()->getTypeArray();  // The result's comes first.
  const unsigned index = parameter->getArgNo() + 1;
  return index < types.size() ? format_of_type(types[index], true) : "";
}

}  // namespace cltutor::simulator
