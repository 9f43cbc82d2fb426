#include "course/course.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cltutor {

bool Course::has_exercises(const fs::path& root) {
  return std::ranges::any_of(subfolders(root / "exercises"), [](const fs::path& lesson) {
    return std::ranges::any_of(subfolders(lesson), [](const fs::path& folder) {
      return fs::exists(folder / "exercise.toml");
    });
  });
}

Course::Course(const fs::path& root) : root_(fs::weakly_canonical(fs::absolute(root))) {
  for (const fs::path& lesson : subfolders(root_ / "exercises")) {
    for (const fs::path& folder : subfolders(lesson)) {
      if (fs::exists(folder / "exercise.toml")) exercises_.push_back(read_exercise(folder));
    }
  }
  if (exercises_.empty()) {
    throw Error(
        "there is no exercises/LESSON/ID/exercise.toml under {}; pass the course's folder "
        "with --course",
        root_.string());
  }
  std::ranges::sort(exercises_, {}, [](const Exercise& each) {
    return std::tie(each.lesson, each.order, each.id);
  });
  std::set<std::string> ids;
  for (const Exercise& exercise : exercises_) {
    if (ids.insert(lower_case(exercise.id)).second) continue;
    throw Error("{} and {} have the same id; rename one", find(exercise.id).folder.string(),
                exercise.folder.string());
  }
}

const Exercise& Course::find(const std::string& id) const {
  // A shell's completion leaves a path with a slash at its end.
  const std::string wanted = lower_case((fs::path(id) / "").parent_path().filename().string());
  std::vector<std::string> ids;
  for (const Exercise& exercise : exercises_) {
    if (lower_case(exercise.id) == wanted) return exercise;
    ids.push_back(exercise.id);
  }
  if (wanted.starts_with("quiz-") && !fs::exists(root_ / "questions"))
    throw Error(
        "`{}` is no exercise. Questions are graded with --assignment, and practised with `cltutor "
        "quiz`.",
        id);
  if (fs::exists(root_ / "solutions/templates" / wanted / "template.toml")) {
    throw Error(
        "`{0}` is a template, which has a variant for each student. `cltutor assign {0}` makes "
        "those. If you have been given one, run this from within its folder.",
        wanted);
  }
  throw Error("there is no exercise `{}`. Did you mean `{}`? `cltutor list` shows them all.", id,
              nearest(wanted, ids));
}

}  // namespace cltutor
