#pragma once

#include <cltutor/check.hpp>

#include <vector>

#include "base/messages/call.hpp"

namespace cltutor::check {

/// Catch2 gives a test no parameters, so its case and its outcome live here.
struct CurrentCase {
  struct Output {
    Passed passed;
    std::vector<std::byte> before;  ///< Empty if the function was handed poison.
  };

  Case given;
  std::vector<Output> outputs{};
  Judged judged{};
  std::size_t assertions = 0;
  std::size_t failures = 0;    ///< Of those.
  std::size_t mismatches = 0;  ///< Failures whose wrong elements have been counted.
};

CurrentCase& current_case();

}  // namespace cltutor::check
