#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <string>
#include <thread>

namespace cltutor::workbench {

/// Does all work that starts programs, one job at a time, so that nothing disturbs a timing. A job
/// is cancelled as Ctrl-C would: it gets `Interrupted`.
class Worker {
 public:
  Worker();
  ~Worker();

  /// Cancels the job of the same name. The future of a job that never starts is broken.
  std::future<void> start(const std::string& name, std::function<void()> work);
  void cancel(const std::string& name);
  /// Cancels all jobs, also later ones.
  void close();

 private:
  struct Job {
    std::string name;
    std::packaged_task<void()> work;
  };

  void drop(const std::string& name);
  void work_on();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> waiting_;
  std::string running_;
  bool is_closed_ = false;
  std::thread thread_;
};

}  // namespace cltutor::workbench
