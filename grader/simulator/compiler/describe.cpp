#include "simulator/compiler/describe.hpp"

#include <fmt/format.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include <map>
#include <set>

#include "base/text.hpp"
#include "simulator/compiler/variables.hpp"

namespace cltutor::simulator {
namespace {

/// "float", "byte4", "struct". LLVM's integers have no sign.
std::string type_name(const Type* type) {
  if (type->isVectorTy())
    return type_name(type->getScalarType()) + std::to_string(components_of(type));
  if (type->isFloatingPointTy())
    return type->isHalfTy() ? "half" : type->isFloatTy() ? "float" : "double";
  if (type->isIntegerTy(8)) return "byte";
  if (type->isIntegerTy(16)) return "short";
  if (type->isIntegerTy(32)) return "integer";
  if (type->isIntegerTy(64)) return "long";
  return type->isStructTy() ? "struct" : "value";
}

/// The type that a name such as "uint4", "struct body" or "_Atomic(int)" stands for; null if
/// unknown.
Type* type_named(std::string name, llvm::LLVMContext& context) {
  for (const char* const noise : {"_Atomic(", "atomic_", " __attribute__((ext_vector_type(", ")"})
    name = replace_all(name, noise, "");
  for (const std::string kind : {"struct", "union", "class"}) {
    const std::string tag = name.starts_with(kind + ' ') ? name.substr(kind.size() + 1) : name;
    if (Type* const type =
            llvm::StructType::getTypeByName(context, fmt::format("{}.{}", kind, tag)))
      return type;
  }
  llvm::IRBuilder<> b(context);
  const std::map<std::string, Type*> scalars{{"char", b.getInt8Ty()},    {"short", b.getInt16Ty()},
                                             {"int", b.getInt32Ty()},    {"long", b.getInt64Ty()},
                                             {"half", b.getHalfTy()},    {"float", b.getFloatTy()},
                                             {"double", b.getDoubleTy()}};
  const std::size_t begin = name.starts_with('u') ? 1 : 0;
  const std::size_t end = name.find_last_not_of("0123456789") + 1;
  const auto scalar = scalars.find(name.substr(begin, end - begin));
  if (scalar == scalars.end()) return nullptr;
  return end == name.size() ? scalar->second
                            : llvm::FixedVectorType::get(scalar->second, std::stoi(&name[end]));
}

std::string text_in(const llvm::Function& kernel, const char* list, unsigned index) {
  const llvm::MDNode* const node = kernel.getMetadata(list);
  return node == nullptr ? "" : cast<llvm::MDString>(node->getOperand(index))->getString().str();
}

std::size_t number_in(const llvm::MDNode& node, unsigned index) {
  return llvm::mdconst::extract<llvm::ConstantInt>(node.getOperand(index))->getZExtValue();
}

Parameter describe_parameter(const llvm::Argument& argument) {
  const llvm::Function& kernel = *argument.getParent();
  const llvm::DataLayout& layout = kernel.getParent()->getDataLayout();
  const auto text = [&](const char* list) { return text_in(kernel, list, argument.getArgNo()); };
  Parameter parameter{.name = text("kernel_arg_name"),
                      .type = text("kernel_arg_type"),
                      .access = text("kernel_arg_access_qual"),
                      .qualifiers = text("kernel_arg_type_qual"),
                      .bytes = layout.getTypeAllocSize(argument.getType())};
  parameter.element.format = format_of_elements(&argument);
  if (parameter.name.empty()) parameter.name = name_of(&argument);
  const std::string base = text("kernel_arg_base_type");
  if (argument.hasByValAttr()) {
    parameter.kind = Parameter::Kind::aggregate;
    parameter.bytes = layout.getTypeAllocSize(argument.getParamByValType());
  } else if (base == "sampler_t") {
    parameter.kind = Parameter::Kind::sampler;
  } else if (base.starts_with("image") && base.ends_with("_t")) {
    parameter.kind = Parameter::Kind::image;
    parameter.space = AddressSpace::global;
    parameter.element.name = "pixel";
  } else if (argument.getType()->isPointerTy()) {
    parameter.kind = Parameter::Kind::pointer;
    parameter.space = space_of(&argument);
    Type* const pointee = type_named(base.substr(0, base.find('*')), kernel.getContext());
    if (pointee == nullptr || !pointee->isSized()) return parameter;
    parameter.element.name = parameter.type.substr(0, parameter.type.find('*'));
    parameter.element.bytes = layout.getTypeAllocSize(pointee);
    if (!pointee->isStructTy()) parameter.scalar = type_name(pointee->getScalarType());
    parameter.has_triple = llvm::any_of(pointee->subtypes(),
                                        [](const Type* part) { return components_of(part) == 3; });
  }
  return parameter;
}

void add_variables(const Value* value, std::set<const Value*>& variables) {
  if (isa<llvm::GlobalVariable>(value)) variables.insert(value);
  const auto* const expression = dyn_cast<llvm::ConstantExpr>(value);
  if (expression == nullptr) return;
  for (const Value* const operand : expression->operands()) add_variables(operand, variables);
}

Signature describe_kernel(llvm::Function& kernel) {
  Signature signature{
      .name = std::string(name_of(&kernel)),
      .allows_uneven_groups =
          kernel.getFnAttribute("uniform-work-group-size").getValueAsString() != "true"};
  std::size_t at = sizeof(Uniforms);
  for (const llvm::Argument& argument : kernel.args()) {
    signature.parameters.push_back(describe_parameter(argument));
    signature.parameters.back().at = at;
    at += signature.parameters.back().bytes;
  }
  for (const char* const name : {"work_group_size_hint", "reqd_work_group_size"}) {
    const llvm::MDNode* const node = kernel.getMetadata(name);
    if (node == nullptr) continue;
    const std::array sizes{number_in(*node, 0), number_in(*node, 1), number_in(*node, 2)};
    if (name[0] == 'r') signature.required_group = sizes;
    signature.attributes = trim(
        fmt::format("{} {}({},{},{})", signature.attributes, name, sizes[0], sizes[1], sizes[2]));
  }
  std::set<const Value*> used;
  for (const Instruction* const each : code_of(kernel)) {
    for (const Value* const operand : each->operands()) add_variables(operand, used);
  }
  const auto variables = variables_of(*kernel.getParent());
  for (std::uint32_t i = 0; i < variables.size(); ++i) {
    if (space_of(variables[i]) == AddressSpace::local && used.contains(variables[i]))
      signature.locals.push_back(i);
  }
  return signature;
}

void write_constant(llvm::Constant* value, llvm::Module& module, char* bytes) {
  const llvm::DataLayout& layout = module.getDataLayout();
  Type* const type = value->getType();
  if (value->isNullValue() || isa<llvm::UndefValue>(value)) return;
  llvm::APInt bits(64, 0);
  if (const auto* const data = dyn_cast<llvm::ConstantDataSequential>(value)) {
    llvm::copy(data->getRawDataValues(), bytes);
    return;
  }
  if (isa<llvm::ConstantAggregate>(value)) {
    auto* const record = dyn_cast<llvm::StructType>(type);
    for (unsigned i = 0; i < value->getNumOperands(); ++i) {
      llvm::Constant* const part = value->getAggregateElement(i);
      const std::size_t at = record != nullptr
                                 ? std::size_t{layout.getStructLayout(record)->getElementOffset(i)}
                                 : i * std::size_t{layout.getTypeAllocSize(part->getType())};
      write_constant(part, module, bytes + at);
    }
    return;
  }
  if (const auto* const integer = dyn_cast<llvm::ConstantInt>(value)) {
    bits = integer->getValue();
  } else if (const auto* const real = dyn_cast<llvm::ConstantFP>(value)) {
    bits = real->getValueAPF().bitcastToAPInt();
  } else if (type->isPointerTy()) {
    const Value* const base = value->stripAndAccumulateConstantOffsets(layout, bits, true);
    const auto variables = variables_of(module);
    const auto found = llvm::find(variables, base);
    if (found != variables.end()) bits += pointer_to(found - variables.begin(), space_of(base));
  } else {
    throw Refusal{"error: the simulator cannot work out the first value of a variable",
                  Product::Status::broken_tool};
  }
  const std::uint64_t word = bits.getZExtValue();
  std::memcpy(bytes, &word, layout.getTypeStoreSize(type));
}

bool is_built_in(const llvm::Function& function) {
  const std::string_view name = name_of(&function);
  return name.starts_with("_Z") || name.starts_with("__") || name.starts_with("llvm.") ||
         name == "printf";
}

[[noreturn]] void refuse_call(const Instruction& call, const std::string& why) {
  const Site site = site_at(call.getDebugLoc());
  throw Refusal{fmt::format("{}:{}:{}: error: `{}` {}", site.file, site.line, site.column,
                            callee_of(&call), why)};
}

/// `states` has each function that has been entered, and whether it has been left.
void check_calls(llvm::Function& function, std::map<llvm::Function*, bool>& states) {
  states[&function] = false;
  for (const Instruction& each : llvm::instructions(function)) {
    const auto* const call = dyn_cast<llvm::CallInst>(&each);
    auto* const callee =
        call == nullptr ? nullptr : dyn_cast<llvm::Function>(call->getCalledOperand());
    if (callee == nullptr) continue;
    if (callee->isDeclaration() && !is_built_in(*callee))
      refuse_call(each, "is declared, but never defined");
    if (!states.contains(callee)) check_calls(*callee, states);
    if (!states[callee]) refuse_call(each, "calls itself, and OpenCL C has no recursion");
  }
  states[&function] = true;
}

}  // namespace

Site site_at(const llvm::DebugLoc& location) {
  if (!location) return {};
  return {location->getFilename().str(), static_cast<int>(location.getLine()),
          static_cast<int>(location.getCol())};
}

std::vector<Instruction*> code_of(llvm::Function& function) {
  std::vector<llvm::Function*> functions{&function};
  std::vector<Instruction*> code;
  for (std::size_t next = 0; next < functions.size(); ++next) {
    for (Instruction& each : llvm::instructions(functions[next])) {
      code.push_back(&each);
      const auto* const call = dyn_cast<llvm::CallInst>(&each);
      llvm::Function* const callee = call == nullptr ? nullptr : call->getCalledFunction();
      if (callee != nullptr && !llvm::is_contained(functions, callee)) functions.push_back(callee);
    }
  }
  return code;
}

std::vector<llvm::GlobalVariable*> variables_of(llvm::Module& module) {
  std::vector<llvm::GlobalVariable*> variables;
  for (llvm::GlobalVariable& each : module.globals()) {
    if (!name_of(&each).starts_with("llvm.") && each.getValueType()->isSized())
      variables.push_back(&each);
  }
  return variables;
}

llvm::Constant* address_of(std::size_t array, const Value* variable) {
  llvm::IRBuilder<> b(variable->getContext());
  return llvm::ConstantExpr::getIntToPtr(b.getInt64(pointer_to(array, space_of(variable))),
                                         variable->getType());
}

Variable describe_variable(const Value* variable, Type* type, const llvm::DataLayout& layout) {
  Type* element = type;
  std::size_t in_row = 0;
  for (; element->isArrayTy(); element = element->getArrayElementType())
    in_row = element == type ? 0 : element->getArrayNumElements();
  // Clang calls a kernel's local array KERNEL.NAME, and inlining adds endings to a private one.
  const std::string name(name_of(variable));
  return {
      .name = isa<llvm::GlobalVariable>(variable) ? name.substr(name.rfind('.') + 1)
                                                  : name.substr(0, name.find('.')),
      .space = space_of(variable),
      .element = {type_name(element), std::max<std::size_t>(1, layout.getTypeAllocSize(element)),
                  format_of_elements(variable), in_row},
      .bytes = layout.getTypeAllocSize(type)};
}

Module describe_module(llvm::Module& module) {
  Module described;
  for (llvm::GlobalVariable* const each : variables_of(module)) {
    Variable variable = describe_variable(each, each->getValueType(), module.getDataLayout());
    if (each->isDeclaration() && !each->use_empty())
      throw Refusal{fmt::format("error: `{}` is declared, but never defined", name_of(each))};
    if (each->hasInitializer() && !each->getInitializer()->isNullValue() &&
        variable.space != AddressSpace::local) {
      variable.content.resize(variable.bytes);
      write_constant(each->getInitializer(), module, variable.content.data());
    }
    described.variables.push_back(std::move(variable));
  }
  std::map<llvm::Function*, bool> states;
  for (llvm::Function& each : module) {
    if (each.getCallingConv() != llvm::CallingConv::SPIR_KERNEL || each.isDeclaration()) continue;
    check_calls(each, states);
    described.kernels.push_back(describe_kernel(each));
  }
  return described;
}

}  // namespace cltutor::simulator
