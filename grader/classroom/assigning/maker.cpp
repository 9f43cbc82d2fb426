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
#include "execute/seeds.hpp"
#include "verdict/cost_model.hpp"
#include "verdict/technique.hpp"

namespace cltutor {
namespace {

constexpr std::size_t max_assignees = 20'000;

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

/// Whoever has left the roster stays, since they may still hand in.
void enrol_people(TaskSet& set, std::span<const Person> people) {
  if (people.size() > max_assignees)
    throw Error("the roster is past the limit of {} students", max_assignees);
  const auto matches = match_ids(people, set.people());
  std::set<std::string> folders;
  for (const Assignee& each : set.students) folders.insert(lower_case(each.folder));
  for (std::size_t i = 0; i < people.size(); ++i) {
    if (!matches[i]) {
      // They will be unpacked on disks that do not tell Ana from ana.
      std::string folder = safe_file_name(people[i].id);
      while (!folders.insert(lower_case(folder)).second) folder += '+';
      set.students.push_back({people[i], folder});
      continue;
    }
    Person& known = set.students[*matches[i]].person;
    if (folded(known.group) != folded(people[i].group)) {
      throw Error(
          "{} has tasks already, and cannot change their group. Keep --by-group and the groups as "
          "they were, or name a new folder.",
          known.shown());
    }
    for (const auto& [issuer, id] : people[i].keys) known.keys[issuer] = id;
    if (!people[i].name.empty()) known.name = people[i].name;
  }
}

std::string instructions(const Contents& contents, const std::string& title) {
  std::string text = fmt::format(
      "# {}\n\nThis folder has your own tasks: {}. Another student's may ask for something else.\n"
      "You need cltutor, from the course's kit. Run it from within this folder, by its path if it "
      "is not installed.\n",
      title, join(contents.ids, ", "));
  if (contents.questions.size() < contents.ids.size()) {
    text +=
        "\n`cltutor` copies the tasks into `workspace/`, where you edit them, and checks the first "
        "one. `cltutor check ID` checks\n"
        "any of them. Your grade comes from other inputs than these, and may come from other "
        "sizes.\n";
  }
  if (!contents.questions.empty())
    text +=
        "\nEach folder under `questions/` has a question in `README.md`. Write your answer into "
        "`answer.txt` beside it.\n";
  return text + "\n`cltutor submit` packs your work into `submission.zip`. Hand that in.\n";
}

void finish_students(const TaskSet& set, const Contents& contents, const std::string& title,
                     std::optional<std::size_t> hints) {
  for (const Assignee& student : set.students) {
    const fs::path folder = set.root / "students" / student.folder;
    write_draft(folder / "README.md", instructions(contents, title));
    write_draft(
        folder / assignment_mark,
        json_text(
            {{"format", 1}, {"title", title}, {"student", student.person.id}, {"tasks", set.ids}}));
    for (const fs::path& file : hints ? files_below(folder) : std::vector<fs::path>{}) {
      if (file.filename() == "exercise.toml") write_draft(file, with_first_hints(file, *hints));
    }
  }
}

/// Moves the draft's files over those in `root`. Returns the students' folders that were there, and
/// changed.
std::vector<std::string> move_over(const fs::path& draft, const TaskSet& earlier) {
  std::set<std::string> known;
  for (const Assignee& each : earlier.students) known.insert(each.folder);
  std::set<std::string> changed;
  for (const fs::path& file : files_below(draft)) {
    const fs::path name = file.lexically_relative(draft);
    const fs::path target = earlier.root / name;
    if (fs::exists(target) && read_file(target) == read_file(file)) continue;
    const std::string owner = *std::next(name.begin());
    if (*name.begin() == "students" && known.contains(owner)) changed.insert(owner);
    fs::create_directories(target.parent_path());
    fs::rename(file, target);
  }
  return {changed.begin(), changed.end()};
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
  enrol_people(set, commission.people);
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
  finish_students(set, contents, title, commission.hints);
  write_draft(set.root / "private/secret", set.secret + '\n');

  Made made{set, set.students.size() - earlier.students.size(), {}, !contents.questions.empty()};
  made.set.root = earlier.root;
  write_file(made.set.file(), set.json(false));
  made.changed = move_over(set.root, earlier);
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
