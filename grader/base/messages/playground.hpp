#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cltutor {

/// The probe program's first argument, when it is to launch a kernel of the playground.
inline constexpr const char* runs_playground = "playground";

/// To that program: launch a kernel of the file in its folder.
struct Experiment {
  std::string kernel{};  ///< With no kernel of this name, the first one.
  std::string options{};
  std::vector<std::size_t> global{};
  std::vector<std::size_t> local{};                ///< Empty leaves the choice to the driver.
  std::map<std::string, std::string> arguments{};  ///< By parameter, as typed. Any may be missing.
};

/// From that program: what it has found in the file.
struct ExperimentForm {
  struct Field {
    std::string name{};
    std::string type{};
    std::string value{};  ///< That was typed, or else chosen.
  };

  std::vector<std::string> kernels{};
  std::string kernel{};
  std::vector<Field> fields{};
  std::string problem{};  ///< With the fields. Nothing is launched then.
};

constexpr std::size_t max_experiment_items = 1 << 20;
constexpr std::size_t max_experiment_elements = 1 << 22;

/// "256" or "32 x 8". An `Error` says what is wrong with it.
std::vector<std::size_t> parse_extent(std::string_view text);
/// With commas, semicolons or blanks between them.
std::vector<double> parse_numbers(std::string_view text);

/// An array as it is typed, such as "1024 ramp", "8 x 32 random 10" or "6 = 1, 2, 3".
struct ArrayText {
  enum class Fill { zeros, ones, ramp, random, empty, list };

  std::vector<std::size_t> extent{};
  Fill fill = Fill::zeros;
  std::vector<double> numbers{};  ///< A ramp's step, the bound of random numbers, or the list.

  [[nodiscard]] std::size_t count() const;
  /// The same on every machine. `salt` tells arrays apart.
  [[nodiscard]] double at(std::size_t index, bool is_real, std::size_t salt) const;
};
ArrayText parse_array(std::string_view text);

}  // namespace cltutor
