#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"

namespace cltutor {

/// Where the parts of this copy of cltutor are.
struct Kit {
  fs::path prefix;   ///< Holds bin/: the build folder, or where cltutor is installed.
  fs::path root;     ///< Holds exercises/, kernels/ and docs/.
  fs::path parts;    ///< Libraries and helper programs.
  fs::path include;  ///< Holds cltutor/lab.hpp.
  fs::path cache;
  std::string compiler;
  std::vector<std::string> include_flags;  ///< For the libraries that our headers need.
  std::vector<std::string> checker_libraries;
  std::string opencl_library;
  std::string clang;  ///< The simulator's. Empty if cltutor was built without LLVM.

  [[nodiscard]] fs::path program(const char* name) const { return prefix / "bin" / name; }
  [[nodiscard]] fs::path child_library() const { return parts / "libcltutor_child.so"; }
  [[nodiscard]] fs::path kernel_compiler() const { return parts / "cltutor-kernel-compiler"; }
  [[nodiscard]] fs::path explanations() const { return root / "docs/findings"; }
  [[nodiscard]] fs::path workbench() const { return root / "workbench"; }
  [[nodiscard]] fs::path probe_program() const { return parts / "cltutor-probe"; }

  /// Why nothing can be simulated here; empty if it can.
  [[nodiscard]] std::string simulator_problem() const;
};

Kit locate_kit();

std::string version();

}  // namespace cltutor
