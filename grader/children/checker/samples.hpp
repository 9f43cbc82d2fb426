#pragma once

#include <cltutor/check.hpp>

#include "base/messages/call.hpp"

/// A sample is what a check did in one case: its calls, with their inputs and the right outputs.
/// Playing it again needs no reference code. docs/formats.md describes the file.
namespace cltutor::check {

void record_call(std::span<const Passed> arguments);
void record_comparison(const Comparison& comparison);
/// Writes what the test has done, which made this many assertions. Returns the outputs' digest.
std::string finish_sample(const Case& given, std::size_t assertions);

}  // namespace cltutor::check
