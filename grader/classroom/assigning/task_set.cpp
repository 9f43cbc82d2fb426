#include "classroom/assigning/task_set.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/grades/json.hpp"
#include "classroom/intake/names.hpp"
#include "verdict/cost_model.hpp"

namespace cltutor {
namespace {

constexpr int task_set_format = 1;
constexpr double question_points = 2;

}  // namespace

std::string Assignee::lot() const {
  return person.group.empty() ? "student " + person.id : "group " + folded(person.group);
}

bool TaskSet::exists_in(const fs::path& root) {
  return fs::exists(TaskSet{.root = root}.file());
}

TaskSet TaskSet::read(const fs::path& root, bool must_be_whole) {
  TaskSet set{.root = fs::weakly_canonical(fs::absolute(root))};
  if (set.root.filename() == "private" && !exists_in(set.root)) set.root = set.root.parent_path();
  if (!exists_in(set.root)) {
    throw Error(
        "{} has no private/assignment.json; name the folder that `cltutor assign --out` wrote",
        root.string());
  }
  const OrderedJson json = OrderedJson::parse(read_file(set.file()), nullptr, false);
  refuse_newer(json, task_set_format, set.file());
  bool is_whole = false;
  try {
    is_whole = json.at("whole");
    set.secret = json.at("secret");
    set.cost_model = json.at("cost_model");
    set.ids = json.at("tasks");
    if (json.contains("hints")) set.hints = json["hints"].get<std::size_t>();
    for (const OrderedJson& each : json.at("students"))
      set.students.push_back({person_from(each), each.at("folder"), each.at("draws")});
  } catch (const OrderedJson::exception&) {
    set.students.clear();
  }
  if (set.students.empty() || set.ids.empty()) {
    throw Error(
        "{} is damaged. Bring back a copy, or make the assignment again in a new folder, with the "
        "same roster and --secret-file private/secret.",
        set.file().string());
  }
  if (must_be_whole && !is_whole)
    throw Error("making {} has not ended; run the same `cltutor assign` again", root.string());
  return set;
}

std::string TaskSet::json(bool is_whole) const {
  OrderedJson all{
      {"format", task_set_format}, {"whole", is_whole}, {"secret", secret},
      {"cost_model", cost_model},  {"tasks", ids},      {"students", OrderedJson::array()}};
  for (const Assignee& each : students) {
    all["students"]
        .emplace_back(person_json(each.person))
        .update({{"folder", each.folder}, {"draws", each.draws}});
  }
  if (hints) all["hints"] = *hints;
  return json_text(all);
}

Course TaskSet::course_of(const std::string& folder) const {
  const fs::path own = tasks_of(folder);
  const std::vector<Exercise> code =
      Course::has_exercises(own) ? Course(own).exercises() : std::vector<Exercise>{};
  std::vector<Exercise> all;
  for (const std::string& id : ids) {
    if (const auto found = std::ranges::find(code, id, &Exercise::id); found != code.end()) {
      all.push_back(*found);
    } else if (const fs::path question = question_file(own, id); fs::exists(question)) {
      all.push_back({.id = id, .points = question_points, .question = question});
    } else {
      throw Error("{} lacks the task `{}`; run the same `cltutor assign` again", own.string(), id);
    }
    if (all.back().project && cost_model != cost_model_version) {
      throw Error(
          "`{}` was set with version {} of the cost model, and this cltutor has version {}, which "
          "would give other scores than the students saw. Grade with the cltutor that made {}.",
          id, cost_model, cost_model_version, root.string());
    }
  }
  return {own, std::move(all)};
}

std::vector<Person> TaskSet::people() const {
  std::vector<Person> all;
  all.reserve(students.size());
  for (const Assignee& each : students) {
    Person& person = all.emplace_back(each.person);
    if (each.folder != person.id) person.keys["folder"] = each.folder;
  }
  return all;
}

std::string TaskSet::fingerprint() const {
  return fmt::format("{:x}", keyed_hash({0, 2}, secret) >> 32);
}

fs::path question_file(const fs::path& tasks, const std::string& id) {
  return tasks / "questions" / (id + ".json");
}

quiz::Question read_question(const fs::path& file) {
  try {
    return quiz::question_from(OrderedJson::parse(read_file(file), nullptr, false));
  } catch (const Error& error) {
    throw Error("{} is damaged: {}", file.string(), error.what());
  }
}

}  // namespace cltutor
