#pragma once

#include <condition_variable>
#include <mutex>

#include "base/background.hpp"
#include "execute/subject.hpp"

namespace cltutor {

/// Runs `timing` in a thread of its own, for somebody who waits. Its processes start, and its round
/// of warm-up passes, beside the other stages. Whatever counts waits until those have ended.
class TimingAhead {
 public:
  /// The subject must outlive it. `session` is for `timed_on_device`.
  void start(const Subject& subject, std::unique_ptr<Session> session);
  /// The code looks right so far, and there is room for it. Safe from any thread.
  void let_warm_up() { allow(Leave::warm_up); }
  /// Lets it measure, and waits. Nothing if it never started, or the others may have spoilt it.
  std::optional<TimingEvidence> finish();
  void abandon() { running_.reset(); }

 private:
  enum class Leave { none, warm_up, measure };

  void allow(Leave leave);
  void wait_for(Leave leave, const std::stop_token& stop);
  std::optional<TimingEvidence> run(const Subject& subject, std::unique_ptr<Session> session,
                                    const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any allowed_;
  Leave leave_ = Leave::none;
  std::optional<Background<std::optional<TimingEvidence>>> running_;
};

}  // namespace cltutor
