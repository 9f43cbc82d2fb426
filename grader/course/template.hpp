#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "course/exercise.hpp"

namespace cltutor {

/// Files by their relative paths.
using FileTexts = std::map<std::string, std::string>;

/// An exercise with choices in it, from `solutions/templates/ID/`. A draw makes it a plain one.
class Template {
 public:
  /// The option's own name stands under the empty key, beside the texts that it brings.
  using Option = std::map<std::string, std::string>;

  /// An error names the file and the line.
  explicit Template(const fs::path& folder);

  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] const std::string& lesson() const { return lesson_; }
  [[nodiscard]] const fs::path& folder() const { return folder_; }
  [[nodiscard]] double variants() const;

  /// The same key and name always give the same draw. Without the key, it cannot be foreseen.
  [[nodiscard]] Draw draw(const std::array<std::uint64_t, 2>& key, const std::string& name) const;
  [[nodiscard]] bool has(const Draw& draw) const;
  /// All that differ from `draw` in just one choice.
  [[nodiscard]] std::vector<Draw> neighbours(const Draw& draw) const;

  /// The sheet, the skeleton and exercise.toml. Nothing in them is private.
  [[nodiscard]] FileTexts task(const Draw& draw) const;
  /// The sources with their gaps filled.
  [[nodiscard]] FileTexts answer(const Draw& draw) const;
  /// Writes the exercise into a course, with its check and its hidden cases, and reads it back.
  [[nodiscard]] Exercise write_exercise(const Draw& draw, const fs::path& course) const;
  /// Adds the answer, with its mistakes and its other right forms.
  void write_solution(const Draw& draw, const Exercise& exercise) const;

 private:
  [[nodiscard]] std::string filled(const std::string& name, const Draw& draw) const;

  fs::path folder_;
  std::string id_;
  std::string lesson_;
  std::map<std::string, std::vector<Option>> choices_;
  FileTexts files_;
};

/// The folders of a course's templates.
std::vector<fs::path> template_folders(const fs::path& course);
/// The one of this id, in any letter case.
std::optional<Template> find_template(const fs::path& course, const std::string& id);
/// "border = wrap, radius = 2".
std::string describe(const Draw& draw);

}  // namespace cltutor
