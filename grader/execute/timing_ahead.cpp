#include "execute/timing_ahead.hpp"

#include "verdict/run_findings.hpp"

namespace cltutor {

void TimingAhead::allow(Leave leave) {
  const std::scoped_lock lock(mutex_);
  leave_ = std::max(leave_, leave);
  allowed_.notify_all();
}

void TimingAhead::wait_for(Leave leave, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!allowed_.wait(lock, stop, [&] { return leave_ >= leave; })) throw Interrupted();
}

std::optional<TimingEvidence> TimingAhead::run(const Subject& subject,
                                               std::unique_ptr<Session> session,
                                               const std::stop_token& stop) {
  wait_for(Leave::warm_up, stop);
  bool was_alone = false;
  try {
    TimingEvidence evidence = timing_stage(subject, std::move(session), [&] {
      wait_for(Leave::measure, stop);
      was_alone = true;
    });
    // A wrong answer or a crash stands. Any other trouble of the warm-up may be the crowd's doing.
    if (was_alone || (evidence.failed && !ran_into_limit(*evidence.failed))) return evidence;
  } catch (const std::exception&) {
    if (was_alone) throw;
  }
  return std::nullopt;
}

void TimingAhead::start(const Subject& subject, std::unique_ptr<Session> session) {
  running_.emplace([this, &subject, own = std::move(session)](const std::stop_token& stop) mutable {
    return run(subject, std::move(own), stop);
  });
}

std::optional<TimingEvidence> TimingAhead::finish() {
  if (!running_) return std::nullopt;
  allow(Leave::measure);
  return std::exchange(running_, std::nullopt)->get();
}

}  // namespace cltutor
