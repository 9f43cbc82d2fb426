#include "classroom/grading/workers.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <barrier>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "execute/check.hpp"
#include "render/words.hpp"

namespace cltutor {
namespace {

constexpr int timing_attempts = 3;
/// Cores idle at the end of each batch, and a crash loses the checks that wait in one.
constexpr std::size_t waiting_per_thread = 8;
/// Each holds a context on the device.
constexpr std::size_t max_standing_by = 4;
/// Building the kernel is a small part of a check, and each warm compiler takes 200 MiB.
constexpr std::size_t threads_per_compiler = 4;

/// Shares the machine between processes, such as the tasks of a job array: many for the untimed
/// stages, or one for timing. Whoever waits holds the door, so that nobody starves.
Descriptor take_machine(const Kit& kit, bool shared) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  const fs::path stem = Cache(kit.cache).shelf("machines") / digest(host.data());
  const auto wait_for = [](const fs::path& file, bool is_shared) {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
      throw_if_interrupted();
      if (std::optional<Descriptor> lock = try_lock_file(file, is_shared)) return std::move(*lock);
    }
  };
  const Descriptor door = wait_for(stem.string() + ".door", false);
  return wait_for(stem, shared);
}

/// A submission on its way through the stages. It never moves: the check points into it.
struct Attempt {
  const Job& job;
  Exercise exercise;
  Submission submission;
  Sandbox sandbox;
  CheckOptions options{};
  std::optional<Check> check{};
  /// By the untimed stages. The whole class would wait for a timing that cannot change the grade.
  bool can_gain = false;
  int timings = 0;

  void time() {
    check->time();
    ++timings;
  }
  [[nodiscard]] bool wants_timing() const {
    return timings == 0 || (timings < timing_attempts &&
                            check->report().status_of(Stage::timing) == Status::inconclusive);
  }
};

/// Calls `work` with each number below `count`, side by side.
void in_threads(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::future<void>> running(count);
  for (std::size_t i = 0; i < count; ++i) running[i] = std::async(std::launch::async, work, i);
  for (std::future<void>& each : running) each.get();
}

class Workers {
 public:
  Workers(const Kit& kit, const Tasks& tasks, const Store& store, const Terms& terms,
          const Listener& listener)
      : kit_(kit),
        tasks_(tasks),
        store_(store),
        terms_(terms),
        listener_(listener),
        venue_(kit, terms.device, {terms.hidden.begin(), terms.hidden.end()}, terms.no_sandbox) {}

  void grade(std::span<const Job> jobs, std::size_t threads) {
    listener_.say(trim(fmt::format("On {}; sandbox: {}. {}", venue_.device().name,
                                   venue_.sandbox_name(), venue_.caveat())));
    // A job holds about 12, so the usual limit of 1,024 is too low for a large server.
    allow_open_files(1024 + 32 * threads);
    prepare(jobs, threads);
    left_ = jobs;
    while (!left_.empty()) {
      run_untimed_batch(threads);
      proof_.get();
      if (waiting_.empty() && doubtful_.empty()) continue;
      const Descriptor machine = take_machine(kit_, false);
      for (const Job* const job : std::exchange(doubtful_, {})) {
        guarded(*job, [&] { pass_on(start(*job, compiler_for(0))); });
      }
      const std::size_t at_once = std::min(threads, max_standing_by);
      for (std::span rest(waiting_); !rest.empty();) {
        const std::size_t count = std::min(at_once, rest.size());
        time_in_turn(rest.first(count));
        rest = rest.subspan(count);
      }
      waiting_.clear();
    }
  }

 private:
  void prepare(std::span<const Job> jobs, std::size_t threads) {
    Descriptor machine = take_machine(kit_, true);
    std::vector<const Exercise*> needed;
    for (const Exercise& each : tasks_.common()) {
      if (std::ranges::count(jobs, each.id, &Job::exercise) != 0) needed.push_back(&each);
    }
    std::atomic<std::size_t> next = 0;
    in_threads(threads, [&](std::size_t /*thread*/) {
      for (std::size_t i = next++; i < needed.size(); i = next++) {
        venue_.builder().prepare(*needed[i]);
        find_void_credits(*needed[i]);
      }
    });
    start_compilers(jobs, threads);
    proof_ = std::async(std::launch::async,
                        [this, first = needed.front(), machine = std::move(machine)]() mutable {
                          const Descriptor until_it_ends = std::move(machine);
                          venue_.prove(*first, compiler_for(0));
                        });
    // One thread has no core to spare, and on a GPU a student could take all the memory.
    if (threads == 1 || venue_.device().device_class != DeviceClass::cpu) proof_.get();
  }

  /// What the untouched skeleton achieves is nobody's work.
  void find_void_credits(const Exercise& exercise) {
    if (exercise.credits.empty()) return;
    const Submission skeleton = read_submission(exercise.folder, exercise);
    const CheckOptions options{.device = venue_.device(), .seed = terms_.seed};
    const Report report = Check(venue_.builder(), exercise, skeleton, options).report();
    const std::scoped_lock lock(mutex_);
    for (const StepReport& credit : report.credits) {
      if (!credit.reached) continue;
      void_credits_.emplace(exercise.id, credit.title);
      listener_.say(fmt::format("The skeleton of {} is already \"{}\", so that earns nothing.",
                                exercise.id, credit.title));
    }
  }

  /// Not for a single student, who may be on a hosted service with little memory.
  void start_compilers(std::span<const Job> jobs, std::size_t threads) {
    const auto is_anothers = [&](const Job& job) { return job.hand_in != jobs.front().hand_in; };
    if (!WarmCompiler::suits(venue_.device()) || std::ranges::none_of(jobs, is_anothers)) return;
    while (compilers_.size() * threads_per_compiler < threads) {
      compilers_.emplace_back(venue_.builder().kit(), venue_.policy(), venue_.device());
    }
  }

  WarmCompiler* compiler_for(std::size_t thread) {
    return compilers_.empty() ? nullptr : &compilers_[thread / threads_per_compiler];
  }

  const Job* take_job(std::size_t threads) {
    const std::size_t batch = threads == 1 ? 1 : waiting_per_thread * threads;
    const std::scoped_lock lock(mutex_);
    if (left_.empty() || waiting_.size() + doubtful_.size() >= batch) return nullptr;
    return &std::exchange(left_, left_.subspan(1)).front();
  }

  void run_untimed_batch(std::size_t threads) {
    const Descriptor machine = take_machine(kit_, true);
    in_threads(threads, [&](std::size_t thread) {
      try {
        while (const Job* const job = take_job(threads)) {
          guarded(*job, [&] { try_among_others(*job, compiler_for(thread)); });
        }
      } catch (...) {
        const std::scoped_lock lock(mutex_);
        left_ = {};
        throw;
      }
    });
  }

  /// Starting a process takes about as long as timing it. So these start side by side, and are then
  /// timed one by one while the others are stopped.
  void time_in_turn(std::span<std::unique_ptr<Attempt>> group) {
    std::barrier together(std::ssize(group));
    std::mutex device;
    in_threads(group.size(), [&](std::size_t i) {
      const auto leave = [](std::barrier<>* barrier) { barrier->arrive_and_drop(); };
      const std::unique_ptr<std::barrier<>, decltype(leave)> member(&together, leave);
      std::unique_ptr<Attempt>& attempt = group[i];
      try {
        attempt->check->stand_by();
        together.arrive_and_wait();
        {
          const std::scoped_lock lock(device);
          attempt->time();
        }
        together.arrive_and_wait();
      } catch (const std::runtime_error&) {
        return;  // It is tried again below.
      }
      if (attempt->check->may_have_been_crowded_out()) attempt->timings = 0;
      if (attempt->wants_timing()) return;
      guarded(attempt->job, [&] { conclude(*attempt); });
      attempt.reset();
    });
    // A program can wake itself to disturb the others, so a second try is made with none about.
    for (std::unique_ptr<Attempt>& attempt : group) {
      if (attempt) guarded(attempt->job, [&] { conclude(*attempt); });
      attempt.reset();
    }
  }

  /// Checks that run side by side share the device, and one of them can take all of its memory. So
  /// what may be another's doing is no verdict yet.
  void try_among_others(const Job& job, WarmCompiler* compiler) {
    std::unique_ptr<Attempt> attempt;
    try {
      attempt = start(job, compiler);
    } catch (const Error&) {
      // If the cause is another, the second try meets it again.
    }
    if (attempt && !attempt->check->may_have_been_crowded_out()) return pass_on(std::move(attempt));
    const std::scoped_lock lock(mutex_);
    doubtful_.push_back(&job);
  }

  std::unique_ptr<Attempt> start(const Job& job, WarmCompiler* compiler) {
    std::unique_ptr<Attempt> attempt(
        new Attempt{job, exercise_of(job),
                    read_submission(store_.sources(job.hand_in, job.exercise), exercise_of(job)),
                    Sandbox(venue_.policy())});
    std::erase_if(attempt->exercise.credits, [&](const Credit& each) {
      return void_credits_.contains({job.exercise, each.name});
    });
    const bool kernel_is_built = compiler != nullptr && exercise_of(job).builds_program &&
                                 compiler->build(attempt->submission, attempt->sandbox);
    attempt->options = {.device = venue_.device(),
                        .seed = terms_.seed,
                        .sandbox = &attempt->sandbox,
                        .kernel_is_built = kernel_is_built,
                        .locates_commands = true};
    attempt->check.emplace(venue_.builder(), attempt->exercise, attempt->submission,
                           attempt->options);
    const Report untimed = attempt->check->report();
    attempt->can_gain = untimed.verdict != Verdict::fail || untimed.points > 0;
    return attempt;
  }

  void pass_on(std::unique_ptr<Attempt> attempt) {
    if (!attempt->check->needs_quiet_device() || !attempt->can_gain) return conclude(*attempt);
    const std::scoped_lock lock(mutex_);
    waiting_.push_back(std::move(attempt));
  }

  void conclude(Attempt& attempt) {
    while (attempt.can_gain && attempt.wants_timing()) attempt.time();
    Report report = attempt.check->report();
    const bool has_case = report.verdict == Verdict::fail && report.findings.front().input;
    const std::string failing_case = has_case ? replay_options(*report.findings.front().input) : "";
    report.withhold_seeds();
    keep(attempt.job, {{"timing_attempts", attempt.timings},
                       {"report", report_json(report, students_view())},
                       {"failing_case", failing_case}});
  }

  /// One submission may trip up the grader, and is then flagged. If it is the machine that is
  /// broken, grading stops instead.
  void guarded(const Job& job, const std::function<void()>& step) {
    try {
      step();
    } catch (const Interrupted&) {
      throw;
    } catch (const std::exception& error) {
      require_room(store_.root());
      venue_.prove(exercise_of(job));
      keep(job, {{"error", error.what()}});
    }
  }

  void keep(const Job& job, const OrderedJson& outcome) {
    proof_.get();
    OrderedJson result{{"kit", terms_.kit},
                       {"seed", terms_.seed},
                       {"device", venue_.device().name},
                       {"sandbox", venue_.sandbox_name()}};
    result.update(outcome);
    store_.keep(job, result);
    const std::scoped_lock lock(mutex_);
    listener_.on_result();
  }

  [[nodiscard]] const Exercise& exercise_of(const Job& job) const {
    return tasks_.of(job.owner, job.exercise);
  }

  const Kit& kit_;
  const Tasks& tasks_;
  const Store& store_;
  const Terms& terms_;
  const Listener& listener_;
  Venue venue_;
  std::deque<WarmCompiler> compilers_;
  std::set<std::pair<std::string, std::string>> void_credits_;  ///< By exercise and name.
  /// That the venue works. The first checks may run beside it, but no result is kept without it.
  std::shared_future<void> proof_;

  std::mutex mutex_;
  std::span<const Job> left_;
  std::vector<std::unique_ptr<Attempt>> waiting_;  ///< For timing.
  std::vector<const Job*> doubtful_;  ///< To be checked again, with nothing else running.
};

}  // namespace

std::string kit_version(const Kit& kit) {
  std::string all;
  for (const fs::path& part : {fs::path("/proc/self/exe"), kit.child_library(),
                               kit.kernel_compiler(), kit.parts / "libcltutor_checker.a"}) {
    if (fs::exists(part)) all += digest(read_file(part));
  }
  return fmt::format("{}+{}", version(), digest(all).substr(0, 8));
}

void grade_here(const Kit& kit, const Tasks& tasks, const Store& store, const Terms& terms,
                std::span<const Job> jobs, std::size_t threads, const Listener& listener) {
  if (!jobs.empty())
    Workers(kit, tasks, store, terms, listener).grade(jobs, std::min(threads, jobs.size()));
}

}  // namespace cltutor
