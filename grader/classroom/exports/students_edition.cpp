#include "classroom/exports/students_edition.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "course/toml_table.hpp"
#include "kit_config.hpp"

namespace cltutor {
std::string with_first_hints(const fs::path& file, std::size_t count) {
  const TomlTable table = TomlTable::read(file);
  std::vector<std::string> hints = table.texts("hints");
  if (hints.size() <= count) return read_file(file);
  hints.resize(count);
  const auto [first, last] = table.lines_of_value("hints");
  std::string text;
  std::size_t number = 0;
  for (const std::string& line : lines_of(read_file(file))) {
    // A JSON array of strings is one in TOML too.
    if (++number == first) text += "hints = " + nlohmann::json(hints).dump(2) + '\n';
    if (number < first || number > last) text += line + '\n';
  }
  return text;
}

Packed packed(const fs::path& file) {
  return {read_file(file),
          (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none};
}

Edition edition_of(const Kit& kit, const Course& course, std::span<const Exercise> exercises) {
  return list_edition(kit.root, split(config::edition_parts, ';'), course, exercises);
}

Bundle students_edition(const Edition& edition, std::optional<std::size_t> hints) {
  Bundle bundle;
  for (const auto& [name, file] : edition.files) {
    const bool has_hints = name.starts_with("exercises/") && name.ends_with("/exercise.toml");
    bundle[name] = hints && has_hints ? Packed{with_first_hints(file, *hints)} : packed(file);
  }
  // A student's repository keeps the student's work.
  bundle[".gitignore"] = {
      "/build/\n/workspace/.cltutor/\n/workspace/backups/\n/workspace/pictures/\n/workspace/"
      "compile_commands.json\n"};
  return bundle;
}

}  // namespace cltutor
