#include "run/session.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace cltutor {
namespace {

constexpr Limits checker_limits{.seconds = 120, .memory_bytes = 16384 * mebibyte};

}  // namespace

Session::Session(const Kit& kit, fs::path checker, const Submission& submission,
                 RunnerOptions options)
    : checker_program_(std::move(checker)) {
  submission.write_to(folder_.path());
  options.setup.kernel_file = folder_.path() / kernel_file;
  runner_.emplace(kit, std::move(options), folder_.path());
}

Message Session::hear_checker() {
  checker_->allow(checker_limits);
  const auto next = checker_->receive();
  if (const auto* line = std::get_if<std::string>(&next)) {
    if (std::optional<Message> message = decode(*line)) return std::move(*message);
  }
  throw Error("the exercise's check.cpp failed; this is not about your answer. {}",
              excerpt(checker_->output(), 10));
}

Outcome Session::run(const Case& given, const Rules& rules) {
  if (!checker_) {
    checker_.emplace(Command{.words = {checker_program_}, .inherited = {runner_->exchange()}},
                     checker_limits);
  }
  Outcome outcome{.given = given};
  checker_->send(encode(given));
  for (;;) {
    Message message = hear_checker();
    auto* const call = std::get_if<Call>(&message);
    if (call == nullptr) {
      outcome.judged = std::get<Judged>(message);
      if (!outcome.returned) throw Error("the exercise's check.cpp never calls trial.call()");
      return outcome;
    }
    call->rules = rules;
    runner_->call(*call, outcome);
    if (outcome.ending) {
      checker_.reset();  // It is waiting for outputs that will not come.
      return outcome;
    }
    checker_->send(encode(*outcome.returned));
  }
}

}  // namespace cltutor
