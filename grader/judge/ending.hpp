#pragma once

#include <optional>
#include <string>

#include "judge/finding.hpp"
#include "run/outcome.hpp"

/// Runs that did not return: crashes, time-outs and other limits.
namespace cltutor {

Finding judge_ending(const Outcome& outcome, const Died& died, const Locator& locator);

/// What a sanitizer printed about a crash, as a finding; nothing if it found no error.
std::optional<Finding> judge_sanitizer_report(const std::string& output);

/// " with n = 300", to go inside a sentence.
std::string on_case(const Outcome& outcome);

}  // namespace cltutor
