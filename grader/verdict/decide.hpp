#pragma once

#include "verdict/stages.hpp"

namespace cltutor {

/// The verdict. It is pure: the same exercise and evidence always give the same report.
Report decide(const Exercise& exercise, const Evidence& evidence);

/// The stages as far as the evidence goes, each seen in the light of the others. It points into the
/// evidence. Its questions tell whoever gathers that which further runs `decide` can use.
class Standing {
 public:
  Standing(const Exercise& exercise, const Evidence& evidence);

  /// Whether `traffic` is worth running after what `safety` has found.
  static bool runs_to_its_end(const Findings& safety);

  /// Whether the driver's optimiser may be what makes `results` fail.
  [[nodiscard]] bool may_be_miscompiled() const;
  /// Whether it was, so that later runs must do without it.
  [[nodiscard]] bool was_miscompiled() const { return was_miscompiled_; }
  /// A crash of which the sanitizers may tell more; null if there is none.
  [[nodiscard]] const Outcome* unexplained_crash() const;
  /// Whether the device could not run what the simulator has nothing against.
  [[nodiscard]] bool only_device_objects() const;
  /// What the device refused through no fault of the program, if anything.
  [[nodiscard]] std::optional<std::string> device_failure() const;
  /// Whether it fails, but for nothing worse than a wrong answer, where there is partial credit.
  [[nodiscard]] bool may_earn_credit() const;
  [[nodiscard]] bool is_right_and_safe() const { return cltutor::is_right_and_safe(findings()); }
  /// The addresses whose lines the report names. `with_commands` adds those of its timeline.
  [[nodiscard]] std::set<std::uint64_t> frames(bool with_commands) const;

  [[nodiscard]] Report report() const;

 private:
  void judge_simulated_stages();
  void judge_device_stages();
  [[nodiscard]] bool is_wanted(Stage stage) const;
  [[nodiscard]] bool any_error(std::initializer_list<Code> codes) const;
  [[nodiscard]] Findings findings() const;

  const Exercise& exercise_;
  const Evidence& evidence_;
  std::map<Stage, StageResult> stages_;
  std::optional<TrafficReport> traffic_;
  std::optional<TimingFigures> timing_;
  std::optional<ScoreReport> score_;
  bool was_miscompiled_ = false;
};

}  // namespace cltutor
