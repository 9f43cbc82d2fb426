#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classroom/intake/moment.hpp"
#include "classroom/intake/person.hpp"

namespace cltutor {

/// One student's grade for one exercise, or one item of the rubric.
struct Grade {
  /// From `waiting` on, there is no final verdict.
  enum class State { pass, fail, missing, marked, waiting, unmarked, incomplete, unclear, error };

  std::string exercise{};
  State state = State::missing;
  std::string cause{};  ///< Of any state but `pass` and `fail`.
  std::vector<std::string> remarks{};
  std::vector<std::string> errors{};  ///< The codes of its findings, causes first.
  bool is_timing_inconclusive = false;
  double earned = 0;      ///< By the verdict alone.
  std::string doubt{};    ///< Why its points are not known, although its verdict is.
  std::string comment{};  ///< A marker's.

  // After the instructor's rules.
  double points = 0;
  bool is_excused = false;
  bool is_overridden = false;
  std::string reason{};

  [[nodiscard]] bool has_report() const {
    return state <= State::fail || state == State::incomplete;
  }
  [[nodiscard]] bool is_final() const {
    return (state < State::waiting && doubt.empty()) || is_excused || is_overridden;
  }
};
inline constexpr auto grade_state_names = std::to_array<std::string_view>(
    {"pass", "fail", "missing", "marked", "waiting", "unmarked", "incomplete", "unclear", "error"});

/// What is known of a hand-in, apart from its sources.
struct Delivery {
  std::string digest{};
  std::vector<std::string> uploads{};    ///< Its names in the platform's zip.
  std::vector<std::string> documents{};  ///< Below the folder of grades.
  std::vector<std::string> not_kept{};   ///< Other documents, each with the reason.
};

/// Whether two digests are of one hand-in. One that an earlier version stored lacks the part for
/// the documents, or is empty.
inline bool is_same_hand_in(std::string_view stored, std::string_view now) {
  return now.starts_with(stored);
}

/// A number of slip days. The two differ while something that it depends on is open.
struct SlipDays {
  double least = 0;
  double most = 0;
};

/// What one run did to one student's grades.
struct HistoryEntry {
  std::string time{};
  std::string change{};  ///< Such as "reduction 0 -> 10, total 10 -> 20".
  std::vector<std::string> reasons{};
  std::string note{};  ///< The instructor's own words.
};

struct Student {
  Person person{};
  std::string hand_in{};  ///< Its folder's name among the results. A group's members share one.
  std::optional<bool> is_marked_late{};  ///< Where the platform says whether it is.
  std::optional<Moment> submitted{};
  std::optional<Moment> extended_until{};  ///< By the platform.
  bool is_draft = false;
  double days_late = 0;
  double penalty_percent = 0;
  std::vector<std::string> remarks{};
  std::vector<Grade> grades{};  ///< One for each column.
  Delivery delivery{};
  SlipDays slip_days_before{};  ///< Spent on earlier assignments.
  std::string slip_doubt{};     ///< Why that is not one number.
  SlipDays slip_days{};         ///< Spent on this one.
  std::vector<HistoryEntry> history{};

  [[nodiscard]] bool is_final() const;
  [[nodiscard]] bool is_excused() const;
  /// Whether the instructor has set any of the grades.
  [[nodiscard]] bool has_ruling() const;
  /// Whether there is a hand-in, a ruling or a mark, and not just a row of a roster.
  [[nodiscard]] bool has_record() const;
  /// "ok", or words such as "late missing".
  [[nodiscard]] std::string status() const;
};

struct Column {
  std::string exercise;
  double points = 0;
  std::string digest{};    ///< Of the exercise, so that the history can tell that it has changed.
  bool is_rubric = false;  ///< A person marks it.
  std::string about{};
};

/// Something that grades were made from, and that may change after `grade` has read it.
struct Dependency {
  std::string path{};  ///< From the folder of grades.
  std::string digest{};
};

/// All grades of one assignment. Every output for a class renders this value.
struct Gradebook {
  std::string title{};
  std::string platform{};
  std::string settings{};  ///< The file, so that a regrade finds it.
  std::string kit{};
  std::uint64_t seed = 1;
  bool timing = true;
  bool counts_drafts = false;
  bool releases_hidden = false;  ///< Feedback shows hidden cases, and the keys of questions.
  std::vector<std::string> devices{};
  std::vector<std::string> sandboxes{};
  double weight = 0;
  std::vector<Column> columns{};
  std::vector<Student> students{};
  std::vector<std::string> problems{};
  std::vector<std::string> changes{};  ///< Since the run before.
  Dependency marks{};
  std::vector<Dependency> earlier{};  ///< The folders whose slip days count here.
  double slip_days = 0;               ///< For the term.
  double max_slip_days = 0;           ///< For this assignment.

  [[nodiscard]] double max_points() const;
  /// What is excused is made up for in proportion. Nothing if it is not final, or all is excused.
  [[nodiscard]] std::optional<double> total(const Student& student) const;
  [[nodiscard]] std::vector<Person> people() const;
  /// One line for each thing that the instructor should look at.
  [[nodiscard]] std::vector<std::string> attention() const;
};

/// Such as "reduction 0 -> 10", for each column that both have.
std::vector<std::string> changed_exercises(const Student& before, const Student& after);

/// One line for each student whose grades differ between the two.
std::vector<std::string> changes_between(const Gradebook& before, const Gradebook& after);

/// Such as "7.5", "excused" or "open".
std::string shown_points(const Grade& grade);
std::string shown_total(const Gradebook& book, const Student& student);

/// To two decimals, as gradebooks keep them.
double rounded(double points);

/// As `csv_text`, but quoted only where it must be, since simple scripts read grades too.
std::string csv_cell(const std::string& text);

std::string to_csv(const Gradebook& book);

}  // namespace cltutor
