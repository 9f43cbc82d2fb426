#pragma once

#include <cltutor/stand_in.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/messages/code.hpp"
#include "base/messages/feature.hpp"
#include "base/messages/trace.hpp"

/// What the grader asks of its children, and their answers.
namespace cltutor {

/// A child talks to the grader on the first of these, and finds arrays in the second.
constexpr int channel_descriptor = 3;
constexpr int exchange_descriptor = 4;

/// Fills memory that nothing has written: a NaN as float or double, and huge as an integer.
constexpr std::uint32_t poison_word = 0x7FF5A5A5;

constexpr std::byte poison_byte(std::size_t offset) {
  return static_cast<std::byte>(poison_word >> (8 * (offset % 4)));
}

inline constexpr auto device_class_names =
    std::to_array<std::string_view>({"cpu", "integrated", "discrete"});

/// The GPU whose memory system the model imitates.
struct Profile {
  std::string name = "lanes32";
  std::size_t lanes = 32;
  std::size_t sector_bytes = 32;
  std::size_t banks = 32;
  std::size_t units = 128;  ///< Compute units. They change modelled times, and no count.
};

/// The device that the simulator presents itself as. The limits are those of a modest GPU.
struct Persona {
  DeviceClass device_class = DeviceClass::discrete;
  std::size_t compute_units = 2;
  std::size_t max_group_size = 256;
  std::size_t local_bytes = 32768;
  std::size_t constant_bytes = 65536;
};

/// How the tracer treats one call.
enum class Mode {
  plain,    ///< Real device. Records commands; fresh buffers hold poison.
  audit,    ///< As plain, and looks for the answer among the uploads.
  spoil,    ///< As plain, but kernels do not run.
  alter,    ///< As plain, but the device gets other values for the largest input.
  timed,    ///< Real device. Records only times.
  strict,   ///< Simulator. Every rule is checked.
  traffic,  ///< As strict, on a large input, and all traffic is counted.
  inspect   ///< As traffic, for a whole program.
};

/// An element of an output.
struct OutputElement {
  std::string argument{};
  std::size_t index = 0;
};

struct Rules {
  Mode mode = Mode::plain;
  /// Forgives one suspected mistake. If the answer then changes, that mistake was the cause.
  std::optional<Code> forgiven{};
  OutputElement watched{};          ///< The trace is to name the store that made it.
  bool records_plan = false;        ///< The trace is to end with the call's `Plan`.
  std::size_t launches_before = 0;  ///< In the case's earlier calls.

  [[nodiscard]] bool watches() const { return !watched.argument.empty(); }
};

/// The launches that `inspect` looks at closely.
struct LaunchChoice {
  std::string kernel{};   ///< Empty for all.
  std::size_t first = 1;  ///< Among those of that kernel.
  std::size_t last = SIZE_MAX;
};

inline const LaunchChoice no_launches{.last = 0};

/// Fixed for the life of a child. It arrives in the environment, under `setup_variable`.
struct Setup {
  std::string simulator{};  ///< The path of its compiler; empty for a real device.
  std::string cache{};      ///< A folder for what that makes.
  Persona persona{};
  Profile profile{};
  Features features{};  ///< The exercise's. The simulator offers a whole program all.
  LaunchChoice chosen{};
  std::size_t device = 0;      ///< Counted across platforms.
  std::string kernel_file{};   ///< Programs made from this file's text are reported under its name.
  bool build_program = true;   ///< Whether `Lab::program` is built.
  bool unoptimised = false;    ///< Kernels are built with the driver's optimiser off.
  bool profiling = false;      ///< Every queue records times, asked for or not.
  bool whole_program = false;  ///< The program is not ours, and its whole run is one call.
  bool keeps_signals = false;  ///< Signals are left to a debugger or a sanitizer.
  std::optional<Lens> lens{};

  [[nodiscard]] bool offers(Feature feature) const {
    return whole_program || has_feature(features, feature);
  }
};
constexpr const char* setup_variable = "CLTUTOR_SETUP";

/// One argument of the student's function. Its bytes lie in the exchange file.
struct Argument {
  enum class Role { value, in, out, in_out };

  std::string name;
  std::string type;  ///< Of an element, as OpenCL C names it.
  Role role = Role::in;
  std::size_t element_bytes = 1;
  std::size_t bytes = 0;
  std::size_t offset = 0;

  [[nodiscard]] bool is_input() const { return role == Role::in || role == Role::in_out; }
  [[nodiscard]] bool is_output() const { return role == Role::out || role == Role::in_out; }
};

struct Size {
  std::string name;
  std::size_t value = 0;

  bool operator==(const Size&) const = default;
};

/// For each choice of a template, the option that a variant has.
using Draw = std::map<std::string, std::string>;

/// To the checker: make inputs of these sizes.
struct Case {
  std::vector<Size> sizes;
  std::uint64_t seed = 0;
  double tolerance_share = 1;  ///< Below 1, to prove that an answer passes with room to spare.
  Mode mode = Mode::plain;
  std::string picture_file{};
  Draw draw{};
  std::string sample_file{};  ///< Has the inputs and the right outputs, or is to get them.
  bool is_recorded = false;   ///< Nothing is called, and the sample is written.
};

/// From the checker, and on to the runner: call the student's function.
struct Call {
  std::vector<Argument> arguments;
  Rules rules{};
  std::vector<StandIn> stand_ins{};
};

/// From the runner, and on to the checker: the outputs are in the exchange file.
struct Returned {
  double wall_seconds = 0;
  double kernel_seconds = 0;
  std::size_t launches = 0;
  bool answer_was_uploaded = false;
  bool answer_is_in_no_buffer = false;
  std::optional<double> altered_share{};  ///< Of the largest input, in `Mode::alter`.
  double driver_seconds = 0;  ///< Of processor time, in all threads but the one that was called.
};

/// Where an output is wrong. A cell stands for `cell_rows` x `cell_columns` elements, and shows the
/// worst of them.
struct CellMap {
  enum Mark : char { right = '.', rounding = 'r', unwritten = 'u', wrong = 'w' };

  std::string name{};
  std::size_t columns = 0;  ///< Elements in a row. A vector is broken into rows too.
  bool is_matrix = false;
  std::size_t cell_rows = 1;
  std::size_t cell_columns = 1;
  std::vector<std::string> rows{};
};

/// From the checker: what the Catch2 assertions made of the outputs.
struct Judged {
  bool passed = false;
  Remarks account{};            ///< Of the first assertion that failed.
  std::string output{};         ///< The argument that it is about, if it is about one.
  std::size_t first_wrong = 0;  ///< Of its elements.
  double wrong_share = 0;
  bool has_unwritten = false;
  std::string output_digest{};
  std::vector<Fault> refusals{};  ///< By the exercise's own rules.
  CellMap cells{};
  double worst_share = 0;  ///< Of wrong elements, over all assertions. Right zeros do not count.
  std::string right_output{};  ///< One that is wholly right, and more than zeros.
};

/// From the checker: send the trace of the last call, and then `Ready`.
struct WantsTrace {};

/// From the runner: the lab is set up.
struct Ready {};

inline constexpr std::string_view pocl_platform = "Portable Computing Language";

struct Device {
  std::size_t index = 0;
  std::string name{};
  std::string platform{};
  std::string driver{};
  DeviceClass device_class = DeviceClass::cpu;
  std::size_t compute_units = 0;
  std::size_t memory_bytes = 0;
  std::size_t max_buffer_bytes = 0;
  std::size_t cache_bytes = 0;
  Features features{};

  [[nodiscard]] bool is_pocl() const { return platform == pocl_platform; }
};

}  // namespace cltutor
