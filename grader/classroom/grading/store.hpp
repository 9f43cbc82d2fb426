#pragma once

#include <optional>
#include <string>

#include "classroom/grading/ledger.hpp"
#include "classroom/grading/result.hpp"
#include "course/submission.hpp"

namespace cltutor {

/// One submission to grade.
struct Job {
  std::string hand_in;
  std::string exercise;
  std::string key;      ///< A digest of all that its verdict depends on.
  std::string owner{};  ///< Whose tasks it answers, where each student has their own.
};

/// The folder that `grade` writes. Each file in it appears whole or not at all.
class Store {
 public:
  explicit Store(const fs::path& root) : root_(fs::weakly_canonical(fs::absolute(root))) {}

  [[nodiscard]] const fs::path& root() const { return root_; }

  /// Makes the folder, and keeps other runs out of it. Refuses one with others' files in our way.
  [[nodiscard]] Descriptor claim() const;

  /// Whether a run has claimed it before.
  [[nodiscard]] bool exists() const;

  [[nodiscard]] Ledger ledger() const;
  void keep(const Ledger& ledger) const;

  /// Between these two, the gradebook is out of date.
  void begin() const;
  void finish(const Gradebook& book) const;
  [[nodiscard]] bool is_unfinished() const;

  [[nodiscard]] bool has_gradebook() const;
  [[nodiscard]] Gradebook gradebook() const;

  /// Where a submission lies, as it is graded.
  [[nodiscard]] fs::path sources(const std::string& hand_in, const std::string& exercise) const;
  void stage(const std::string& hand_in, const std::string& exercise,
             const Submission& submission) const;

  /// Nothing if there is none, or if it is damaged or for another key.
  [[nodiscard]] std::optional<Result> result(const Job& job) const;
  /// Whatever its key.
  [[nodiscard]] std::optional<Result> result(const std::string& hand_in,
                                             const std::string& exercise) const;
  /// What a student may see of it; nothing for a grade that has no report.
  [[nodiscard]] std::optional<Report> students_report(const Gradebook& book, const Student& student,
                                                      const Grade& grade) const;
  [[nodiscard]] bool has_result(const Job& job) const { return fs::exists(result_file(job)); }
  void keep(const Job& job, const OrderedJson& result) const;
  void forget(const Job& job) const;

 private:
  [[nodiscard]] fs::path result_file(const Job& job) const;
  void write_feedback(const Gradebook& book) const;

  fs::path root_;
};

}  // namespace cltutor
