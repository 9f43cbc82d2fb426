#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/files.hpp"
#include "base/messages/call.hpp"
#include "course/project.hpp"

namespace cltutor {

enum class Stage { build, safety, results, traffic, timing };
inline constexpr auto stage_names =
    std::to_array<std::string_view>({"build", "safety", "results", "traffic", "timing"});
inline const std::set all_stages{Stage::build, Stage::safety, Stage::results, Stage::traffic,
                                 Stage::timing};

using Sizes = std::vector<Size>;

/// A limit on the technique that an exercise teaches. `verdict/budgets/` says what each one means.
struct Budget {
  std::variant<double, std::string, bool> value;
  std::string where{};  ///< "FILE:LINE".
};
using Budgets = std::map<std::string, Budget, std::less<>>;

/// Part of the points, for a right and safe answer that meets these budgets and those before.
struct Step {
  std::string title;
  double points = 0;
  Budgets budgets{};
};

/// Part of the points, for a safe answer that is right on these cases and meets these budgets.
struct Credit {
  std::string name;
  double share = 0;  ///< Of the exercise's points.
  std::vector<Sizes> cases{};
  double right = 1;  ///< The least share of each output's elements.
  Budgets budgets{};
};

/// The library that a rate can be shown beside. Its probe has this name in lower case.
inline constexpr const char* matrix_product_peer = "CLBlast";

/// Arithmetic per second, to be shown beside the device's peak.
struct Rate {
  double operations = 0;  ///< For each element of the product of all sizes.
  std::string peer{};     ///< `matrix_product_peer`, or empty.
};

/// A claim about how time changes.
struct Shape {
  enum class Kind { linear, flat, faster, near };
  /// `kernels` is the device's own time; `host` is the rest of `wall`.
  enum class Clock { kernels, wall, host };

  Kind kind = Kind::linear;
  Clock clock = Clock::kernels;
  std::vector<DeviceClass> on{};
  std::string vary{};      ///< For `linear` and `flat`: the size that changes.
  std::string effect{};    ///< The pair of probes that must show the shape on this device.
  std::string baseline{};  ///< For `faster`: a probe, or "skeleton".
  double ratio = 0;        ///< For `faster`, the speed-up; for `near`, the share of the limit.

  [[nodiscard]] bool races_skeleton() const { return baseline == "skeleton"; }
};
inline constexpr auto shape_names =
    std::to_array<std::string_view>({"linear", "flat", "faster", "near"});
inline constexpr auto clock_names = std::to_array<std::string_view>({"kernels", "wall", "host"});

/// Times of the skeleton and the solution on a GPU, for students who have none.
struct Recorded {
  std::string device;
  std::string sizes;
  double skeleton_seconds = 0;
  double solution_seconds = 0;
};

struct Exercise {
  std::string id{};
  std::string lesson{};
  fs::path folder{};
  fs::path solution_folder{};

  std::string lesson_title{};
  std::string title{};
  int order = 0;
  double points = 0;
  std::vector<std::string> hints{};
  std::string function{};  ///< Its declaration.
  std::set<Stage> stages = all_stages;
  Code skeleton_finding = Code::wrong_result;

  bool builds_program = true;  ///< Whether the student is handed `Lab::program`.
  bool on_device = true;
  double input_read = 0.6;     ///< The host may pack the data or see to a tail.
  bool host_converts = false;  ///< The device need not get the input's values as they are.
  bool host_rearranges = false;
  double reuse = 1;  ///< How many times a right answer's kernels may go over the data.
  Features required{};
  std::size_t assumes_groups_of = 0;  ///< Of the solution; 0 if it asks the device.
  std::vector<std::string> expected_errors{};
  DeviceClass simulate_as = DeviceClass::discrete;

  std::vector<std::string> grows{};  ///< The sizes that make the input larger.
  std::vector<Sizes> small_cases{};
  std::vector<Sizes> other_cases{};
  Sizes large_case{};
  Sizes traffic_case{};
  Sizes timing_case{};
  std::vector<Sizes> hidden_cases{};  ///< Feedback tells nothing of these.

  Budgets budgets{};
  std::vector<Step> steps{};
  std::vector<Credit> credits{};
  std::vector<Shape> shapes{};
  std::optional<Rate> rate{};
  std::optional<Recorded> recorded{};
  std::optional<Project> project{};

  Draw draw{};               ///< Of a template's variant, as the instructor has it.
  bool has_samples = false;  ///< As the student has it, in the place of a check.

  fs::path
      question{};  ///< Of a task that is a question and no code. Only its id and points are set.

  [[nodiscard]] bool is_question() const { return !question.empty(); }
  [[nodiscard]] bool is_variant() const { return has_samples || !draw.empty(); }
  /// Those of `results` that are not hidden. The large one is the last.
  [[nodiscard]] std::vector<Sizes> open_cases() const;
  [[nodiscard]] bool has(Stage stage) const { return stages.contains(stage); }
  void leave_out(Stage unwanted);
  [[nodiscard]] std::string function_name() const;
};

constexpr const char* hidden_file = "hidden.toml";  ///< In the solution's folder.
constexpr const char* samples_folder = "samples";

class TomlTable;

/// A list of further cases, each with one number for each of the exercise's sizes.
std::vector<Sizes> read_cases_of(const Exercise& exercise, const TomlTable& table,
                                 std::string_view key);
Budgets read_budgets(const TomlTable& table);

/// Reads `exercises/LESSON/ID/exercise.toml`. An error names the file, the line and the key.
Exercise read_exercise(const fs::path& folder);

/// "rows = 3, cols = 5".
std::string describe(const Sizes& sizes);
/// "3x5", as `--size` takes it.
std::string as_option(const Sizes& sizes);
/// One number sets all the sizes that grow; several set the sizes in order.
Sizes parse_sizes(const Exercise& exercise, const std::string& option);

}  // namespace cltutor
