#pragma once

#include <future>
#include <thread>

#include "base/process.hpp"

namespace cltutor {

/// Work on a thread of its own. Unlike that of `std::async`, it is interrupted if it is dropped.
/// The programs that it starts end with it.
template <typename Result>
class Background {
 public:
  /// `work` is given a `std::stop_token`, for waits that are not for a program.
  template <std::invocable<const std::stop_token&> Work>
  explicit Background(Work work) {
    std::packaged_task<Result(std::stop_token)> task(
        [own = std::move(work)](const std::stop_token& stop) mutable {
          interrupt_thread_on(stop);
          return own(stop);
        });
    result_ = task.get_future();
    thread_ = std::jthread(std::move(task));
  }

  /// Waits, and throws what the work has thrown. Only once.
  Result get() {
    thread_.join();
    return result_.get();
  }

 private:
  std::future<Result> result_;
  std::jthread thread_;
};

}  // namespace cltutor
