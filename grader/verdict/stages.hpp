#pragma once

#include "verdict/report.hpp"

/// What each stage's evidence comes to. `decide` is made of these, and whoever gathers evidence may
/// ask them what is still worth running.
namespace cltutor {

struct StageResult {
  Status status = Status::pass;  ///< Unless there is an error among the findings.
  std::string detail{};
  Findings findings{};
  Skip skip = Skip::submission;
  const Outcome* last_run = nullptr;  ///< In the evidence.

  static StageResult skipped(std::string reason, Skip skip = Skip::submission) {
    return {.status = Status::skipped, .detail = std::move(reason), .skip = skip};
  }
  /// Judges one run, and keeps what it finds.
  void add(const Exercise& exercise, const Evidence& evidence, const Outcome& run);
};

StageResult judge_build(const Exercise& exercise, const Evidence& evidence);

/// Adds one case to what `safety` has found.
void add_simulated(StageResult& safety, const Exercise& exercise, const Evidence& evidence,
                   const SimulatedCase& each);
/// The rule to relax in a further run, if the answer is wrong and no cause is known yet.
std::optional<Code> next_suspect(const StageResult& safety, const Exercise& exercise,
                                 const Evidence& evidence, const SimulatedCase& each);
StageResult judge_safety(const Exercise& exercise, const Evidence& evidence);

/// A call in `Mode::timed` is right, breaks no rule, and launches a kernel if it has to.
bool timed_call_is_good(const Exercise& exercise, const Outcome& run);
StageResult judge_results(const Exercise& exercise, const Evidence& evidence,
                          const DeviceRuns& runs);

StageResult judge_traffic(const Exercise& exercise, const Evidence& evidence,
                          std::optional<TrafficReport>& report);

/// Adds what the replays of a project show to `traffic`. With no score, that does not pass.
std::optional<ScoreReport> judge_project(const Exercise& exercise, const Evidence& evidence,
                                         StageResult& traffic);
double points_of_project(const Report& report);

/// The evidence must have `timing`.
StageResult judge_timing(const Exercise& exercise, const Evidence& evidence,
                         std::optional<TimingFigures>& report);

}  // namespace cltutor
