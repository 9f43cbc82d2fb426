#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace cltutor::probe {

/// One OpenCL call of a script. The probe program gets a script as three arguments: the kernel's
/// source, the steps, and the host's memory, in words.
struct Step {
  enum class Call { buffer, image, write, read, map, assign, launch };

  struct KernelArgument {
    enum class Kind { absent, buffer, local_bytes, number };
    Kind kind = Kind::absent;
    int value = 0;
  };

  /// The queues before this one run their commands in order.
  static constexpr std::size_t out_of_order_queue = 3;

  Call call = Call::launch;
  int buffer = 0;           ///< Counted in the order in which they were made.
  std::uint64_t flags = 0;  ///< Of a new buffer, or of a map.
  std::size_t bytes = 0;
  std::size_t host_word = 0;  ///< Where the call's host pointer points.
  bool has_pointer = true;
  int value = 0;  ///< What the host assigns to that word.

  // Of a launch.
  std::size_t queue = 0;
  std::uint32_t waits = 0;  ///< A bit for each earlier launch whose event is in the wait list.
  std::array<std::size_t, 2> global{};  ///< The second is 0 if there is one dimension.
  std::array<std::size_t, 2> local{};
  std::array<KernelArgument, 16> arguments{};
};

/// The probe program's first argument, when it is to run scripts.
inline constexpr const char* runs_scripts = "scripts";

/// A source that starts with this is built as OpenCL C 3.0, and any other as 1.2.
inline constexpr const char* opencl_3_mark = "// OpenCL C 3.0\n";

}  // namespace cltutor::probe
