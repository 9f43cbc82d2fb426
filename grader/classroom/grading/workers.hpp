#pragma once

#include <functional>
#include <span>

#include "classroom/assigning/tasks.hpp"
#include "classroom/grading/store.hpp"
#include "classroom/grading/venue.hpp"

namespace cltutor {

/// All that those who grade need to know, here or on another machine.
struct Terms {
  std::string settings{};  ///< As TOML.
  std::string assignment{};
  std::uint64_t seed = 1;
  std::string device{};
  std::string kit{};
  std::vector<std::string> hidden{};
  bool no_sandbox = false;
};

struct Listener {
  std::function<void(const std::string&)> say = [](const std::string& /*text*/) {};
  /// Called for each stored result, by one thread at a time.
  std::function<void()> on_result = [] {};
};

/// The version, with a digest of the very programs that judge.
std::string kit_version(const Kit& kit);

/// Grades on this machine, `threads` at a time, and stores each result as it is known. While a
/// submission is timed, nothing else of this user's is graded on the machine.
void grade_here(const Kit& kit, const Tasks& tasks, const Store& store, const Terms& terms,
                std::span<const Job> jobs, std::size_t threads, const Listener& listener);

}  // namespace cltutor
