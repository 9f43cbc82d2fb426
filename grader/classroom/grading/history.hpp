#pragma once

#include <string>
#include <vector>

#include "classroom/grading/store.hpp"

namespace cltutor {

/// The file history.json of a store: each student's entries, with the grades that the last of them
/// led to. Both are replaced in one step, and a new entry is whatever differs from those grades. So
/// a run that is killed, at any point, neither loses an entry nor makes the next run repeat one.
class History {
 public:
  /// A folder that has grades but no history begins with those grades.
  explicit History(const Store& store);

  /// All who have ever had a grade here.
  [[nodiscard]] std::vector<Student> students() const;

  /// Stores what has changed, and gives each student of `book` their entries. Returns how many are
  /// new.
  std::size_t record(Gradebook& book, const std::string& note);

 private:
  void read();
  [[nodiscard]] std::vector<Person> people() const;

  fs::path file_;
  Gradebook last_;
  std::vector<Student> former_;  ///< Who are no longer listed.
};

}  // namespace cltutor
