#include "classroom/assigning/maker.hpp"

#include <nlohmann/json.hpp>

#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/assigning/plain_tasks.hpp"
#include "classroom/assigning/questions.hpp"
#include "classroom/assigning/variants.hpp"
#include "classroom/exports/students_edition.hpp"
#include "classroom/intake/names.hpp"
#include "course/workspace.hpp"
#include "execute/seeds.hpp"
#include "verdict/cost_model.hpp"
#include "verdict/technique.hpp"

namespace cltutor {
namespace {

/// The tasks of an assignment, by where they come from.
struct Contents {
  std::vector<std::string> ids;
  std::vector<Template> templates;
  std::vector<Course> plain;  ///< Each with just its one exercise.
  std::vector<std::string> questions;

  /// Returns whether the course has it.
  bool add_from(const fs::path& root, const std::string& id) {
    if (std::optional<Template> model = find_template(root, id)) {
      ids.push_back(templates.emplace_back(std::move(*model)).id());
      return true;
    }
    if (!Course::has_exercises(root)) return false;
    const Course course(root);
    for (const Exercise& each : course.exercises()) {
      if (lower_case(each.id) != id) continue;
      require_known_budgets(each);
      plain.emplace_back(course.root(), std::vector{each});
      ids.push_back(each.id);
      return true;
    }
    return false;
  }
};

Contents contents_of(const Commission& commission) {
  Contents contents;
  std::set<std::string> seen{""};
  for (const std::string& typed : commission.ids) {
    const std::string id = lower_case(trim(typed));
    const auto adds_it = [&](const fs::path& root) { return contents.add_from(root, id); };
    if (!seen.insert(id).second || std::ranges::any_of(commission.courses, adds_it)) continue;
    if (std::ranges::count(quiz::kinds(), id, &quiz::Kind::id) == 0) {
      std::vector<std::string> known;
      for (const auto& [each, about] : list_assignable(commission.courses)) known.push_back(each);
      throw Error(
          "there is no template, question or exercise `{}`. Did you mean `{}`? `cltutor assign "
          "--list` shows them all.",
          typed, nearest(id, known));
    }
    contents.ids.push_back(contents.questions.emplace_back(id));
  }
  if (contents.ids.empty()) throw Error("name the tasks, as in `cltutor assign stencil,reduction`");
  return contents;
}

/// The assignment that is in `out` already, or an empty one.
TaskSet earlier_set(const Commission& commission, const Contents& contents) {
  const fs::path root = fs::weakly_canonical(fs::absolute(commission.out));
  if (!TaskSet::exists_in(root)) {
    for (const char* const own : {"students", "private"}) {
      if (!fs::exists(root / own) || fs::is_empty(root / own)) continue;
      throw Error("{} is in the way, and `assign` did not write it. Choose another --out.",
                  (root / own).string());
    }
    const std::string drawn = fmt::format("{:x}{:x}", draw_private_seed(), draw_private_seed());
    return {root, commission.secret.empty() ? drawn : commission.secret, cost_model_version};
  }
  TaskSet set = TaskSet::read(root, false);
  if (!commission.secret.empty() && commission.secret != set.secret)
    throw Error("{} was made with another secret. Leave the secret out, or name a new folder.",
                root.string());
  for (const std::string& id : set.ids) {
    if (std::ranges::count(contents.ids, id) != 0) continue;
    throw Error(
        "{} has the task `{}` too, which students may be working on. Name it again, or name a new "
        "folder.",
        root.string(), id);
  }
  return set;
}

std::string instructions(const Contents& contents, const std::string& title) {
  std::string text = fmt::format(
      "# {}\n\nThis folder has your own tasks: {}. Another student's may ask for something else.\n"
      "You need cltutor, from the course's kit. Run it from within this folder, by its path if it "
      "is not installed.\n",
      title, join(contents.ids, ", "));
  if (contents.questions.size() < contents.ids.size()) {
    text +=
        "\n`cltutor` copies the tasks into `workspace/`, and checks the first one. Edit them "
        "there, and leave `exercises/` as it is.\n`cltutor check ID` checks any of them. Your "
        "grade comes from other inputs than these, and may come from other sizes.\nFor a task with "
        "samples, code that is right and safe but lacks the technique earns half.\n";
  }
  if (!contents.questions.empty())
    text +=
        "\nEach folder under `questions/` has a question in `README.md`. Write your answer into "
        "`answer.txt` beside it.\n";
  return text + "\n`cltutor submit` packs your work into `submission.zip`. Hand that in.\n";
}

void finish_students(const TaskSet& set, const Contents& contents, const std::string& title) {
  for (const Assignee& student : set.students) {
    const fs::path folder = set.root / "students" / student.folder;
    write_draft(folder / "README.md", instructions(contents, title));
    OrderedJson mark{
        {"format", 1}, {"title", title}, {"student", student.person.id}, {"tasks", set.ids}};
    for (const fs::path& file : files_below(folder)) {
      if (set.hints && file.filename() == "exercise.toml")
        write_draft(file, with_first_hints(file, *set.hints));
      if (kind_of_file(file.filename()) < FileKind::archive)
        mark["sources"][file.lexically_relative(folder)] = source_digest(read_file(file));
    }
    write_draft(folder / assignment_mark, json_text(mark));
  }
}

/// Makes the tasks of `earlier` those of the draft. What that replaces or leaves over is set aside.
void move_over(const fs::path& draft, const TaskSet& earlier, Made& made) {
  const fs::path aside = unused_path(earlier.root / "private/replaced");
  std::set<std::string> known;
  for (const Assignee& each : earlier.students) known.insert(each.folder);
  std::set<std::string> changed;
  const auto make_way = [&](const fs::path& name) {
    const std::string owner = *std::next(name.begin());
    if (*name.begin() == "students" && known.contains(owner)) changed.insert(owner);
    if (!fs::exists(earlier.root / name)) return;
    made.set_aside = aside;
    fs::create_directories((aside / name).parent_path());
    fs::rename(earlier.root / name, aside / name);
  };
  for (const Assignee& student : earlier.students) {
    for (const fs::path& own :
         {earlier.root / "students" / student.folder / "exercises",
          earlier.tasks_of(student.folder), earlier.root / "private/answers" / student.folder}) {
      for (const fs::path& file : fs::exists(own) ? files_below(own) : std::vector<fs::path>{}) {
        if (const fs::path name = file.lexically_relative(earlier.root); !fs::exists(draft / name))
          make_way(name);
      }
    }
  }
  for (const fs::path& file : files_below(draft)) {
    const fs::path name = file.lexically_relative(draft);
    const fs::path target = earlier.root / name;
    if (fs::exists(target) && read_file(target) == read_file(file)) continue;
    make_way(name);
    fs::create_directories(target.parent_path());
    fs::rename(file, target);
  }
  made.changed.assign(changed.begin(), changed.end());
}

}  // namespace

Made make_assignment(const Builder& builder, const Commission& commission) {
  const Contents contents = contents_of(commission);
  static_cast<void>(earlier_set(commission, contents));  // A refusal leaves no folder behind.
  const fs::path closed = commission.out / "private";
  fs::create_directories(closed);
  fs::permissions(closed, fs::perms::owner_all);
  const std::optional<Descriptor> lock = try_lock_file(commission.out / ".cltutor-assign");
  if (!lock)
    throw Error("another cltutor is writing {}; wait for it to end", commission.out.string());
  const TaskSet earlier = earlier_set(commission, contents);
  const std::string title = valid_utf8(earlier.root.filename().string());

  remove_abandoned_scratch(earlier.root);
  const ScratchFolder draft(earlier.root);
  TaskSet set = earlier;
  set.root = draft.path() / "draft";
  set.ids = contents.ids;
  if (commission.hints) set.hints = commission.hints;
  set.enrol(commission.people);
  for (const Template& model : contents.templates) {
    commission.on_step(model.id());
    make_variants(builder, model, set);
  }
  for (const Course& course : contents.plain)
    copy_exercise(builder.kit(), course, course.exercises().front(), set);
  if (!contents.questions.empty()) {
    commission.on_step("questions");
    set_questions(builder.kit(), contents.questions, title, set, earlier);
  }
  finish_students(set, contents, title);
  write_draft(set.root / "private/secret", set.secret + '\n');

  Made made{set, set.students.size() - earlier.students.size(), {}, !contents.questions.empty()};
  made.set.root = earlier.root;
  write_file(made.set.file(), set.json(false));
  move_over(set.root, earlier, made);
  write_file(made.set.file(), set.json());
  return made;
}

std::vector<std::pair<std::string, std::string>> list_assignable(
    std::span<const fs::path> courses) {
  std::vector<std::pair<std::string, std::string>> all;
  for (const fs::path& root : courses) {
    for (const fs::path& folder : template_folders(root)) {
      const Template model(folder);
      all.emplace_back(model.id(), fmt::format("template  {}, {:.0f} variants", model.lesson(),
                                               model.variants()));
    }
  }
  for (const quiz::Kind& kind : quiz::kinds()) all.emplace_back(kind.id, "question  " + kind.title);
  for (const fs::path& root : courses) {
    if (!Course::has_exercises(root)) continue;
    const Course course(root);
    for (const Exercise& each : course.exercises())
      all.emplace_back(each.id, (each.project ? "project   " : "exercise  ") + each.title);
  }
  return all;
}

}  // namespace cltutor
