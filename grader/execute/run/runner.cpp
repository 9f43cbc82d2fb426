#include "execute/run/runner.hpp"

#include <csignal>

#include "base/error.hpp"
#include "execute/run/mishap.hpp"

namespace cltutor {
namespace {

void ask_where_it_is(Supervised& program, Outcome& outcome) {
  program.process().signal_main_thread(SIGXCPU);
  while (const auto line = program.receive_within(std::chrono::milliseconds(300))) {
    const std::optional<Message> message = decode(*line);
    if (!message || !std::holds_alternative<Died>(*message)) continue;
    outcome.trace.push_back(*message);
    return;
  }
}

}  // namespace

std::map<std::string, std::string> tracer_environment(const Setup& setup) {
  std::map<std::string, std::string> variables{
      {setup_variable, encode(setup)},
      {"ASAN_OPTIONS", "detect_leaks=0:color=never:handle_abort=1:detect_stack_use_after_return=1"},
      {"UBSAN_OPTIONS", "print_stacktrace=1:color=never"}};
  // A driver's compiler takes hundreds of megabytes in small pieces, which large pages make
  // quicker.
  if (!setup.profiling && !setup.whole_program)
    variables["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1";
  if (setup.simulator.empty()) {
    // POCL starts a thread for every core of the machine, whatever share of them a container has.
    for (const char* const name : {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"}) {
      if (environment(name).empty()) variables[name] = std::to_string(os::usable_cores());
    }
    // Otherwise small arrays reuse warm pages and large ones never do, which bends every curve.
    if (setup.profiling) variables["MALLOC_MMAP_THRESHOLD_"] = "131072";
  }
  return variables;
}

Cache::Lease driver_cache_for(const Kit& kit, const std::string& kernels, const Sandbox* sandbox) {
  if (sandbox != nullptr) return {.folder = sandbox->driver_cache(), .hold = nullptr};
  // Processes that share one POCL cache at the same moment can crash.
  return Cache(kit.cache).lease("kernels", kernels);
}

bool copy_builds(const fs::path& from, const Cache::Lease& to, fs::copy_options if_present) {
  std::error_code error;
  fs::copy(from, to.folder, fs::copy_options::recursive | if_present, error);
  if (!error) return true;
  for (const fs::path& half : subfolders(to.folder)) fs::remove_all(half);
  return false;
}

std::optional<Message> collect_trace(Supervised& program, Outcome& outcome,
                                     const std::atomic<bool>* cancelled,
                                     const OnProgress& on_progress) {
  constexpr std::uint64_t sign_of_life = 20'000'000;
  constexpr std::size_t forgiven_builds = 200;
  constexpr double seconds_per_build = 0.25;
  std::size_t builds = 0;
  for (;;) {
    const auto next = program.receive();
    if (const auto* ending = std::get_if<Ending>(&next)) {
      outcome.ending = *ending;
      if (ending->cause != Ending::Cause::exited) ask_where_it_is(program, outcome);
      return std::nullopt;
    }
    std::optional<Message> message = decode(std::get<std::string>(next));
    if (!message) continue;
    if (std::holds_alternative<Ready>(*message) || std::holds_alternative<Returned>(*message)) {
      return message;
    }
    if (const auto* simulated = std::get_if<Simulated>(&*message)) {
      // The simulator limits its own work.
      const std::uint64_t before = outcome.steps / sign_of_life;
      outcome.steps += simulated->steps;
      if (outcome.steps / sign_of_life > before) program.extend_time();
      if (on_progress) on_progress(*simulated);
    } else if (cancelled != nullptr && *cancelled && std::holds_alternative<Launch>(*message)) {
      outcome.trace.emplace_back(SimulatorGaveUp{"the function does not end on the device"});
      outcome.ending = Ending{};
      return std::nullopt;
    } else {
      // A driver's compiler is slow. Building in a loop is a bad habit, but no endless loop.
      if (std::holds_alternative<ProgramBuilt>(*message) && ++builds <= forgiven_builds) {
        program.forgive(seconds_per_build);
      }
      outcome.trace.push_back(std::move(*message));
    }
  }
}

Runner::Runner(Kit kit, RunnerOptions options, fs::path folder)
    : kit_(std::move(kit)),
      options_(std::move(options)),
      folder_(std::move(folder)),
      exchange_(os::growing_file_in_memory()) {
  if (!exchange_) throw Error("cannot make a file in memory: too many files are open");
  Setup& setup = options_.setup;
  const std::string kernels =
      setup.kernel_file.empty() ? "" : read_file(folder_ / setup.kernel_file);
  driver_cache_ = driver_cache_for(kit_, setup.simulator + kernels, options_.sandbox);
  setup.cache = driver_cache_.folder;
}

void Runner::copy_driver_cache(const Runner& other) const {
  if (driver_cache_.folder == other.driver_cache_.folder) return;
  copy_builds(other.driver_cache_.folder, driver_cache_, fs::copy_options::skip_existing);
}

void Runner::launch() {
  if (child_) return;
  Command command{.words = options_.command,
                  .environment = tracer_environment(options_.setup),
                  .folder = folder_,
                  .inherited = {exchange_.get()},
                  .interactive = options_.interactive};
  if (options_.setup.simulator.empty())
    command.environment["POCL_CACHE_DIR"] = driver_cache_.folder;
  child_.emplace(confined(command, options_.sandbox), options_.limits, options_.output);
  is_ready_ = false;
}

bool Runner::start(Outcome& outcome) {
  outcome.simulated = !options_.setup.simulator.empty();
  outcome.persona = options_.setup.persona;
  outcome.limits = options_.limits;
  launch();
  if (std::exchange(is_ready_, true)) return true;
  outcome.limits.seconds *= start_allowance;
  child_->allow(outcome.limits);

  Outcome setup = outcome;
  setup.trace.clear();
  if (collect_trace(*child_, setup)) {
    outcome.limits = options_.limits;
    outcome.trace.emplace_back(Ready{});
    // The lab's own build counts when the student builds the same source again.
    for (const ProgramBuilt& built : events_of<ProgramBuilt>(setup.trace)) {
      outcome.trace.emplace_back(built);
    }
    return true;
  }
  outcome = std::move(setup);
  outcome.started = false;
  outcome.output = child_->output();
  child_.reset();
  rule_out_mishap(outcome);
  return false;
}

void Runner::stand_by() {
  Outcome told_at_the_call;
  is_stopped_ = start(told_at_the_call);
  if (is_stopped_) child_->process().signal_all(SIGSTOP);
}

bool Runner::isolate_devices() {
  if (!devices_changed_ || std::exchange(isolates_, true)) return false;
  child_.reset();
  return true;
}

void Runner::call(const Call& call, Outcome& outcome) {
  outcome.arguments = call.arguments;
  if (std::exchange(is_stopped_, false)) child_->process().signal_all(SIGCONT);

  const std::string devices = encode(Call{.arguments = {}, .stand_ins = call.stand_ins});
  const std::string before = std::exchange(devices_, devices);
  if (!before.empty() && before != devices) {
    devices_changed_ = true;
    if (isolates_ || call.rules.mode == Mode::traffic) child_.reset();
  }
  if (!start(outcome)) return;
  ++outcome.calls;
  outcome.last_call_begins = outcome.trace.size();
  for (const Argument& argument : call.arguments) outcome.limits.memory_bytes += 8 * argument.bytes;
  child_->allow(outcome.limits);
  child_->send(encode(call));
  std::optional<Message> reply;
  do {
    reply = collect_trace(*child_, outcome, options_.cancelled);
  } while (reply && !std::holds_alternative<Returned>(*reply));
  outcome.output += child_->output();
  if (reply) {
    outcome.returned = std::get<Returned>(*reply);
    outcome.trace.push_back(*reply);
  } else {
    child_.reset();
    rule_out_mishap(outcome);
  }
}

}  // namespace cltutor
