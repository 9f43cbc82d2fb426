#include "workbench/worker.hpp"

#include "base/process.hpp"

namespace cltutor::workbench {

Worker::Worker() : thread_([this] { work_on(); }) {}

Worker::~Worker() {
  close();
}

void Worker::drop(const std::string& name) {
  std::erase_if(waiting_, [&](const Job& each) { return each.name == name; });
  if (running_ == name) raise_interrupt();
}

std::future<void> Worker::start(const std::string& name, std::function<void()> work) {
  std::packaged_task task(std::move(work));
  std::future<void> done = task.get_future();
  const std::scoped_lock lock(mutex_);
  drop(name);
  if (!is_closed_) waiting_.push_back({name, std::move(task)});
  changed_.notify_one();
  return done;
}

void Worker::cancel(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  drop(name);
}

void Worker::close() {
  {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    waiting_.clear();
    if (!running_.empty()) raise_interrupt();
    changed_.notify_one();
  }
  if (thread_.joinable()) thread_.join();
}

void Worker::work_on() {
  for (std::unique_lock lock(mutex_);; lock.lock()) {
    running_.clear();
    forget_interrupt();
    changed_.wait(lock, [&] { return is_closed_ || !waiting_.empty(); });
    if (is_closed_) return;
    Job job = std::move(waiting_.front());
    waiting_.pop_front();
    running_ = job.name;
    lock.unlock();
    job.work();
  }
}

}  // namespace cltutor::workbench
