// Accesses become steps, and what the language leaves undefined gets a check.
#include <llvm/IR/GetElementPtrTypeIterator.h>

#include "simulator/compiler/lowering.hpp"

namespace cltutor::simulator {
namespace {

std::uint32_t alignment_within(std::size_t alignment, std::size_t bytes) {
  return std::min(alignment, bytes & -bytes);
}

const Type* type_of_variable(const Value* value) {
  if (const auto* const own = dyn_cast<llvm::AllocaInst>(value)) return own->getAllocatedType();
  const auto* const shared = dyn_cast<llvm::GlobalVariable>(value);
  return shared == nullptr ? nullptr : shared->getValueType();
}

/// An index may leave one dimension of an array, and stay within the whole.
void check_dimensions(Lowering& lowering, Value* pointer) {
  llvm::IRBuilder<>& b = lowering.b;
  for (auto* element = dyn_cast<llvm::GEPOperator>(pointer); element != nullptr;
       element = dyn_cast<llvm::GEPOperator>(element->getPointerOperand())) {
    Type* outer = nullptr;
    // The engine sees an index leave a whole variable.
    const bool is_whole =
        type_of_variable(element->getPointerOperand()) == element->getSourceElementType();
    unsigned depth = 0;
    for (auto each = llvm::gep_type_begin(element); each != llvm::gep_type_end(element); ++each) {
      const bool is_bounded = outer != nullptr && outer->isArrayTy() && !(is_whole && depth == 1);
      // An array of one, or of none, at the end of a struct stands for any length.
      if (is_bounded && outer->getArrayNumElements() > 1) {
        Value* const index = b.CreateSExt(each.getOperand(), b.getInt64Ty());
        Value* const count = b.getInt64(outer->getArrayNumElements());
        lowering.add_check({Check::Kind::index}, b.CreateICmpUGE(index, count), index, count);
      }
      outer = each.getIndexedType();
      ++depth;
    }
  }
}

/// A vector of three takes the room of four, except in `vload3` and `vstore3`.
void finish_access(Lowering& lowering, Instruction* old, Value* access, bool is_volatile) {
  Step& step = lowering.steps.at(access);
  const bool is_load = isa<llvm::LoadInst>(old);
  step.bytes =
      lowering.layout.getTypeAllocSize(is_load ? old->getType() : old->getOperand(0)->getType());
  step.alignment = alignment_within(llvm::getLoadStoreAlignment(old).value(), step.bytes);
  step.is_volatile = is_volatile;
  check_dimensions(lowering, llvm::getLoadStorePointerOperand(old));
  replace(old, access);
}

void lower_block_access(Lowering& lowering, llvm::MemIntrinsic* call) {
  llvm::IRBuilder<>& b = lowering.b;
  Step step{.op = Op::fill, .site = lowering.site(call->getDebugLoc(), Touch::write)};
  std::size_t alignment = call->getDestAlign().valueOrOne().value();
  if (const auto* const copy = dyn_cast<llvm::MemTransferInst>(call)) {
    step.op = Op::copy;
    step.source_site = lowering.site(call->getDebugLoc());
    step.is_constant = space_of(copy->getRawSource()) == AddressSpace::constant;
    alignment = std::min<std::size_t>(alignment, copy->getSourceAlign().valueOrOne().value());
  }
  const auto* const length = dyn_cast<llvm::ConstantInt>(call->getLength());
  step.alignment = alignment_within(alignment, length == nullptr ? 1 : length->getZExtValue());
  if (length == nullptr || !length->isZero()) {
    lowering.add_step(step, b.getVoidTy(),
                      {call->getRawDest(), call->getArgOperand(1),
                       b.CreateZExt(call->getLength(), b.getInt64Ty())});
  }
  call->eraseFromParent();
}

void check_overflow(Lowering& lowering, Instruction* each) {
  llvm::IRBuilder<>& b = lowering.b;
  const unsigned op = each->getOpcode();
  if (op == Instruction::Shl || each->getType()->isVectorTy()) return;
  const auto [test, sign] =
      op == Instruction::Add   ? std::pair(llvm::Intrinsic::sadd_with_overflow, "+")
      : op == Instruction::Sub ? std::pair(llvm::Intrinsic::ssub_with_overflow, "-")
                               : std::pair(llvm::Intrinsic::smul_with_overflow, "*");
  Value* const left = each->getOperand(0);
  Value* const right = each->getOperand(1);
  lowering.add_check(
      {.kind = Check::Kind::overflow,
       .detail = sign,
       .bits = each->getType()->getIntegerBitWidth()},
      b.CreateExtractValue(b.CreateIntrinsic(test, {each->getType()}, {left, right}), 1), left,
      right);
}

/// OpenCL gives some value where a CPU would stop the program.
void make_division_safe(Lowering& lowering, Instruction* each) {
  llvm::IRBuilder<>& b = lowering.b;
  Type* const type = each->getType();
  Value* const divisor = each->getOperand(1);
  Value* fails = b.CreateIsNull(divisor);
  lowering.add_check({Check::Kind::division}, fails);
  const auto* const known = dyn_cast<llvm::ConstantInt>(divisor);
  if ((each->getOpcode() == Instruction::SDiv || each->getOpcode() == Instruction::SRem) &&
      (known == nullptr || known->isMinusOne())) {
    Value* const least =
        llvm::ConstantInt::get(type, llvm::APInt::getSignedMinValue(type->getScalarSizeInBits()));
    fails = b.CreateOr(fails,
                       b.CreateAnd(b.CreateICmpEQ(each->getOperand(0), least),
                                   b.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type))));
  }
  if (known == nullptr || known->isZero() || known->isMinusOne())
    each->setOperand(1, b.CreateSelect(fails, llvm::ConstantInt::get(type, 1), divisor));
}

void check_component(Lowering& lowering, Instruction* each) {
  llvm::IRBuilder<>& b = lowering.b;
  const unsigned last = each->getNumOperands() - 1;
  Value* const index = each->getOperand(last);
  Value* const count =
      llvm::ConstantInt::get(index->getType(), components_of(each->getOperand(0)->getType()));
  Value* const fails = b.CreateICmpUGE(index, count);
  lowering.add_check({Check::Kind::index}, fails, index, count);
  each->setOperand(last,
                   b.CreateSelect(fails, llvm::Constant::getNullValue(index->getType()), index));
}

void lower_variable_read(Lowering& lowering, llvm::CallInst* read) {
  const std::string name =
      cast<llvm::MDString>(read->getMetadata("variable")->getOperand(0))->getString().str();
  // It has no memory, but a finding names it as if it had.
  const Step step{.op = Op::name_undefined,
                  .bytes = static_cast<std::uint32_t>(lowering.code.privates.size())};
  lowering.code.privates.push_back({.name = name.substr(0, name.find('.'))});
  replace(read, lowering.add_step(step, read->getType(), {read->getArgOperand(0)}));
}

void lower_call(Lowering& lowering, llvm::CallInst* call) {
  llvm::IRBuilder<>& b = lowering.b;
  if (is_marker(call, marker::undefined) || is_marker(call, marker::step)) return;
  if (is_marker(call, marker::variable)) return lower_variable_read(lowering, call);
  if (is_marker(call, marker::fresh))
    return replace(call, lowering.add_step({Op::fresh}, b.getVoidTy(), {call->getArgOperand(0)}));
  if (auto* const block = dyn_cast<llvm::MemIntrinsic>(call))
    return lower_block_access(lowering, block);
  if (const auto* const intrinsic = dyn_cast<llvm::IntrinsicInst>(call)) {
    // As GPUs do, and so that every machine gets the same bits.
    if (intrinsic->getIntrinsicID() == llvm::Intrinsic::fmuladd) {
      const std::vector<Value*> operands(call->arg_begin(), call->arg_end());
      return replace(call, b.CreateIntrinsic(llvm::Intrinsic::fma, {call->getType()}, operands));
    }
    if (intrinsic->getIntrinsicID() == llvm::Intrinsic::expect)
      return replace(call, call->getArgOperand(0));
    if (intrinsic->getIntrinsicID() == llvm::Intrinsic::trap) {
      lowering.add_check({Check::Kind::unreachable}, b.getTrue());
      return replace(call, nullptr);
    }
    if (call->doesNotAccessMemory()) return;
  }
  if (call->isInlineAsm()) throw Refusal{"assembly code"};
  const BuiltIn built_in(*call);
  for (const auto lower :
       {lower_work_item_function, lower_memory_function, lower_group_function, lower_conversion,
        lower_vector_function, lower_integer_function, lower_real_function}) {
    if (Value* const value = lower(lowering, built_in)) return replace(call, value);
  }
  throw Refusal{"the function `" + built_in.name + "`"};
}

void lower_instruction(Lowering& lowering, Instruction* each) {
  llvm::IRBuilder<>& b = lowering.b;
  if (each->isAtomic()) throw Refusal{"an atomic operation of Clang's own"};
  if (auto* const call = dyn_cast<llvm::CallInst>(each)) return lower_call(lowering, call);
  if (auto* const load = dyn_cast<llvm::LoadInst>(each)) {
    return finish_access(lowering, load,
                         add_load(lowering, load->getType(), load->getPointerOperand(), 1),
                         load->isVolatile());
  }
  if (auto* const store = dyn_cast<llvm::StoreInst>(each)) {
    return finish_access(
        lowering, store,
        add_store(lowering, store->getValueOperand(), store->getPointerOperand(), 1), false);
  }
  if (isa<llvm::FPToSIInst, llvm::FPToUIInst>(each)) {
    // Out of range, the result is the device's choice. GPUs take the nearest value.
    const auto saturating =
        isa<llvm::FPToSIInst>(each) ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat;
    Value* const real = each->getOperand(0);
    return replace(each, b.CreateIntrinsic(saturating, {each->getType(), real->getType()}, {real}));
  }
  if (isa<llvm::FPTruncInst>(each))
    return replace(each, to_real(b, each->getOperand(0), each->getType()));
  if (isa<llvm::UnreachableInst>(each)) lowering.add_check({Check::Kind::unreachable}, b.getTrue());
  if (isa<llvm::OverflowingBinaryOperator>(each) && isa<llvm::BinaryOperator>(each) &&
      each->hasNoSignedWrap())
    check_overflow(lowering, each);
  if (each->isIntDivRem()) make_division_safe(lowering, each);
  if (isa<llvm::ExtractElementInst, llvm::InsertElementInst>(each)) check_component(lowering, each);
}

}  // namespace

Value* add_load(Lowering& lowering, Type* type, Value* pointer, std::size_t alignment) {
  const std::uint32_t bytes = lowering.layout.getTypeStoreSize(type);
  return lowering.add_step({.op = Op::load,
                            .bytes = bytes,
                            .alignment = alignment_within(alignment, bytes),
                            .is_constant = space_of(pointer) == AddressSpace::constant},
                           type, {pointer});
}

Value* add_store(Lowering& lowering, Value* value, Value* pointer, std::size_t alignment) {
  const std::uint32_t bytes = lowering.layout.getTypeStoreSize(value->getType());
  return lowering.add_step(
      {.op = Op::store,
       .site = lowering.site(lowering.b.getCurrentDebugLocation(), Touch::write),
       .bytes = bytes,
       .alignment = alignment_within(alignment, bytes)},
      lowering.b.getVoidTy(), {pointer, value});
}

void lower_instructions(Lowering& lowering) {
  for (Instruction* const each : instructions_of(lowering.kernel)) {
    lowering.b.SetInsertPoint(each);
    lowering.b.SetCurrentDebugLocation(each->getDebugLoc());
    lower_instruction(lowering, each);
  }
}

}  // namespace cltutor::simulator
