#pragma once

#include "simulator/compiler/lowering.hpp"

/// The names and types that the viewer shows. They come from debug information, and a program
/// that was built without it has none.
namespace cltutor::simulator {

/// Ties its declaration to a variable, so that both are inlined together.
void keep_declaration(llvm::AllocaInst& variable);

/// Adds a step after each store to a variable that is about to become a value.
void mark_assignments(Lowering& lowering, llvm::AllocaInst& variable);

/// As `Element::format`, for a variable or for what a kernel's parameter points to.
std::string format_of_elements(const Value* array);

}  // namespace cltutor::simulator
