#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace cltutor {

/// A point in a simulated launch. The simulator's order is fixed, so another run finds it again.
struct LaunchMoment {
  struct Cell {
    std::size_t array = 0;  ///< As the kernel's code numbers them.
    std::int64_t byte = 0;  ///< From the array's start. It may lie outside.

    bool operator==(const Cell&) const = default;
  };
  /// What the race check knows of the earlier access to the cell.
  struct Rival {
    int line = 0;
    int column = 0;
    bool writes = false;
    bool across_groups = false;
    bool across_barrier = false;

    bool operator==(const Rival&) const = default;
  };

  std::size_t launch = 0;  ///< `Launch::number`; 0 is no moment.
  std::size_t group = 0;
  std::uint64_t tick = 0;             ///< The group's requests, blocks and barriers until then.
  int line = 0;                       ///< 0 where no one line is meant.
  std::optional<std::size_t> item{};  ///< Within the group.
  std::optional<Cell> cell{};
  std::optional<Rival> rival{};

  bool operator==(const LaunchMoment&) const = default;
};

/// What the simulator is to record for the viewer.
struct Lens {
  /// The program ends once its group is recorded. With none, each launch that has a finding is run
  /// again for it, on copies of its memory.
  std::optional<LaunchMoment> moment{};
  std::optional<std::size_t> warp{};  ///< The steps of the others are left out.
  std::size_t bytes = 0;              ///< For the steps around the moment.
};

/// The steps of one group around a moment.
struct Recording {
  LaunchMoment moment{};
  std::string kernel{};
  std::string json{};  ///< As `Recording` in workbench/src/viewer/footage.ts has it.
};

}  // namespace cltutor
