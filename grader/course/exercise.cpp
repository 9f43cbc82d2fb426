#include "course/exercise.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "course/credit.hpp"
#include "course/toml_table.hpp"

namespace cltutor {
namespace {

constexpr double exercise_format = 1;
constexpr double max_elements = 1 << 28;

std::vector<Sizes> read_cases(const TomlTable& cases, std::string_view key,
                              const std::vector<std::string>& names,
                              const std::vector<std::vector<std::size_t>>& lists) {
  std::vector<Sizes> all;
  for (const std::vector<std::size_t>& values : lists) {
    if (values.empty() || values.size() != names.size()) {
      cases.refuse(key, fmt::format("needs one number for each of `sizes`: {}", join(names, ", ")));
    }
    Sizes& sizes = all.emplace_back();
    for (std::size_t i = 0; i < names.size(); ++i) sizes.push_back({names[i], values[i]});
  }
  return all;
}

void read_all_cases(const TomlTable& cases, Exercise& exercise) {
  const std::vector<std::string> names = cases.texts("sizes");
  const auto one = [&](std::string_view key) {
    return read_cases(cases, key, names, {cases.counts(cases.has(key) ? key : "large")}).front();
  };
  exercise.small_cases = read_cases(cases, "small", names, cases.lists_of_counts("small"));
  if (exercise.small_cases.empty()) cases.refuse("small", "needs at least one case");
  exercise.other_cases = read_cases(cases, "other", names, cases.lists_of_counts("other"));
  exercise.large_case = one("large");
  exercise.traffic_case = one("traffic");
  exercise.timing_case = one("timing");
  exercise.grows = cases.texts(cases.has("grows") ? "grows" : "sizes");
  for (const std::string& name : exercise.grows) {
    if (std::ranges::count(exercise.large_case, name, &Size::name) == 0) {
      cases.refuse("grows", fmt::format("names `{}`, which is not among `sizes`", name));
    }
  }
}

Features read_required(const TomlTable& table) {
  Features required = table.choices<Feature>("requires", feature_names);
  const bool builds_on_sub_groups = has_feature(required, Feature::sub_group_shuffles) ||
                                    has_feature(required, Feature::sub_group_ballots);
  if (builds_on_sub_groups && !has_feature(required, Feature::sub_groups))
    required.push_back(Feature::sub_groups);
  // Files of format 1 may have these two. Every group runs anyway.
  if (table.flag("needs_images", false)) required.push_back(Feature::images);
  static_cast<void>(table.flag("runs_every_group", false));
  return required;
}

std::set<Stage> read_stages(const TomlTable& table) {
  const std::vector<Stage> named = table.choices<Stage>("stages", stage_names);
  std::set<Stage> stages(named.begin(), named.end());
  stages.insert(Stage::build);
  return named.empty() ? all_stages : stages;
}

/// The heading of its chapter, if it has one.
std::string title_of_lesson(const fs::path& lesson) {
  std::string heading;
  std::ifstream chapter(lesson.parent_path().parent_path() / "lessons" / lesson.filename() /
                        "README.md");
  std::getline(chapter, heading);
  return heading.starts_with("# ") ? trim(heading.substr(2)) : lesson.filename().string();
}

Shape read_shape(const TomlTable& table, const Sizes& sizes) {
  Shape shape{.kind = table.choice<Shape::Kind>("kind", shape_names),
              .clock = table.choice<Shape::Clock>("clock", clock_names),
              .on = table.choices<DeviceClass>("on", device_class_names),
              .effect = table.text("effect")};
  if (shape.on.empty()) table.refuse("on", "must name the classes of device that show this shape");
  if (shape.kind == Shape::Kind::linear || shape.kind == Shape::Kind::flat) {
    shape.vary = table.text("vary");
    if (std::ranges::count(sizes, shape.vary, &Size::name) == 0) {
      table.refuse("vary", "must be one of `sizes`");
    }
  } else {
    shape.ratio = table.number("ratio");
    if (shape.kind == Shape::Kind::faster) shape.baseline = table.text("baseline");
  }
  return shape;
}

std::vector<Step> read_steps(const std::vector<TomlTable>& tables, double all_points) {
  std::vector<Step> steps;
  for (const TomlTable& table : tables) {
    const double points = table.number("points");
    if (points <= (steps.empty() ? 0 : steps.back().points) || points >= all_points) {
      table.refuse("points", "must be more than the last step's, and less than the exercise's");
    }
    steps.push_back({table.text("title"), points, read_budgets(table.table("budgets"))});
  }
  return steps;
}

Rate read_rate(const TomlTable& table, const Sizes& sizes) {
  const std::string beside = lower_case(table.text("beside", ""));
  const std::string peer = lower_case(matrix_product_peer);
  if (!beside.empty() && (beside != peer || sizes.size() != 3)) {
    table.refuse(
        "beside",
        fmt::format("can only be \"{}\", for the sizes m, n and k of a matrix product", peer));
  }
  return {.operations = table.number("operations"),
          .peer = beside.empty() ? "" : matrix_product_peer};
}

std::vector<Sizes> read_hidden_cases(const Exercise& exercise) {
  const fs::path file = exercise.solution_folder / hidden_file;
  if (fs::exists(exercise.folder / hidden_file))
    throw Error("{} lies with what students get; move it to {}",
                (exercise.folder / hidden_file).string(), file.string());
  std::error_code closed;  // To a student, on a machine that they share with the instructor.
  if (!fs::exists(file, closed)) return {};
  const TomlTable table = TomlTable::read(file);
  std::vector<Sizes> cases = read_cases_of(exercise, table, "cases");
  table.finish();
  return cases;
}

std::optional<Recorded> read_recorded(const fs::path& file) {
  if (!fs::exists(file)) return std::nullopt;
  const TomlTable table = TomlTable::read(file);
  return Recorded{.device = table.text("device"),
                  .sizes = table.text("sizes"),
                  .skeleton_seconds = table.number("skeleton_seconds"),
                  .solution_seconds = table.number("solution_seconds")};
}

}  // namespace

Budgets read_budgets(const TomlTable& table) {
  Budgets budgets;
  for (const std::string& key : table.keys())
    budgets[key] = {table.value(key), table.place_of(key)};
  return budgets;
}

std::vector<Sizes> read_cases_of(const Exercise& exercise, const TomlTable& table,
                                 std::string_view key) {
  std::vector<std::string> names;
  std::ranges::transform(exercise.large_case, std::back_inserter(names), &Size::name);
  std::vector<Sizes> cases = read_cases(table, key, names, table.lists_of_counts(key));
  for (const Sizes& sizes : cases) {
    double elements = 1;
    for (const Size& size : sizes) {
      if (std::ranges::count(exercise.grows, size.name) != 0)
        elements *= static_cast<double>(size.value);
    }
    if (elements < 1 || elements > max_elements)
      table.refuse(key, fmt::format("has {}, but an input has from 1 to {:.0f} elements",
                                    describe(sizes), max_elements));
  }
  return cases;
}

std::vector<Sizes> Exercise::open_cases() const {
  std::vector<Sizes> cases = small_cases;
  cases.insert(cases.end(), other_cases.begin(), other_cases.end());
  cases.push_back(large_case);
  return cases;
}

void Exercise::leave_out(Stage unwanted) {
  stages.erase(unwanted);
  if (stages.size() > 1) return;
  throw Error("without `{}`, no stage is left to check `{}` with", name_in(stage_names, unwanted),
              id);
}

std::string Exercise::function_name() const {
  const std::string head = trim(function.substr(0, function.find('(')));
  return head.substr(head.find_last_of(" &*") + 1);
}

Exercise read_exercise(const fs::path& folder) {
  const TomlTable table = TomlTable::read(folder / "exercise.toml");
  if (table.number("format") > exercise_format) {
    table.refuse("format", "is from a newer cltutor; update this one");
  }
  const fs::path lesson = folder.parent_path();
  const double input_read = table.number("input_read", Exercise{}.input_read);
  Exercise exercise{
      .id = folder.filename(),
      .lesson = lesson.filename(),
      .folder = folder,
      .solution_folder =
          lesson.parent_path().parent_path() / "solutions" / lesson.filename() / folder.filename(),
      .lesson_title = title_of_lesson(lesson),
      .title = table.text("title"),
      .order = static_cast<int>(table.number("order")),
      .points = table.number("points"),
      .hints = table.texts("hints"),
      .function = trim(table.text("function")),
      .stages = read_stages(table),
      .skeleton_finding = table.choice<Code>("skeleton_finding", code_names),
      .builds_program = table.flag("builds_program", true),
      .on_device = table.flag("on_device", true),
      .input_read = input_read,
      // Half of the bytes are enough for a narrower type.
      .host_converts = table.flag("host_converts", input_read <= 0.5),
      .host_rearranges = table.flag("host_rearranges", false),
      .reuse = table.number("reuse", 1),
      .required = read_required(table),
      .assumes_groups_of = static_cast<std::size_t>(table.number("assumes_groups_of", 0)),
      .expected_errors = table.texts("expected_errors"),
      .simulate_as =
          table.choice<DeviceClass>("simulate_as", device_class_names, DeviceClass::discrete),
      .budgets = read_budgets(table.table("budgets")),
      .recorded = read_recorded(folder / "recorded.toml")};
  read_all_cases(table.table("cases"), exercise);
  for (const TomlTable& shape : table.tables("shapes")) {
    exercise.shapes.push_back(read_shape(shape, exercise.timing_case));
  }
  exercise.hidden_cases = read_hidden_cases(exercise);
  exercise.credits = read_credits(table.tables("credit"), exercise, exercise.points);
  const TomlTable draw = table.table("draw");
  for (const std::string& choice : draw.keys()) exercise.draw[choice] = draw.text(choice);
  exercise.has_samples = !fs::exists(folder / "check.cpp") && fs::exists(folder / samples_folder);
  exercise.steps = read_steps(table.tables("steps"), exercise.points);
  if (table.has("rate")) exercise.rate = read_rate(table.table("rate"), exercise.timing_case);
  read_project(table, exercise);
  table.finish();
  return exercise;
}

std::string describe(const Sizes& sizes) {
  std::vector<std::string> parts;
  for (const Size& size : sizes) parts.push_back(fmt::format("{} = {}", size.name, size.value));
  return join(parts, ", ");
}

std::string as_option(const Sizes& sizes) {
  std::vector<std::string> parts;
  for (const Size& size : sizes) parts.push_back(std::to_string(size.value));
  return join(parts, "x");
}

Sizes parse_sizes(const Exercise& exercise, const std::string& option) {
  Sizes sizes = exercise.small_cases.front();
  const std::vector<std::string> parts = split(lower_case(option), 'x');
  const auto refusal = [&] {
    return Error(
        "--size {} does not fit `{}`, whose sizes are like {} ({}). Each is at least 1, "
        "and the input has at most {:.0f} elements.",
        option, exercise.id, as_option(exercise.small_cases.front()),
        describe(exercise.small_cases.front()), max_elements);
  };
  if (parts.size() != 1 && parts.size() != sizes.size()) throw refusal();
  double elements = 1;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const bool grows = std::ranges::count(exercise.grows, sizes[i].name) != 0;
    if (parts.size() != sizes.size() && !grows) continue;
    const std::string part = trim(parts[i % parts.size()]);
    const auto [end, error] =
        std::from_chars(part.data(), part.data() + part.size(), sizes[i].value);
    if (error != std::errc() || *end != '\0') throw refusal();
    if (grows) elements *= static_cast<double>(sizes[i].value);
    if (static_cast<double>(sizes[i].value) > max_elements) throw refusal();
  }
  if (elements < 1 || elements > max_elements) throw refusal();
  return sizes;
}

}  // namespace cltutor
