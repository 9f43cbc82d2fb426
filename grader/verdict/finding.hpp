#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "verdict/evidence.hpp"

namespace cltutor {

enum class Severity { error, note };
inline constexpr auto severity_names = std::to_array<std::string_view>({"error", "note"});

/// The case in which something was found.
struct Input {
  Sizes sizes{};
  std::optional<std::uint64_t> seed{};  ///< With it, `cltutor run` meets the finding again.
  bool simulated = false;
};

struct Finding {
  Code code = Code::crash;
  Severity severity = Severity::error;
  Place place{};
  Remarks account{};          ///< What happened.
  Remarks clues{};            ///< What else was seen that may be the cause.
  Remarks advice{};           ///< What to do.
  std::vector<Place> also{};  ///< Other lines with the same mistake.
  std::optional<Launch> launch{};
  std::string buffer{};
  std::optional<StandIn> device{};  ///< That the program was shown.
  std::optional<Input> input{};
  CellMap cells{};  ///< Of the wrong answer that it is, or that it causes.
  bool is_of_hidden_case = false;

  [[nodiscard]] bool is_error() const { return severity == Severity::error; }
  [[nodiscard]] std::string kernel() const { return launch ? launch->kernel : ""; }
};
using Findings = std::vector<Finding>;

/// At the place of its statement.
Finding found(Code code, Remark statement, Remarks advice = {},
              Severity severity = Severity::error);
Finding found(const Fault& fault, Severity severity);
/// The finding, as one about this launch.
Finding in_launch(Finding finding, const std::optional<Launch>& launch);

/// A launch's global or local sizes, as "32 x 8".
std::string extent_of(const Launch& launch, const std::array<std::size_t, 3>& sizes);

bool has_error(const Findings& findings);
bool has_error(const Findings& findings, std::initializer_list<Code> codes);
/// Whether every error is about speed alone.
bool is_right_and_safe(const Findings& findings);
void append(Findings& findings, const Findings& more);

void for_each_place(Finding& finding, const std::function<void(Place&)>& visit);
/// Finds the line of host code, and its caller. Kernel source that is not a file gets the line that
/// made its program.
Place located(Place place, const LineTable& lines);

/// Located, one finding for each cause, causes first, without those that only follow from another.
/// With `by_line`, one mistake on two lines stays two findings.
Findings distil(Findings findings, const LineTable& lines, bool by_line = false);

}  // namespace cltutor
