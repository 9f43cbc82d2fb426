#pragma once

/// @file
/// What the student's function did in one call, for rules that no budget expresses.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace cltutor::check {

/// A line of the student's code. The default is no line. Two keys may name one line.
struct Line {
  std::size_t key = 0;
};

/// A buffer or an image. A sub-buffer counts as its parent.
struct Buffer {
  int id = 0;
  std::size_t bytes = 0;
  bool is_image = false;
  std::string argument{};  ///< The argument that was copied or wrapped straight into it, if any.
  Line at{};

  /// @name Its flags
  /// @{
  bool read_only = false;
  bool write_only = false;
  bool use_host_ptr = false;
  bool alloc_host_ptr = false;
  bool copy_host_ptr = false;
  bool host_read_only = false;
  bool host_write_only = false;
  bool host_no_access = false;
  /// @}
};

/// A buffer among the arguments of a launch, and what the kernel really did to it.
struct Use {
  int buffer = 0;
  std::size_t offset = 0;  ///< Of a sub-buffer.
  std::size_t bytes = 0;
  bool reads = false;
  bool writes = false;
};

struct Command {
  enum class Kind { other, launch, copy_or_fill, write, read, map, unmap };

  Kind kind = Kind::other;
  std::size_t index = 0;  ///< In `Conduct::commands`.
  Line at{};
  std::size_t queue = 0;  ///< Equal for commands of one queue.
  bool out_of_order = false;
  std::size_t device = 0;  ///< Among the stand-ins.
  bool blocking = false;
  std::vector<std::size_t> follows{};  ///< Earlier commands, by its queue or its wait list.
  std::size_t completed_before = 0;    ///< The host had waited for it before this command.

  /// @name Transfers and maps
  /// @{
  int buffer = 0;
  std::size_t bytes = 0;
  bool pinned = false;  ///< The host's side lies in a mapped `CL_MEM_ALLOC_HOST_PTR` buffer.
  bool map_reads = false;
  bool map_writes = false;
  bool map_invalidates = false;
  /// Up to 64 of those that it brought to the host. Of a rectangle or an image, only the first row
  /// counts.
  std::string first_bytes{};
  /// @}

  /// @name Launches
  /// @{
  std::string kernel{};
  std::size_t dimensions = 0;
  std::array<std::size_t, 3> global{1, 1, 1};
  std::array<std::size_t, 3> local{1, 1, 1};
  bool local_given = false;
  std::size_t local_bytes = 0;  ///< Of one group: the kernel's own arrays and its arguments.
  std::vector<Use> uses{};
  bool shares_local_memory = false;  ///< A work-item read what another wrote. In `traffic` only.
  std::size_t working_groups = 0;    ///< Those that touch global memory. In `traffic` only.
  /// @}

  /// @name What its event reports, in nanoseconds on the simulator's clock
  /// @{
  std::uint64_t queued = 0;
  std::uint64_t submitted = 0;  ///< When its queue was flushed. A driver need not start it before.
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  /// @}

  [[nodiscard]] std::size_t items() const { return global[0] * global[1] * global[2]; }
  [[nodiscard]] std::size_t group_size() const { return local[0] * local[1] * local[2]; }
};

/// What one line of a kernel asks of one memory, over a whole launch. Modelled.
struct Accesses {
  enum class Space { global, constant, local, image };
  enum class Kind { load, store, atomic };

  Space space = Space::global;
  Kind kind = Kind::load;
  std::string kernel{};
  std::string memory{};    ///< The kernel's name for it.
  std::string argument{};  ///< As in `Buffer`.
  Line at{};
  double requests = 0;  ///< By warps.
  double count = 0;     ///< By work-items. One call of `read_image` is one, whatever it blends.
  double bytes = 0;
  double sectors = 0;       ///< Of 32 bytes, moved to or from global memory.
  double bytes_used = 0;    ///< Of those moved.
  double stride_bytes = 0;  ///< Between neighbouring work-items, in the worst request.
  /// Of `count`: those within 64 bytes of the end of the same work-item's last such access.
  double onward = 0;
};

struct Conduct {
  std::vector<Buffer> buffers{};     ///< Made in this call, or made before and used in it.
  std::vector<Command> commands{};   ///< In the order of their enqueueing.
  std::vector<Line> builds{};        ///< Programs built without an error.
  std::vector<Line> waits{};         ///< Calls of `finish`, and waits for events.
  std::vector<Accesses> accesses{};  ///< In the stage `traffic` only.

  /// An empty `Buffer` for an id that names none.
  [[nodiscard]] const Buffer& buffer(int id) const;
  [[nodiscard]] std::vector<Command> all(Command::Kind kind) const;
  /// The bytes of all commands of a kind.
  [[nodiscard]] std::size_t bytes_of(Command::Kind kind) const;
  /// Whether kernels load at least half as much from local memory as from all others. Any that
  /// passes its data through a tile does, and one with a tile for show does not.
  [[nodiscard]] bool loads_from_tiles() const;
  /// True if no queue, event or wait of the host puts one of the two before the other.
  [[nodiscard]] bool may_overlap(const Command& a, const Command& b) const;
  /// The same, on a driver that starts nothing before its queue is flushed.
  [[nodiscard]] bool may_overlap_once_flushed(const Command& a, const Command& b) const;
};

}  // namespace cltutor::check
