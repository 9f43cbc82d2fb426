#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/messages/message.hpp"
#include "base/supervised.hpp"
#include "verdict/shapes.hpp"

/// What running a submission has shown. It is plain data, and has no opinion in it.
namespace cltutor {

/// All that is known of one case after running it.
struct Outcome {
  Case given{};
  bool simulated = false;
  Persona persona{};    ///< Of the simulator.
  bool started = true;  ///< False if the process ended before its lab was set up.
  Limits limits{};
  std::vector<Argument> arguments{};
  Trace trace{};
  std::size_t calls = 0;  ///< Of the function. A check may make more in one stage than in another.
  std::size_t last_call_begins = 0;  ///< In `trace`.
  std::uint64_t steps = 0;           ///< Of the simulator.
  std::string output{};

  /// Either the function returned and was judged, or the process ended.
  std::optional<Returned> returned{};
  Judged judged{};
  std::optional<Ending> ending{};

  [[nodiscard]] bool is_right() const { return !ending && judged.passed; }
  /// Under `inspect`, where there is no function and no answer.
  [[nodiscard]] bool is_whole_program() const { return given.mode == Mode::inspect; }
};

struct BuildEvidence {
  std::string warnings{};               ///< Of a host compiler that succeeded.
  std::optional<ToolResult> failure{};  ///< Of the host compiler or the linker.
  std::string symbols{};                ///< If linking failed: what `nm` says the code defines.
  std::optional<Outcome> kernel{};      ///< If the device's compiler failed.
};

struct SimulatedCase {
  Outcome run{};
  std::map<Code, Outcome> pardoned{};  ///< The same case, with one rule relaxed.
  std::optional<Outcome> watched{};    ///< And once more, for the store of its first wrong element.
};

/// The runs of `results`. Those after a failure are missing.
struct DeviceRuns {
  std::vector<Outcome> cases{};  ///< The large one is the last, and is audited.
  std::vector<Outcome> timed{};  ///< With the sizes of `timing`.
  std::optional<Outcome> spoiled{};
  std::vector<Outcome> altered{};
  std::vector<Outcome> hidden{};
};

struct TimingEvidence {
  TimingFigures figures{};
  Sizes sizes{};
  std::optional<Outcome> failed{};  ///< The call that ended the measurement.
  bool failed_at_own_size = false;  ///< At one that was chosen for this device.
  bool skeleton_failed = false;
};

/// A project's plan, carried out by a process of ours.
struct Replays {
  Outcome known{};   ///< On the input that it was recorded with, which every check uses.
  Outcome seeded{};  ///< On one from the seed. It has run if the other is right.
};

/// File name to text.
using Sources = std::map<std::string, std::string>;
/// For an address in the executable, the user's own lines, from the innermost inlined one on.
using LineTable = std::map<std::uint64_t, std::vector<Location>>;

struct Evidence {
  std::uint64_t seed = 0;
  Device device{};
  Profile profile{};
  std::set<Stage> asked = all_stages;
  std::string simulator_problem{};  ///< Why the machine cannot simulate, if it cannot.
  /// What the exercise requires and the device has not. The simulator then gives the results.
  std::string device_lacks{};
  Sources sources{};
  std::set<std::string> given_files{};  ///< Those that were handed out complete, and still are so.

  BuildEvidence build{};
  std::vector<SimulatedCase> safety{};
  std::optional<Outcome> traffic{};
  std::optional<Replays> replays{};
  std::optional<double> measured_seconds{};  ///< Of a project's function on the device.
  DeviceRuns results{};
  std::optional<DeviceRuns> unoptimised{};  ///< `results` again, without the driver's optimiser.
  std::optional<std::string> sanitizer_output{};  ///< Of a crash that was run again.
  std::vector<DeviceRuns> credits{};  ///< For each of the exercise's, if they can matter.
  std::optional<TimingEvidence> timing{};
  int exit_status = 0;  ///< Of a whole program.

  LineTable lines{};
  std::string picture{};  ///< Of the result, as a PNG, if the exercise draws one.

  [[nodiscard]] bool has_results() const {
    return device_lacks.empty() || simulator_problem.empty();
  }
};

}  // namespace cltutor
