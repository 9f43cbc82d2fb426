#pragma once

#include <functional>
#include <string>

#include "protocol/trace.hpp"
#include "sandbox/sandbox.hpp"

namespace cltutor {

struct Location {
  std::string file{};
  int line = 0;

  bool operator==(const Location&) const = default;
};

/// The innermost frame of a stack that lies in the user's own host code, if any does.
using Locator = std::function<Location(const std::vector<std::uint64_t>& frames)>;

/// Reads the executable's line table, when asked. Each frame is looked up once.
Locator locator_for(const fs::path& executable, const Sandbox* sandbox = nullptr);

/// The line that a sanitizer's report, or `addr2line`, names first in the user's own code.
Location first_own_line(const std::string& text);

}  // namespace cltutor
