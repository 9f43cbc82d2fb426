// Gradescope: its export of all submissions, and its hosted grader.
#include <yaml-cpp/yaml.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/exports/bundles.hpp"
#include "classroom/exports/reports.hpp"
#include "classroom/grading/term.hpp"
#include "classroom/platforms/platform.hpp"

namespace cltutor::platforms {
namespace {

constexpr const char* balances_name = "slip-days.json";

/// The keys are Ruby's symbols, which start with a colon.
YAML::Node field(const YAML::Node& map, const std::string& key) {
  if (!map.IsMap()) return {};
  return map[':' + key] ? map[':' + key] : map[key] ? map[key] : YAML::Node();
}

std::string text_field(const YAML::Node& map, const std::string& key) {
  const YAML::Node node = field(map, key);
  return node.IsScalar() ? trim(node.Scalar()) : "";
}

Person submitter(const YAML::Node& node) {
  Person person{.name = text_field(node, "name")};
  for (const auto& [issuer, key] : {std::pair("mail", "email"), {"school", "sid"}}) {
    const std::string id = text_field(node, key);
    if (!id.empty()) person.id = person.keys[issuer] = id;
  }
  if (person.id.empty()) person.id = person.name;
  return person;
}

std::map<std::string, HandIn> read_gradescope_metadata(const fs::path& file) {
  // Exports have been seen with a bare end-of-document line between two entries.
  const std::string text = replace_all(replace_all(read_file(file), "\r\n", "\n"), "\n...\n", "\n");
  std::map<std::string, HandIn> hand_ins;
  try {
    for (const YAML::Node& document : YAML::LoadAll(text)) {
      for (const auto& entry : document) {
        HandIn& hand_in = hand_ins[entry.first.as<std::string>()];
        for (const YAML::Node& node : field(entry.second, "submitters")) {
          if (Person person = submitter(node); !person.id.empty()) hand_in.people.push_back(person);
        }
        if (hand_in.people.empty()) hand_in.people = {{.id = entry.first.as<std::string>()}};
        const std::string created = text_field(entry.second, "created_at");
        if (created.empty()) continue;
        hand_in.submitted = parse_moment(created);
        hand_in.submitted->offset = hand_in.submitted->offset.value_or(0);  // So YAML defines it.
      }
    }
  } catch (const std::runtime_error& error) {
    throw Error("submission_metadata.yml is damaged; export it again. {}", error.what());
  }
  return hand_ins;
}

HostedGrader gradescope_grader(const GraderOrder& order) {
  const auto& [kit, course, settings, repository] = order;
  const std::vector<Exercise> assigned = assigned_exercises(settings, course);
  std::vector<std::string> ids;
  std::ranges::transform(assigned, std::back_inserter(ids), &Exercise::id);
  std::string overrides =
      fmt::format("--exercises {} --device cpu {}{}", shell_quote(join(ids, ",")),
                  settings.timing ? "--timing" : "--no-timing",
                  settings.releases_hidden ? " --release-hidden" : "");
  Bundle bundle = pinned_kit(kit, course, settings);
  bundle["grading.toml"] = {settings.file.empty() ? "" : without_seed(read_file(settings.file))};
  if (settings.late.slip.days > 0) bundle[balances_name] = {balances_text(settings.late.slip)};
  if (settings.assignment.empty()) {
    for (const Exercise& each : assigned) {
      const fs::path hidden = each.solution_folder / hidden_file;
      if (fs::exists(hidden))
        bundle["kit" / hidden.lexically_relative(course.root())] = packed(hidden);
    }
  } else {
    for (auto& [name, file] : tasks_for_grader(settings, course, false))
      bundle["assignment/" + name] = std::move(file);
    overrides += " --assignment /autograder/source/assignment";
  }
  for (const char* const script : {"setup.sh", "run_autograder"}) {
    bundle[script] = packed(kit.root / "hosted/gradescope" / script);
    bundle.at(script).content =
        replace_all(bundle.at(script).content, "options=()", "options=(" + overrides + ")");
  }
  return {bundle, "autograder.zip",
          fmt::format("It holds cltutor {}. Upload it under Configure Autograder, on Ubuntu 22.04.",
                      version())};
}

/// Takes the people and the times from the file that Gradescope lays beside the submission.
void read_submission_metadata(Hosting& hosting) {
  HandIn& hand_in = hosting.hand_in;
  Settings& settings = hosting.settings;
  if (const fs::path balances = settings.file.parent_path() / balances_name; fs::exists(balances))
    settings.late.slip.balances = balances;
  const fs::path file =
      hosting.hidden.emplace_back(hosting.from.parent_path() / "submission_metadata.json");
  if (!fs::exists(file)) return;
  const OrderedJson json = OrderedJson::parse(read_file(file));
  const auto text_at = [&](const std::string& path) {
    const OrderedJson::json_pointer at(path);
    return json.contains(at) && json[at].is_string() ? json[at].get<std::string>() : "";
  };
  const auto moment_at = [&](const std::string& path) {
    const std::string text = text_at(path);
    return text.empty() ? std::nullopt : std::optional(parse_moment(text));
  };
  hand_in.submitted = moment_at("/created_at");
  const std::optional<Moment> class_due = moment_at("/assignment/due_date");

  // A group gets one score, so a ruling on any member holds for it, and so does the latest date.
  std::optional<Moment> own_due;
  Person& person = hand_in.people.front();
  for (std::size_t i = 0; json.contains("users") && i < json["users"].size(); ++i) {
    Person& member = settings.late.slip.sharers.emplace_back();
    for (const std::string key : {"email", "sid", "name"}) {
      const std::string value = text_at(fmt::format("/users/{}/{}", i, key));
      if (value.empty()) continue;
      person.keys[fmt::format("{}-{}", key, i)] = value;
      (key == "name" ? member.name : member.keys[key == "sid" ? "school" : "mail"]) = value;
    }
    std::optional<Moment> due = moment_at(fmt::format("/users/{}/assignment/due_date", i));
    if (!due) due = class_due;
    if (due && (!own_due || due->utc() > own_due->utc())) own_due = due;
  }
  // A student's own date is later with an extension. That of a section may be earlier.
  const bool is_extended = own_due && class_due && own_due->utc() > class_due->utc();
  if (is_extended) hand_in.extended_until = own_due;
  if (!settings.late.due) settings.late.due = own_due && !is_extended ? own_due : class_due;
}

std::string to_gradescope_results(const Gradebook& book, const Store& store) {
  const Student& student = book.students.front();
  OrderedJson tests = OrderedJson::array();
  double sum = 0;
  for (std::size_t i = 0; i < book.columns.size(); ++i) {
    const Grade& grade = student.grades[i];
    sum += grade.points;
    tests.push_back({{"name", grade.exercise + (grade.is_final() ? "" : " (no final grade)")},
                     {"number", std::to_string(i + 1)},
                     {"score", grade.points},
                     {"max_score", grade.is_excused ? 0 : book.columns[i].points},
                     {"status", counts_as_passed(grade, book.columns[i]) ? "passed" : "failed"},
                     {"output", account_of(book, grade, student, store)},
                     {"output_format", "text"},
                     {"extra_data", {{"state", name_in(grade_state_names, grade.state)}}}});
  }
  std::vector<std::string> lines = student.remarks;
  if (!student.is_final()) {
    lines.insert(lines.begin(),
                 "THIS SCORE IS NOT FINAL: some exercise has no verdict. Read why below, and "
                 "submit again or tell your instructor.");
  }
  // The default format of `output` would be rendered as HTML.
  return json_text({{"score", book.total(student).value_or(rounded(sum))},
                    {"output", join(lines, "\n")},
                    {"output_format", "text"},
                    {"extra_data",
                     {{"final", student.is_final()},
                      {"kit", book.kit},
                      {"devices", book.devices},
                      {"sandboxes", book.sandboxes}}},
                    {"tests", tests}});
}

Verdict publish_results(const Hosting& hosting, const Gradebook& book, const Store& store) {
  write_file(hosting.out, to_gradescope_results(book, store));
  return Verdict::pass;
}

}  // namespace

Platform gradescope() {
  return {.name = "gradescope",
          .metadata_file = "submission_metadata.yml",
          .read_metadata = read_gradescope_metadata,
          .make_grader = gradescope_grader,
          .read_circumstances = read_submission_metadata,
          .publish = publish_results,
          .publishes_progress = true,
          .hides_log = true};
}

}  // namespace cltutor::platforms
