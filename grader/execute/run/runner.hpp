#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "execute/build/cache.hpp"
#include "execute/build/kit.hpp"
#include "execute/run/sandbox.hpp"
#include "verdict/evidence.hpp"

namespace cltutor {

using OnProgress = std::function<void(const Simulated&)>;

/// A driver may take seconds to start and to compile, so a start gets the time of this many calls.
inline constexpr double start_allowance = 3;

/// How to start a program that has the tracer in it.
struct RunnerOptions {
  std::vector<std::string> command;
  Setup setup{};
  Limits limits{};
  Supervised::Output output = Supervised::Output::collect;
  bool interactive = false;
  /// When this is set, the run is given up at its next launch.
  const std::atomic<bool>* cancelled = nullptr;
  const Sandbox* sandbox = nullptr;
};

/// The variables that make a traced program use the simulator as `setup` says, or a real device.
std::map<std::string, std::string> tracer_environment(const Setup& setup);

/// Where a driver keeps what it compiles from the source `kernels`.
Cache::Lease driver_cache_for(const Kit& kit, const std::string& kernels, const Sandbox* sandbox);

/// Copies into a driver's cache, and returns whether that worked. If not, no build is left there:
/// the driver would take half a file for a whole one.
bool copy_builds(const fs::path& from, const Cache::Lease& to, fs::copy_options if_present);

/// Adds what a traced program sends to `outcome`, until it ends or sends something that is no
/// event of the trace.
std::optional<Message> collect_trace(Supervised& program, Outcome& outcome,
                                     const std::atomic<bool>* cancelled = nullptr,
                                     const OnProgress& on_progress = {});

/// A child that has a lab set up and answers calls. It is started again after it has ended.
class Runner {
 public:
  Runner(Kit kit, RunnerOptions options, fs::path folder);

  /// The file that carries arguments and outputs.
  [[nodiscard]] int exchange() const { return exchange_.get(); }

  /// Spares it the builds that the other's driver has kept.
  void copy_driver_cache(const Runner& other) const;
  /// Lets it set itself up while we do other things.
  void launch();
  /// Returns whether it is ready; if not, `outcome` says why.
  bool start(Outcome& outcome);
  /// Starts it ahead of the first call, and keeps it stopped until then.
  void stand_by();
  void call(const Call& call, Outcome& outcome);

  /// From now on, each change of stand-ins starts a new process. Returns whether that is news.
  bool isolate_devices();

 private:
  Kit kit_;
  RunnerOptions options_;
  fs::path folder_;
  Descriptor exchange_;
  Cache::Lease driver_cache_;
  std::optional<Supervised> child_;
  std::string devices_;  ///< The stand-ins of the last call, encoded.
  bool devices_changed_ = false;
  bool isolates_ = false;
  bool is_stopped_ = false;
  bool is_ready_ = false;
};

}  // namespace cltutor
