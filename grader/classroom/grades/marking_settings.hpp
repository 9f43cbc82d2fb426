#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"
#include "classroom/intake/person.hpp"

/// The settings of docs/marking.md.
namespace cltutor {

class TomlTable;
struct Settings;

/// A part of an assignment that a person marks.
struct RubricItem {
  std::string name{};
  double points = 0;
  std::string about{};
  bool is_individual = false;  ///< One member's mark does not hold for their group.
};

struct Rubric {
  std::vector<RubricItem> items{};
  fs::path sheet{};  ///< Empty for the one in the folder of grades.

  /// Null if no item has this name, in any letter case.
  [[nodiscard]] const RubricItem* find(const std::string& name) const;
};

struct SlipPolicy {
  double days = 0;  ///< For the term.
  double most = 0;  ///< For this assignment.
  std::vector<fs::path> earlier{};

  // On a hosted grader.
  fs::path balances{};            ///< Stands for the folders of `earlier`.
  std::vector<Person> sharers{};  ///< Those who get the one score.
};

/// Reads the rubric and the slip days. The rest of [late] must be in `settings` already.
void read_marking(const TomlTable& table, Settings& settings);

/// For a hosted grader, whose score is the automatic part alone.
void leave_out_rubric(Settings& settings);

/// The files and folders of these settings that students' code must not see.
std::vector<fs::path> marking_secrets(const Settings& settings);

}  // namespace cltutor
