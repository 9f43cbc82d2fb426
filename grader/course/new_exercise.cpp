#include "course/new_exercise.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "course/exercise.hpp"

namespace cltutor {
namespace {

constexpr std::size_t max_name_length = 64;

/// Names become folders, columns of a gradebook and words in commands.
void require_plain(const std::string& name, const char* what) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-';
  };
  if (!name.empty() && name.size() <= max_name_length && name.front() != '-' &&
      std::ranges::all_of(name, is_plain)) {
    return;
  }
  throw Error("`{}` cannot name {}. Use up to {} small letters, digits and dashes, as in `week-1`.",
              name, what, max_name_length);
}

void require_free(const fs::path& course, const std::string& id) {
  for (const char* const side : {"exercises", "solutions"}) {
    for (const fs::path& lesson : subfolders(course / side)) {
      for (const fs::path& folder : subfolders(lesson)) {
        if (lower_case(folder.filename().string()) != id) continue;
        throw Error("{} exists already; choose another id", folder.string());
      }
    }
  }
}

int next_order(const fs::path& lesson) {
  int last = 0;
  for (const fs::path& folder : subfolders(lesson)) {
    if (fs::exists(folder / "exercise.toml")) last = std::max(last, read_exercise(folder).order);
  }
  return last + 10;
}

}  // namespace

fs::path make_exercise(const fs::path& model, const fs::path& course, const std::string& lesson,
                       const std::string& id) {
  require_plain(id, "an exercise");
  require_plain(lesson, "a lesson");
  require_free(course, id);
  const std::string order = fmt::format("order = {}", next_order(course / "exercises" / lesson));
  for (const auto& [part, side] : {std::pair("solution", "solutions"), {"exercise", "exercises"}}) {
    for (const auto& entry : fs::recursive_directory_iterator(model / part)) {
      if (!entry.is_regular_file()) continue;
      write_file(course / side / lesson / id / entry.path().lexically_relative(model / part),
                 replace_all(replace_all(read_file(entry), "order = 10", order), "NEW_ID", id));
    }
  }
  return course / "exercises" / lesson / id;
}

fs::path make_template(const fs::path& model, const fs::path& course, const std::string& lesson,
                       const std::string& id) {
  require_plain(id, "a template");
  require_plain(lesson, "a lesson");
  require_free(course, id);
  fs::path folder = course / "solutions/templates" / id;
  for (const fs::path& file : files_below(model / "variants")) {
    write_file(folder / file.lexically_relative(model / "variants"),
               replace_all(replace_all(read_file(file), "NEW_LESSON", lesson), "NEW_ID", id));
  }
  return folder;
}

}  // namespace cltutor
