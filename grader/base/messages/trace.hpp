#pragma once

#include <cltutor/stand_in.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/messages/code.hpp"
#include "base/messages/moment.hpp"
#include "base/messages/remark.hpp"

/// What the tracer and the simulator tell the grader while a program runs.
namespace cltutor {

struct BufferRange {
  int buffer = 0;
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

struct Launch {
  std::string kernel{};
  std::size_t dimensions = 1;
  std::array<std::size_t, 3> global{1, 1, 1};
  std::array<std::size_t, 3> local{1, 1, 1};
  bool local_given = false;
  std::vector<int> may_read{};
  std::vector<int> may_write{};
  std::vector<BufferRange> arguments{};
  bool on_cpu_stand_in = false;
  Place place{};
  Place kernel_place{};
  std::string program{};            ///< A digest, which tells kernels of one name apart.
  std::optional<StandIn> device{};  ///< What the program was shown, if it may have gone by that.
  std::size_t local_bytes = 0;      ///< Of one group. Known in the simulator.
  std::size_t number = 0;           ///< Among the launches of its case, from 1.

  [[nodiscard]] std::size_t items() const { return global[0] * global[1] * global[2]; }
  [[nodiscard]] std::size_t group_size() const { return local[0] * local[1] * local[2]; }
  /// The last may be smaller than the others.
  [[nodiscard]] std::size_t groups_along(std::size_t dimension) const {
    return (global.at(dimension) + local.at(dimension) - 1) / local.at(dimension);
  }
  [[nodiscard]] std::size_t groups() const {
    return groups_along(0) * groups_along(1) * groups_along(2);
  }
};

/// A broken rule.
struct Fault {
  enum class Weight {
    error,
    suspected,  ///< An error if the answer is wrong and forgiving this changes it.
    clue,       ///< Harmless by itself, but worth adding to another error.
    note
  };

  Code code = Code::crash;
  Weight weight = Weight::error;
  Remark statement{};
  Remarks advice{};
  std::string buffer{};            ///< The kernel's name for it.
  std::optional<Launch> launch{};  ///< In which it happened.
  LaunchMoment moment{};
  std::array<std::size_t, 2>
      unordered{};  ///< Commands, of which the second should follow the first.
};

/// What a kernel compiler printed.
struct BuildLog {
  std::string text{};
  std::string source_file{};  ///< Empty if the source is not the exercise's kernel file.
  int lines_before = 0;       ///< Put ahead of that file's text.
};

/// An OpenCL call that returned an error.
struct ApiFailure {
  std::string call;
  int error = 0;
  Remarks details{};
  bool details_name_cause = true;  ///< Or else they only state facts about the call.
  Place place{};
  bool only_this_device = false;  ///< It ran into a limit that is higher elsewhere.
  BuildLog log{};
  std::optional<StandIn> device{};  ///< As in `Launch`.
};

/// The process is about to end without returning from the call.
struct Died {
  int signal = 0;
  std::string exception{};
  bool opencl_exception = false;
  Place place{};
};

/// Which executable the frames that follow belong to.
struct Started {
  std::string executable;
};

struct BufferMade {
  int buffer = 0;
  std::size_t bytes = 0;
  bool uses_host_memory = false;
  std::string argument{};  ///< The function argument that a USE_HOST_PTR buffer wraps.
  std::string holds{};     ///< The one that it wraps or was copied from.
  std::uint64_t flags = 0;
  bool is_image = false;
  Place place{};
};

struct Transfer {
  enum class Kind { write, read, map_read, map_write, map_invalidate, unmap_written, copy, fill };

  Kind kind = Kind::write;
  int buffer = 0;
  std::size_t bytes = 0;
  bool in_place = false;  ///< Between a USE_HOST_PTR buffer and the memory that it wraps.
  int source = 0;         ///< Of a copy.
  Place place{};
  std::string argument{};  ///< The function argument that a read fills.
};

enum class Role { other, kernel, copy, upload, download, map, unmap };
inline constexpr auto role_names =
    std::to_array<std::string_view>({"command", "launch", "copy", "write", "read", "map", "unmap"});

/// Any command, in the simulator. `check::Command` explains the fields.
struct CommandQueued {
  std::size_t id = 0;
  Role role = Role::other;
  std::size_t queue = 0;
  bool out_of_order = false;
  std::size_t device = 0;
  bool blocking = false;
  std::vector<std::size_t> follows{};
  int buffer = 0;
  std::string argument{};
  std::size_t bytes = 0;
  bool pinned = false;
  std::uint64_t map_flags = 0;
  std::uint64_t queued = 0;
  Place place{};
};

struct CommandRan {
  std::size_t id = 0;
  std::vector<int> read{};
  std::vector<int> written{};
  std::uint64_t submitted = 0;
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::string first_bytes{};  ///< Of what it brought to the host.
};

struct ProgramBuilt {
  std::string digest;  ///< Of source and options.
  Place place{};
  BuildLog log{};  ///< Only of the exercise's kernel file.
};

/// The host stopped to wait, with no transfer of its own.
struct Waited {
  Place place{};
};

/// The host read an event's times, for which it had to wait.
struct AskedTimes {};

/// The program asked what kind of device this is, so it may behave differently on another.
struct AskedDeviceKind {};

enum class Space { global, constant, local, image };
inline constexpr auto space_names =
    std::to_array<std::string_view>({"global", "constant", "local", "image"});
enum class Access { load, store, atomic };
inline constexpr auto access_names = std::to_array<std::string_view>({"load", "store", "atomic"});

struct LaneAccess {
  std::size_t lane = 0;
  std::uint64_t address = 0;
  std::size_t bytes = 0;
};

/// The request of a line that took the most sectors or passes.
struct WorstRequest {
  std::size_t cost = 0;
  std::size_t first_item = 0;  ///< The local index of lane 0.
  std::vector<LaneAccess> lanes{};
  LaunchMoment moment{};
};

/// The requests that one source line made to one memory space. A request is what the lanes of one
/// warp do together.
struct LineTraffic {
  Place place{};
  Space space = Space::global;
  Access access = Access::load;
  std::string memory{};    ///< The kernel's name for it.
  std::string argument{};  ///< The function argument whose data it holds, if known.
  std::string element{};
  double requests = 0;
  double lanes = 0;
  double bytes = 0;       ///< Asked for, summed over lanes.
  double bytes_used = 0;  ///< Of those moved. A request within one sector wastes nothing.
  double sectors = 0;
  double passes = 0;        ///< Through the banks.
  double ideal_passes = 0;  ///< With no conflict.
  double addresses = 0;     ///< Distinct ones within each request.
  double collisions = 0;    ///< Lanes on the most wanted address of each request.
  double stride_bytes = 0;  ///< Between neighbouring lanes, in the worst request.
  double onward = 0;  ///< Lanes that go on from where their last global access of this kind ended.
  WorstRequest worst{};

  [[nodiscard]] bool is(Space in, Access kind) const { return space == in && access == kind; }
};

/// A condition on which the lanes of a warp disagreed.
struct SplitBranch {
  Place place{};
  double requests = 0;
  double split = 0;
  LaunchMoment first{};
};

/// A private array that an optimising compiler leaves in memory.
struct Spill {
  Place place{};
  std::string name{};
  std::size_t bytes = 0;
};

/// One launch as the memory model saw it.
struct LaunchTraffic {
  Launch launch;
  std::size_t working_groups = 0;  ///< Those that touch global memory.
  std::size_t working_items = 0;
  bool is_cut_short = false;  ///< It ran into a limit, and these are the counts until then.
  std::vector<LineTraffic> lines{};
  std::vector<SplitBranch> branches{};
  std::vector<Spill> spills{};
  double warp_instructions = 0;
  double active_lanes = 0;   ///< Summed over instructions.
  double present_lanes = 0;  ///< Likewise, with idle ones.
  double barriers = 0;
  double distinct_bytes_loaded = 0;
  double distinct_bytes_stored = 0;
  double distinct_constant_bytes = 0;
  double busiest_atomic = 0;  ///< Global atomics on the most wanted address.
  bool shares_local_memory = false;
};

/// The simulator is alive, and has run this many more steps.
struct Simulated {
  std::uint64_t steps = 0;
  std::string kernel{};
  std::size_t groups_done = 0;
  std::size_t groups = 0;
};

/// The simulator cannot go on, through no fault of the program.
struct SimulatorGaveUp {
  std::string reason;
};

}  // namespace cltutor
