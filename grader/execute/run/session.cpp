#include "execute/run/session.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/no_verdict.hpp"
#include "base/text.hpp"
#include "course/exercise.hpp"

namespace cltutor {
namespace {

constexpr Limits checker_limits{.seconds = 120, .memory_bytes = 16384 * mebibyte};

/// The checker makes large arrays again and again. With this it keeps its memory, in
/// large pages. Otherwise it spends much of its time in page faults.
const std::pair<const std::string, std::string> keeps_memory{
    "GLIBC_TUNABLES",
    "glibc.malloc.hugetlb=1:glibc.malloc.mmap_max=0:"
    "glibc.malloc.trim_threshold=536870912"};

}  // namespace

SubmissionCopy::SubmissionCopy(const Submission& submission, const Sandbox* sandbox) {
  path_ = sandbox != nullptr ? sandbox->new_folder() : scratch_.emplace().path();
  submission.write_to(path_);
}

Session::Session(const Kit& kit, fs::path checker, const Submission& submission,
                 RunnerOptions options)
    : checker_program_(std::move(checker)), folder_(submission, options.sandbox) {
  options.setup.kernel_file = folder_.path() / kernel_file;
  runner_.emplace(kit, std::move(options), folder_.path());
}

Message Session::hear_checker() {
  checker_->allow(checker_limits);
  const auto next = checker_->receive();
  if (const auto* line = std::get_if<std::string>(&next)) {
    if (std::optional<Message> message = decode(*line)) return std::move(*message);
  }
  const auto* const ending = std::get_if<Ending>(&next);
  if (ending != nullptr && !ending->mishap().empty()) {
    give_no_verdict("the exercise's check " + ending->mishap(), "");
  }
  if (tells_of_shortage(checker_->output())) {
    give_no_verdict("the exercise's check ran out of room", checker_->output());
  }
  throw Error(
      "the exercise's check.cpp failed; this is not about your answer. {}",
      checker_->output().empty() ? "It ended without a message." : excerpt(checker_->output(), 10));
}

void Session::tell_checker(const Case& given) {
  if (!checker_) {
    checker_.emplace(Command{.words = {checker_program_},
                             .environment = {keeps_memory},
                             .inherited = {runner_->exchange()}},
                     checker_limits);
  }
  checker_->send(encode(given));
}

bool Session::accepts_zeros(const Case& given) {
  tell_checker(given);
  for (;;) {
    const Message message = hear_checker();
    if (const auto* judged = std::get_if<Judged>(&message)) return judged->passed;
    for (const Argument& argument : std::get<Call>(message).arguments) {
      if (!argument.is_output()) continue;
      write_at(runner_->exchange(), argument.offset, std::vector<std::byte>(argument.bytes));
    }
    checker_->send(encode(Returned{}));
  }
}

Outcome Session::run(const Case& given, const Rules& rules) {
  Outcome outcome = run_once(given, rules);
  // No real machine changes under a running program, which may rightly keep what it has learnt in a
  // static. New processes are slow, though, so they are started only to confirm a failure.
  const bool looks_wrong = !outcome.is_right() || !outcome.judged.refusals.empty() ||
                           std::ranges::count(events_of<Fault>(outcome.trace), Fault::Weight::error,
                                              &Fault::weight) != 0;
  const bool may_be_right =
      rules.mode != Mode::traffic && rules.mode != Mode::spoil && rules.mode != Mode::alter;
  return looks_wrong && may_be_right && runner_->isolate_devices() ? run_once(given, rules)
                                                                   : outcome;
}

Outcome Session::run_once(const Case& given, const Rules& rules) {
  Outcome outcome{.given = given};
  outcome.given.mode = rules.mode;
  tell_checker(outcome.given);
  outcome.given.picture_file.clear();  // The case may be run again when that folder is gone.
  for (;;) {
    Message message = hear_checker();
    if (std::holds_alternative<WantsTrace>(message)) {
      for (const Message& event : std::span(outcome.trace).subspan(outcome.last_call_begins)) {
        checker_->send_waiting(encode(event));
      }
      checker_->send_waiting(encode(Ready{}));
      continue;
    }
    auto* const call = std::get_if<Call>(&message);
    if (call == nullptr) {
      outcome.judged = std::get<Judged>(message);
      if (!outcome.judged.passed && outcome.judged.account.empty() && rules.mode != Mode::traffic &&
          outcome.judged.refusals.empty()) {
        throw Error("the exercise's check.cpp asserts nothing for {}", describe(given.sizes));
      }
      if (!outcome.returned) throw Error("the exercise's check.cpp never calls trial.call()");
      return outcome;
    }
    call->rules = rules;
    call->rules.launches_before = std::ranges::count_if(
        outcome.trace, [](const Message& each) { return std::holds_alternative<Launch>(each); });
    runner_->call(*call, outcome);
    if (outcome.ending) {
      checker_.reset();  // It is waiting for outputs that will not come.
      return outcome;
    }
    checker_->send(encode(*outcome.returned));
  }
}

}  // namespace cltutor
