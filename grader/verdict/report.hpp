#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "verdict/activities.hpp"
#include "verdict/score.hpp"
#include "verdict/technique.hpp"

namespace cltutor {

enum class Status { pass, fail, skipped, inconclusive };
inline constexpr auto status_names =
    std::to_array<std::string_view>({"pass", "fail", "skipped", "inconclusive"});

enum class Verdict { pass, fail, incomplete };
inline constexpr auto verdict_names =
    std::to_array<std::string_view>({"pass", "fail", "incomplete"});

/// Who is the reason that a stage was skipped.
enum class Skip { submission, user, machine };
inline constexpr auto skip_names =
    std::to_array<std::string_view>({"submission", "user", "machine"});

struct StageReport {
  Stage stage = Stage::build;
  Status status = Status::pass;
  std::string detail{};  ///< What it looked at, or why it was skipped.
  Skip skip = Skip::submission;
};

struct StepReport {
  std::string title{};
  double points = 0;
  bool reached = false;  ///< Its budgets hold, and those of all steps before it.
};

struct KernelReport {
  std::string name{};
  Place place{};
  std::size_t launches = 0;
  std::size_t work_items = 0;  ///< Of the largest launch.
  std::size_t group_size = 0;
  double idle_lanes = 0;
  double barriers = 0;
  double modelled_seconds = 0;
  std::vector<LineTraffic> lines{};
};

/// Modelled figures.
struct TrafficReport {
  Profile profile{};
  std::vector<KernelReport> kernels{};
  double uploaded_bytes = 0;
  double downloaded_bytes = 0;
  std::vector<Gauge> gauges{};
  std::vector<StepReport> steps{};
  std::vector<Activity> activities{};
};

/// The one value that every output shows.
struct Report {
  std::string exercise{};  ///< Empty for `inspect`.
  std::string lesson{};    ///< Its title.
  Verdict verdict = Verdict::incomplete;
  double points = 0;
  double max_points = 0;
  std::optional<std::uint64_t> seed{};
  Device device{};
  std::vector<StageReport> stages{};
  Findings findings{};
  std::optional<TrafficReport> traffic{};
  std::optional<TimingFigures> timing{};
  std::vector<StepReport> credits{};   ///< Only where they were looked at.
  std::optional<ScoreReport> score{};  ///< Of a project that is right and safe.
  Sources sources{};
  std::string picture{};  ///< Of the result, as a PNG in base64, if the exercise draws one.

  [[nodiscard]] std::optional<Status> status_of(Stage stage) const {
    const auto found = std::ranges::find(stages, stage, &StageReport::stage);
    return found == stages.end() ? std::nullopt : std::optional(found->status);
  }

  /// For a reader who is not to learn the inputs.
  void withhold_seeds();
  /// Of a finding in a hidden case, only its code and its line stay.
  void withhold_hidden_cases();
};

}  // namespace cltutor
