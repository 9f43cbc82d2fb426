#pragma once

#include <functional>
#include <span>

namespace cltutor {

/// Calls `work` for stretches that together are 0 to `count`. Making and moving the timed inputs
/// is much of a check, so many elements are shared out among the cores.
void in_slices(std::size_t count, std::size_t element_bytes,
               const std::function<void(std::size_t begin, std::size_t end)>& work);

/// As `write_at` and `read_at`, for a file from `os::growing_file_in_memory`.
void write_in_slices(int descriptor, std::size_t offset, std::span<const std::byte> bytes);
void read_in_slices(int descriptor, std::size_t offset, std::span<std::byte> bytes);

}  // namespace cltutor
