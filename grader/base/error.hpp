#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>

namespace cltutor {

/// Wrong usage or a broken set-up: never the fault of the code being graded.
/// The message names the cause and the next step. A command in backquotes is made runnable.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(worded(text_of(format), fmt::make_format_args(args...))) {}

 private:
  static fmt::string_view text_of(const auto& format) {
#if FMT_VERSION >= 100000
    return format.get();
#else
    return format;
#endif
  }
  static std::string worded(fmt::string_view format, fmt::format_args arguments);
};

}  // namespace cltutor
