#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "execute/build/builder.hpp"
#include "execute/footage.hpp"

namespace cltutor {

struct CheckOptions {
  Device device{};
  std::uint64_t seed = 1;
  std::set<Stage> stages = all_stages;
  Profile profile{};
  double tolerance_share = 1;
  std::size_t max_group_size = Persona{}.max_group_size;  ///< Of the device in `safety`.
  /// Told what is going on, from any thread.
  std::function<void(const std::string&)> on_step = [](const std::string& /*step*/) {};
  /// Told of the first error that the simulator sees, as soon as it does, from any thread.
  std::function<void(const Finding&)> on_first_error{};
  /// Told of a stage that has ended, from any thread, unless a further run may overturn it.
  std::function<void(Stage, const Findings&)> on_stage{};
  const Sandbox* sandbox = nullptr;
  bool kernel_is_built = false;  ///< It lies in the cache of the sandbox's driver.
  /// Somebody waits for this one check of their own code, so processes are kept or started ahead.
  bool is_awaited = false;
  /// Waits for `Builder::runner`, if the caller has started that ahead.
  std::function<Builder::Program()> host_program{};
  bool locates_commands = false;  ///< Finding the lines of a timeline takes a moment.
};

/// Gathers the evidence on one submission, in two halves, so that the timed one can wait until the
/// device is free. The arguments must outlive it.
class Check {
 public:
  /// Runs every stage that can run, except `timing`.
  Check(const Builder& builder, const Exercise& exercise, const Submission& submission,
        const CheckOptions& options);
  ~Check();

  /// Whether `timing` has anything to measure.
  [[nodiscard]] bool needs_quiet_device() const;
  /// Whether it failed as right code does when others hold the device's memory or time.
  [[nodiscard]] bool may_have_been_crowded_out() const;
  /// Starts the process that `time` needs, which takes a while but needs no quiet. It is kept
  /// stopped, and ends with the calling thread.
  void stand_by();
  /// Runs `timing`, if it applies. A second call replaces the first one's evidence.
  void time();

  [[nodiscard]] const Evidence& evidence() const;
  [[nodiscard]] Report report() const;
  /// Runs the sight's case again, to record `bytes` of steps around its moment.
  [[nodiscard]] Footage footage(const Sight& sight, std::size_t bytes,
                                std::optional<std::size_t> only_warp = {}) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Runs every stage that can run, and gives the verdict.
Report check_submission(const Builder& builder, const Exercise& exercise,
                        const Submission& submission, const CheckOptions& options);

/// Whether the exercise's check takes an output of zeros for the answer to its large case.
bool accepts_zeros(const Builder& builder, const Exercise& exercise, const CheckOptions& options);

struct RunOptions {
  Sizes sizes;
  bool simulate = false;
  bool debug = false;
  fs::path picture{};  ///< Where to write it, if the exercise draws one.
};

/// Runs one case with the student's output shown, or in a debugger.
Report run_one_case(const Builder& builder, const Exercise& exercise, const Submission& submission,
                    const CheckOptions& options, const RunOptions& run);

}  // namespace cltutor
