#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/messages/script_step.hpp"

namespace cltutor::quiz {

using Numbers = std::vector<int>;

/// A question's numbers are the last arguments of its kernel, so one build serves many questions.
struct Kernel {
  std::string source{};
  Numbers numbers{};
};

/// A launch. The second size is 0 if there is one dimension.
struct Range {
  std::array<int, 2> global{};
  std::array<int, 2> local{};
  int local_bytes = 0;  ///< If not 0, a `__local` argument of this size follows the buffers.
  std::size_t queue = 0;
  std::uint32_t waits = 0;  ///< A bit for each earlier launch.
};

/// The values of OpenCL's flags. The grader itself includes no OpenCL header.
namespace flag {
constexpr std::uint64_t read_write = 1, write_only = 2, read_only = 4;
constexpr std::uint64_t use_host_ptr = 8, alloc_host_ptr = 16, copy_host_ptr = 32;
constexpr std::uint64_t map_read = 1, map_write = 2, map_invalidate = 4;
}  // namespace flag

/// A host program, as a list of calls. Each buffer has an array of its own size on the host.
class Script {
 public:
  /// Returns the buffer's number.
  int buffer(const Numbers& words, std::uint64_t flags = flag::read_write | flag::copy_host_ptr,
             bool has_pointer = true);
  /// One row of pixels, with one channel.
  int image(const Numbers& pixels);

  // These block, and start at the buffer's first byte.
  void write(int buffer, int bytes);
  void read(int buffer, int bytes);
  /// Maps, overwrites the mapping if the flags allow it, and unmaps.
  void map(int buffer, int bytes, std::uint64_t flags);

  /// Changes the host's array, with no call.
  void assign(int buffer, int index, int value);
  /// All launches of a script are of one source.
  void launch(const Kernel& kernel, const Range& range, const Numbers& buffers);

  std::string source = "\n";
  std::vector<probe::Step> steps;
  Numbers host;
  std::vector<std::size_t> starts;  ///< Of each buffer's array within `host`.

 private:
  probe::Step& add(probe::Step::Call call, int buffer, std::size_t bytes);
};

}  // namespace cltutor::quiz
