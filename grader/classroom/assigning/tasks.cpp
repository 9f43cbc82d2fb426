#include "classroom/assigning/tasks.hpp"

namespace cltutor {

Tasks::Tasks(const Course& course, Settings settings)
    : settings_(std::move(settings)), common_(assigned_exercises(settings_, course)) {
  if (!settings_.assignment.empty()) set_ = TaskSet::read(settings_.assignment);
}

bool Tasks::has(const std::string& owner) const {
  return set_ ? std::ranges::count(set_->students, owner, &Assignee::folder) != 0 : owner.empty();
}

std::span<const Exercise> Tasks::of(const std::string& owner) const {
  if (!set_) return common_;
  const std::scoped_lock lock(mutex_);
  if (!by_owner_.contains(owner))
    by_owner_.emplace(owner, assigned_exercises(settings_, set_->course_of(owner)));
  return by_owner_.at(owner);
}

const Exercise& Tasks::of(const std::string& owner, const std::string& id) const {
  return *std::ranges::find(of(owner), id, &Exercise::id);
}

}  // namespace cltutor
