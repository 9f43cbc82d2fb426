#include "classroom/exports/bundles.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "base/error.hpp"
#include "classroom/assigning/task_set.hpp"
#include "kit_config.hpp"

namespace cltutor {

Bundle pinned_kit(const Kit& kit, const Course& course, const Settings& settings) {
  Bundle bundle;
  const Edition edition = settings.assignment.empty()
                              ? edition_of(kit, course, assigned_exercises(settings, course))
                              : edition_of(kit, Course(kit.root, {}), {});
  // A grader has no use for hints, and students may be able to read its files.
  for (auto& [name, file] : students_edition(edition, 0)) {
    if (!name.starts_with("slides/") && !name.starts_with("site/") && !name.starts_with("lessons/"))
      bundle["kit/" + name] = std::move(file);
  }
  const fs::path toml = fs::path(config::toml_include_folder) / "toml++";
  if (!fs::exists(toml)) {
    throw Error(
        "the service's system lacks toml++, so its headers go along. Install them: sudo apt "
        "install libtomlplusplus-dev");
  }
  for (const fs::path& file : files_below(toml))
    bundle["include/toml++" / file.lexically_relative(toml)] = packed(file);
  bundle["install.sh"] = packed(kit.root / "hosted/install.sh");
  return bundle;
}

Bundle tasks_for_grader(const Settings& settings, const Course& course, bool is_public) {
  const std::vector<Exercise> assigned = assigned_exercises(settings, course);
  if (const auto question = std::ranges::find_if(assigned, &Exercise::is_question);
      is_public && question != assigned.end()) {
    throw Error(
        "students can read this service's grader, so it cannot have the key to `{}`. Leave that "
        "out with --exercises.",
        question->id);
  }
  const TaskSet whole = TaskSet::read(settings.assignment);
  TaskSet set{.cost_model = whole.cost_model};
  std::ranges::transform(assigned, std::back_inserter(set.ids), &Exercise::id);
  Bundle bundle;
  for (const Assignee& student : whole.students) {
    const auto login = student.person.keys.find("login");
    const std::string id = login == student.person.keys.end() ? student.person.id : login->second;
    const std::string folder = std::to_string(set.students.size() + 1);
    set.students.push_back(
        {is_public ? Person{.id = id, .group = student.person.group} : student.person, folder});
    // The set-up grades the skeletons of the first.
    if (set.students.size() == 1) set.students[0].person.keys["trial"] = "cltutor-set-up";
    const fs::path tasks = whole.tasks_of(student.folder);
    for (const fs::path& file : files_below(tasks)) {
      const fs::path name = file.lexically_relative(tasks);
      if (!is_public || *name.begin() == "exercises")
        bundle["private/tasks" / (folder / name)] = packed(file);
    }
  }
  bundle["private/assignment.json"] = {set.json()};
  return bundle;
}

std::string remark_on_hidden_cases(const Settings& settings, const Course& course) {
  const auto has_none = [](const Exercise& each) { return each.hidden_cases.empty(); };
  if (std::ranges::all_of(assigned_exercises(settings, course), has_none)) return "";
  return "Students can read this grader, so the hidden cases are left out. `grade` runs them.";
}

void write_for_service(const fs::path& file, std::string_view content) {
  write_file(file, content);
  struct stat folder {};
  if (geteuid() != 0 || stat(fs::absolute(file).parent_path().c_str(), &folder) != 0) return;
  if (lchown(file.c_str(), folder.st_uid, folder.st_gid) != 0)
    throw Error("cannot give {} to the owner of its folder", file.string());
}

void write_bundle(const Bundle& bundle, const fs::path& folder) {
  for (const auto& [name, file] : bundle) {
    write_file(folder / name, file.content);
    if (file.runs)
      fs::permissions(folder / name, static_cast<fs::perms>(0111), fs::perm_options::add);
  }
}

}  // namespace cltutor
