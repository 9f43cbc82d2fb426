#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classroom/exports/sheets.hpp"
#include "classroom/exports/students_edition.hpp"
#include "classroom/grades/settings.hpp"
#include "classroom/grading/store.hpp"
#include "classroom/intake/hand_ins.hpp"

/// Another system that a class lives in. Each file of this folder is one, and needs no mention
/// anywhere else. It fills in what its platform has.
namespace cltutor {

/// A name as a platform writes it into its zip.
struct PlatformName {
  std::string id;
  std::string name{};
  std::string issuer = "any";     ///< Of the id.
  std::optional<bool> is_late{};  ///< Where the platform says whether it is.
  std::uint64_t upload = 0;       ///< Larger for a later one; 0 where that is not known.
  std::string file{};             ///< Empty for a folder.
};

/// What `export` is asked to make a hosted grader of.
struct GraderOrder {
  const Kit& kit;
  const Course& course;
  const Settings& settings;
  std::string kit_repository;  ///< What --kit says.
};

struct HostedGrader {
  Bundle files;
  std::string target;  ///< Where it goes by default. A name that ends in .zip is packed.
  std::string remark{};
};

/// One student's hand-in on a hosted service.
struct Hosting {
  fs::path from;
  fs::path out;
  Settings settings;
  HandIn hand_in{};
  std::vector<fs::path> hidden{};  ///< From the student's code.
};

struct Platform {
  std::string_view name{};  ///< In commands and stored files, and as the issuer of its ids.

  // Its zip.
  std::optional<PlatformName> (*parse_name)(const std::string& text) = nullptr;
  bool has_telling_names = false;  ///< One is enough to know it by, and folders have them too.
  std::string_view metadata_file{};
  /// From the name of each folder to its people and its time.
  std::map<std::string, HandIn> (*read_metadata)(const fs::path& file) = nullptr;
  bool marks_lateness = false;
  bool has_lasting_ids = false;           ///< As opposed to new ones for each assignment.
  bool files_group_under_member = false;  ///< With the group's name, and one member's id.

  // Its sheet of grades.
  Sheet::IsHeader is_header{};  ///< Where no title of a roster tells.
  std::optional<RosterLayout> (*layout_of)(const Sheet& sheet) = nullptr;
  /// Changes only the cells of `column`. That may be empty if there is just one to choose from.
  Exported (*fill_sheet)(const fs::path& file, const std::string& column,
                         std::span<const Gradebook> books) = nullptr;
  /// The same, with feedback in the column of comments. Its title too may be empty.
  Exported (*fill_sheet_and_comments)(const fs::path& file, const std::string& column,
                                      const std::string& comments,
                                      std::span<const Gradebook> books) = nullptr;
  /// The zip that it takes for an upload of feedback.
  Exported (*pack_feedback)(const Gradebook& book, const Store& store) = nullptr;

  // Its hosted grader.
  HostedGrader (*make_grader)(const GraderOrder& order) = nullptr;
  /// Takes in what the service says of the student and the times. Without it, nobody is late.
  void (*read_circumstances)(Hosting& hosting) = nullptr;
  /// Writes the service's files, and returns how the run is to end.
  Verdict (*publish)(const Hosting& hosting, const Gradebook& book, const Store& store) = nullptr;
  bool publishes_progress = false;  ///< It may run out of time, and then shows what is there.
  bool hides_log = false;           ///< From the student.
};

/// The build makes this list from the names of the files.
const std::vector<Platform>& all_platforms();

/// One with nothing filled in, if there is none of that name.
inline const Platform& platform_named(std::string_view name) {
  static const Platform none;
  const auto found = std::ranges::find(all_platforms(), name, &Platform::name);
  return found == all_platforms().end() ? none : *found;
}

}  // namespace cltutor
