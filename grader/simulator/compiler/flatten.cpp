// One function, in which only arrays and structs are still memory.
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <set>

#include "simulator/compiler/variables.hpp"

namespace cltutor::simulator {
namespace {

constexpr std::size_t max_instructions = 1'000'000;

/// A function's variables are undefined at each call, which must be said before it is inlined.
void mark_variables_undefined(Lowering& lowering, llvm::Function& function) {
  llvm::IRBuilder<>& b = lowering.b;
  for (Instruction* const each : instructions_of(function)) {
    auto* const variable = dyn_cast<llvm::AllocaInst>(each);
    if (variable == nullptr) continue;
    if (!variable->isStaticAlloca()) throw Refusal{"an array whose size is not fixed"};
    keep_declaration(*variable);
    Instruction* after = variable;
    while (isa<llvm::AllocaInst>(after)) after = after->getNextNode();
    b.SetInsertPoint(after);
    if (Type* const type = variable->getAllocatedType(); type->isAggregateType()) {
      lowering.mark(marker::fresh, b.getVoidTy(), {variable});
    } else {
      b.CreateStore(lowering.mark(marker::undefined, type, {}), variable);
    }
  }
}

void inline_calls(llvm::Function& kernel) {
  for (bool has_calls = true; std::exchange(has_calls, false);) {
    std::vector<llvm::CallInst*> calls;
    for (Instruction& each : llvm::instructions(kernel)) {
      auto* const call = dyn_cast<llvm::CallInst>(&each);
      const llvm::Function* const callee = call == nullptr ? nullptr : call->getCalledFunction();
      if (callee != nullptr && !callee->isDeclaration()) calls.push_back(call);
    }
    std::size_t size = kernel.getInstructionCount();
    for (llvm::CallInst* const call : calls) {
      size += call->getCalledFunction()->getInstructionCount();
      if (size > max_instructions) throw Refusal{"over a million instructions, with its calls"};
      llvm::InlineFunctionInfo info;
      if (!llvm::InlineFunction(*call, info).isSuccess()) throw Refusal{"a call that stays one"};
      has_calls = true;
    }
  }
}

/// These only tell an optimiser something.
bool is_advice(const Instruction* each) {
  const auto* const call = dyn_cast<llvm::IntrinsicInst>(each);
  return call != nullptr && call->getType()->isVoidTy() && call->isAssumeLikeIntrinsic();
}

/// A load of a variable leaves a marker where the variable may have no value yet, so that a finding
/// can name both.
void promote(Lowering& lowering, const std::vector<llvm::AllocaInst*>& variables) {
  llvm::IRBuilder<>& b = lowering.b;
  std::vector<llvm::CallInst*> reads;
  for (llvm::AllocaInst* const variable : variables) {
    mark_assignments(lowering, *variable);
    for (llvm::User* const user : variable->users()) {
      auto* const load = dyn_cast<llvm::LoadInst>(user);
      if (load == nullptr) continue;
      b.SetInsertPoint(load->getNextNode());
      b.SetCurrentDebugLocation(load->getDebugLoc());
      llvm::CallInst* const read = lowering.mark(marker::variable, load->getType(), {load});
      load->replaceUsesWithIf(read, [&](const llvm::Use& use) { return use.getUser() != read; });
      read->setMetadata(
          "variable", llvm::MDNode::get(b.getContext(),
                                        llvm::MDString::get(b.getContext(), variable->getName())));
      reads.push_back(read);
    }
  }
  llvm::DominatorTree dominators(lowering.kernel);
  llvm::PromoteMemToReg(variables, dominators);

  std::set<const Value*> doubtful;
  std::vector<const Value*> open;
  for (const Instruction& each : llvm::instructions(lowering.kernel)) {
    if (is_marker(&each, marker::undefined)) open.push_back(&each);
  }
  while (!open.empty()) {
    const Value* const value = open.back();
    open.pop_back();
    for (const llvm::User* const user : value->users()) {
      if (doubtful.insert(user).second && isa<llvm::PHINode>(user)) open.push_back(user);
    }
  }
  for (llvm::CallInst* const read : reads) {
    if (!doubtful.contains(read)) replace(read, read->getArgOperand(0));
  }
}

}  // namespace

void flatten(Lowering& lowering) {
  llvm::Function& kernel = lowering.kernel;
  std::vector<llvm::Function*> functions;
  for (llvm::Function& each : *kernel.getParent()) functions.push_back(&each);
  for (llvm::Function* const each : functions) mark_variables_undefined(lowering, *each);
  inline_calls(kernel);
  llvm::EliminateUnreachableBlocks(kernel);
  for (Instruction* const each : instructions_of(kernel)) {
    if (is_advice(each)) each->eraseFromParent();
  }

  // Once a pointer is a value, so may be the variable that it points to.
  for (;;) {
    std::vector<llvm::AllocaInst*> variables;
    for (Instruction& each : kernel.getEntryBlock()) {
      auto* const variable = dyn_cast<llvm::AllocaInst>(&each);
      if (variable != nullptr && llvm::isAllocaPromotable(variable)) variables.push_back(variable);
    }
    if (variables.empty()) break;
    promote(lowering, variables);
  }
  for (Instruction* const each : instructions_of(kernel)) {
    if (is_marker(each, marker::undefined) && each->use_empty()) each->eraseFromParent();
  }
  for (llvm::BasicBlock& block : llvm::make_early_inc_range(kernel))
    llvm::MergeBlockIntoPredecessor(&block);
}

}  // namespace cltutor::simulator
