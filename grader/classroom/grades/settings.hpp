#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "classroom/grades/marking_settings.hpp"
#include "classroom/grades/scoring.hpp"
#include "classroom/intake/zone.hpp"
#include "course/course.hpp"

namespace cltutor {

struct LatePolicy {
  std::optional<Moment> due{};  ///< With its distance from UTC.
  std::optional<Zone> zone{};
  double grace_minutes = 0;
  double percent_per_day = 0;  ///< For each day that has begun.
  double max_percent = 100;
  std::optional<double> zero_after_days{};
  double marked_days = 1;  ///< For a hand-in that is marked late, at a time that is not known.
  SlipPolicy slip{};

  [[nodiscard]] double penalty_percent(double days_late) const;
};

/// An exception for one student.
struct Ruling {
  enum class Kind { extension, excusal, override };

  Kind kind = Kind::extension;
  std::string student{};
  std::string reason{};
  std::string exercise{};  ///< Empty for all of them.
  double days = 0;
  std::optional<Moment> until{};
  double points = 0;
};

/// The settings that a command line can give too: "exercises", "seed", "timing", "device",
/// "roster", "assignment", "release-hidden".
using Choices = std::map<std::string, std::string>;

/// All that an instructor decides about one assignment. docs/teaching.md describes the file.
struct Settings {
  /// What a hand-in earns that the platform has as a draft.
  enum class Drafts { open, count, zero };

  fs::path file{};
  Choices stated{};  ///< Those that the file has.
  std::string title{};
  std::vector<std::string> exercises{};
  std::map<std::string, double> points{};  ///< Where they are not the exercise's own.
  std::optional<std::uint64_t> seed{};
  bool timing = true;
  std::string device{};
  fs::path roster{};
  std::optional<double> weight{};  ///< What full marks add to a total over several assignments.
  LatePolicy late{};
  Drafts drafts = Drafts::open;
  std::vector<Ruling> rulings{};
  Rubric rubric{};
  fs::path assignment{};  ///< What `assign` wrote.
  bool releases_hidden = false;
  Scoring scoring{};
  std::vector<std::string> slurm_options{};
  std::size_t slurm_per_task = 8;
};

/// An error names the file, the line and the key.
Settings read_settings(const fs::path& file, const Course& course);

void apply_choices(Settings& settings, const Choices& choices);

/// The text of a file of settings, without its seed.
std::string without_seed(const std::string& toml);

/// The assignment's exercises, with the settings' cases and credits, and without `timing` if that
/// does not count.
std::vector<Exercise> assigned_exercises(const Settings& settings, const Course& course);

/// As TOML, all that verdicts and points depend on but the seed. Without `with_hidden`, students
/// may see it.
std::string settings_for_checks(const Settings& settings, const Course& course, bool with_hidden);

}  // namespace cltutor
