#pragma once

#include <string>

#include "build/builder.hpp"
#include "judge/finding.hpp"

/// Turns what compilers print into findings that point into the student's files.
namespace cltutor {

Finding judge_compile_failure(const CompileFailure& failure, const Exercise& exercise);

/// For an `ApiFailure` that has a build log.
Finding judge_kernel_build(const ApiFailure& failure, const Locator& locator);

}  // namespace cltutor
