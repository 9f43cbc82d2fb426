#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "course/submission.hpp"

namespace cltutor {

/// The files that a rule for make depends on, as a compiler writes it with -MMD.
std::vector<std::string> prerequisites(std::string_view rule);

/// The sources to compile, host.cpp first, each with `extension` in the place of its own.
std::vector<std::string> host_files(const Submission& submission, const char* extension);

/// A digest of what the files hold now that the rules of those sources in `folder` name.
std::string digest_of_inputs(const fs::path& folder, const Submission& submission);

}  // namespace cltutor
