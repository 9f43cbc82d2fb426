#pragma once

#include <functional>

namespace cltutor {

/// Calls `work` for stretches that together are 0 to `count`. Making and moving the timed inputs
/// is much of a check, so many elements are shared out among the cores.
void in_slices(std::size_t count, std::size_t element_bytes,
               const std::function<void(std::size_t begin, std::size_t end)>& work);

}  // namespace cltutor
