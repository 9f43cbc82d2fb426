#pragma once

#include <string>

namespace cltutor {

/// "CL_INVALID_VALUE" for -30.
std::string error_name(int error);

/// A sentence about what most often leads to this error.
std::string usual_cause(int error);

}  // namespace cltutor
