#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>

#include "execute/check.hpp"
#include "execute/run/session.hpp"
#include "verdict/decide.hpp"

namespace cltutor {

/// A submission under test, with all that its stages share.
struct Subject {
  const Builder& builder;
  const Exercise& exercise;
  const Submission& submission;
  const CheckOptions& options;

  // Set by the build stage.
  fs::path checker{};
  fs::path runner{};

  bool unoptimised = false;  ///< The driver has been caught miscompiling this kernel.
  /// The memory of the program on the device. The simulator beside it may use the rest.
  mutable std::atomic<std::size_t> device_bytes = 0;

  /// What is known before anything has run.
  [[nodiscard]] Evidence setting() const;
  [[nodiscard]] bool wants(Stage stage) const {
    return exercise.has(stage) && options.stages.contains(stage);
  }

  /// A project's cost is the same whichever profile is asked for.
  [[nodiscard]] Profile profile() const {
    return exercise.project ? project_profile() : options.profile;
  }
  /// Of what the exercise requires. The simulator then takes the device's place.
  [[nodiscard]] std::string device_lacks() const;
  [[nodiscard]] RunnerOptions on_device() const;
  [[nodiscard]] RunnerOptions timed_on_device() const;
  [[nodiscard]] RunnerOptions in_simulator(const Persona& persona) const;
  [[nodiscard]] std::unique_ptr<Session> open(RunnerOptions runner_options) const;

  /// `turn` gives other inputs of the same sizes.
  [[nodiscard]] Case make_case(const Sizes& sizes, std::uint64_t turn = 0) const;

  /// Tells `on_first_error` of the first of these, if anyone listens.
  void tell_early(Findings findings) const;
  void tell_stage(Stage stage, const StageResult& result) const;
  /// As a report would have them.
  [[nodiscard]] Findings finished(Findings findings) const;
};

// Each stage returns its evidence. `setting` is that of `Subject::setting`.

/// `on_host_built` is called once the host code is ready to run, while the driver may still be
/// building the kernel.
BuildEvidence build_stage(
    Subject& subject, const Evidence& setting, Builder::Flavour flavour,
    const std::function<void()>& on_host_built = [] {});
std::vector<SimulatedCase> safety_stage(const Subject& subject, const Evidence& setting,
                                        const std::atomic<bool>& cancelled);
/// `session` is on the device, or null.
DeviceRuns results_stage(const Subject& subject, const Evidence& setting, std::string& picture,
                         std::unique_ptr<Session> session = nullptr);
/// One for each of the exercise's credits.
std::vector<DeviceRuns> credit_stage(const Subject& subject, const Evidence& setting);
Outcome traffic_stage(const Subject& subject);
/// The run of `traffic` for a project.
Outcome record_plan(const Subject& subject);
/// Nothing unless the run is right and has a plan that can be carried out.
std::optional<Replays> replay_stage(const Subject& subject, const Outcome& recorded);
/// The median time of a call on the device; nothing if anything goes wrong.
std::optional<double> measure_project(const Subject& subject);
/// `session` is for `timed_on_device`, or null. `wait_for_quiet` is called before the first
/// measurement that counts.
TimingEvidence timing_stage(
    const Subject& subject, std::unique_ptr<Session> session,
    const std::function<void()>& wait_for_quiet = [] {});

/// The timed case with one size made smaller, for a shape that compares the two.
Sizes shrunk(Sizes sizes, const std::string& name);

}  // namespace cltutor
