#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace cltutor {

/// Wrong usage or a broken set-up: never the fault of the code being graded.
/// The message names the cause and the next step.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace cltutor
