#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/messages/remark.hpp"

namespace cltutor {

struct Argument;

struct PlanProgram {
  std::string source{};
  std::string options{};

  bool operator==(const PlanProgram&) const = default;
};

/// An argument of a kernel: a part of a buffer, a value, or else `bytes` of local memory.
struct PlanArgument {
  std::optional<std::size_t> buffer{};
  std::size_t offset = 0;
  std::size_t bytes = 0;
  std::vector<std::uint8_t> value{};
};

struct PlanLaunch {
  std::size_t program = 0;
  std::string kernel{};
  std::size_t dimensions = 1;
  std::array<std::size_t, 3> offset{};
  std::array<std::size_t, 3> global{1, 1, 1};
  std::array<std::size_t, 3> local{1, 1, 1};
  std::vector<PlanArgument> arguments{};
};

/// The host's data is one *tape*: all arguments of the function, and then each download in turn.
struct PlanStep {
  enum class Kind {
    upload,    ///< From the tape or a pattern to a buffer.
    download,  ///< From a buffer to the end of the tape.
    copy,      ///< From a buffer to a buffer.
    fill,      ///< From a pattern to a buffer.
    deliver,   ///< From the tape or a pattern to an output of the function.
    launch
  };

  Kind kind = Kind::launch;
  std::size_t target = 0;  ///< The index of a buffer, or of an argument.
  std::size_t to = 0;
  std::size_t source = 0;  ///< The index of a buffer.
  std::size_t from = 0;
  std::size_t bytes = 0;
  std::vector<std::uint8_t> pattern{};  ///< Repeated until there are `bytes`.
  std::optional<PlanLaunch> launch{};
};

/// What one call had the device do, in the order in which it ran. It says where data comes from and
/// not what it is, so it can be carried out on another input, without the host code.
struct Plan {
  std::vector<std::size_t> buffers{};  ///< Their sizes.
  std::vector<PlanProgram> programs{};
  std::vector<PlanStep> steps{};
  Place first_constant{};  ///< Where the host first uploaded values of its own.
};

/// The replayer finds the plan in its folder.
inline constexpr const char* plan_file = "plan.json";

/// Of the values that the host makes itself and uploads. One word, repeated, counts once.
inline constexpr std::size_t max_constant_bytes = 64 << 10;
inline constexpr std::size_t max_plan_steps = 10'000;
inline constexpr std::size_t max_plan_launches = 1'000;
inline constexpr std::size_t max_plan_programs = 16;
/// Of all buffers together, and also of all that is moved.
inline constexpr std::size_t max_plan_bytes = 256 << 20;

/// Why the plan cannot be carried out for a function with these arguments. It comes from the
/// student's process, so nothing else may be done with it before this has found nothing.
std::optional<Remark> flaw_of(const Plan& plan, const std::vector<Argument>& arguments);

}  // namespace cltutor
