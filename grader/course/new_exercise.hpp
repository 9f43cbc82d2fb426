#pragma once

#include <string>

#include "base/files.hpp"

namespace cltutor {

/// Copies the exercise in `model` to `exercises/LESSON/ID` and `solutions/LESSON/ID` of `course`,
/// under its new name and last in its lesson. Returns the first of the two folders.
fs::path make_exercise(const fs::path& model, const fs::path& course, const std::string& lesson,
                       const std::string& id);

/// The same for a template, which has one folder.
fs::path make_template(const fs::path& model, const fs::path& course, const std::string& lesson,
                       const std::string& id);

}  // namespace cltutor
