#pragma once

#include <map>
#include <vector>

#include "classroom/grades/settings.hpp"
#include "classroom/grading/workers.hpp"

namespace cltutor {

/// One assignment of one class, from hand-ins to grades.
class Assignment {
 public:
  /// What is graded again although it has not changed. One without a final verdict always is.
  enum class Redo { nothing, inconclusive, everything };

  /// The settings must have a seed.
  Assignment(const Kit& kit, const Course& course, Settings settings, const Store& store);

  /// Enters the ledger's hand-ins, and the roster's rows or else those `expected`.
  void enrol(const Ledger& ledger, std::vector<std::string> problems, std::vector<Person> expected);

  /// Drops the results that are not to be kept, and returns the jobs that have none.
  [[nodiscard]] std::vector<Job> open_jobs(Redo redo) const;
  [[nodiscard]] std::size_t submissions() const { return jobs_.size(); }

  /// The grades by the results that are stored now.
  [[nodiscard]] Gradebook gradebook() const;

  [[nodiscard]] const Tasks& tasks() const { return tasks_; }
  /// `hidden` is added to the kit's own secrets.
  [[nodiscard]] Terms terms(const std::vector<fs::path>& hidden, bool no_sandbox) const;

 private:
  Grade enter(const Receipt& receipt, const Column& column);
  [[nodiscard]] std::string key_of(const Exercise& exercise, const Submission& submission) const;

  const Kit& kit_;
  const Course& course_;
  Settings settings_;
  const Store& store_;
  Tasks tasks_;
  Gradebook book_;
  std::map<std::pair<std::string, std::string>, Job> jobs_;
};

}  // namespace cltutor
