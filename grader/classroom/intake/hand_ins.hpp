#pragma once

#include <optional>
#include <string>
#include <vector>

#include "classroom/intake/archive.hpp"
#include "classroom/intake/moment.hpp"
#include "classroom/intake/person.hpp"

namespace cltutor {

/// What one student or one group sent.
struct HandIn {
  std::vector<Person> people;
  std::optional<bool> is_marked_late{};  ///< Where the platform says whether it is.
  std::optional<Moment> submitted{};
  std::optional<Moment> extended_until{};  ///< By the platform.
  std::vector<Entry> entries{};            ///< Archives among them are still packed.
  std::vector<std::string> uploads{};      ///< Its names in the platform's zip.
  std::string tasks{};                     ///< With an assignment: the student's folder in it.
  std::string doubt_about_tasks{};         ///< Why that is not known.
};

struct Intake {
  std::string platform = "folders";  ///< Or a platform's name.
  std::vector<HandIn> hand_ins{};
  std::vector<std::string> problems{};  ///< With what belongs to no student.
};

/// Reads a folder or an archive with a whole class in it. The entries live as long as `unpacker`.
Intake read_class(const fs::path& input, Unpacker& unpacker, const fs::path& left_out = {});

/// A folder's files as one student's entries. A folder that cannot be read is one with a problem.
std::vector<Entry> read_student_folder(const fs::path& folder, const fs::path& left_out = {});

/// The entries with each archive replaced by its content, or by the reason why it cannot be.
std::vector<Entry> open_archives(std::vector<Entry> entries, Unpacker& unpacker);

}  // namespace cltutor
