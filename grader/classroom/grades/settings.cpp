#include "classroom/grades/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "course/toml_table.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cltutor {
namespace {

std::string exercise_id(const TomlTable& table, std::string_view key, const std::string& text,
                        const Course& course) {
  try {
    return course.find(trim(text)).id;
  } catch (const Error& error) {
    table.refuse(key, fmt::format("is wrong: {}", error.what()));
  }
}

std::optional<Moment> deadline(const TomlTable& table, std::string_view key) {
  const std::string text = table.scalar(key);
  if (text.empty()) return std::nullopt;
  try {
    if (const Moment moment = parse_moment(text); moment.offset) return moment;
  } catch (const Error&) {  // The advice is the same.
  }
  table.refuse(key,
               "needs a date, a time and its distance from UTC, as in 2026-10-01T23:59:00+02:00");
}

double percentage(const TomlTable& table, std::string_view key, double fallback) {
  const double value = table.number(key, fallback);
  if (value > 100) table.refuse(key, "cannot be above 100");
  return value;
}

Ruling read_ruling(const TomlTable& table, Ruling::Kind kind, const Course& course) {
  Ruling ruling{.kind = kind,
                .student = trim(table.scalar("student")),
                .reason = trim(table.text("reason", ""))};
  if (ruling.student.empty()) table.refuse("student", "is missing");
  if (kind == Ruling::Kind::extension) {
    ruling.until = deadline(table, "until");
    if (table.has("days") == ruling.until.has_value())
      table.refuse("days", "or `until` must be given, but not both");
    ruling.days = table.number("days", 0);
    return ruling;
  }
  if (ruling.reason.empty()) table.refuse("reason", "is missing; the student will see it");
  if (kind == Ruling::Kind::override || table.has("exercise")) {
    ruling.exercise = exercise_id(table, "exercise", table.text("exercise"), course);
  }
  if (kind == Ruling::Kind::override) ruling.points = table.number("points");
  return ruling;
}

}  // namespace

Settings read_settings(const fs::path& file, const Course& course) {
  const TomlTable table = TomlTable::read(file);
  Settings settings{.file = fs::absolute(file),
                    .title = table.text("title", ""),
                    .timing = table.flag("timing", true),
                    .device = table.scalar("device"),
                    .weight = table.number_if_set("weight")};
  for (const std::string& each : table.texts("exercises")) {
    for (const std::string& id : split(each, ','))
      settings.exercises.push_back(exercise_id(table, "exercises", id, course));
  }
  if (const std::string seed = table.scalar("seed"); !seed.empty()) {
    const char* const end = seed.data() + seed.size();
    const auto [stop, error] = std::from_chars(seed.data(), end, settings.seed);
    if (error != std::errc() || stop != end)
      table.refuse("seed", "must be a whole number from 0 up");
  }
  if (table.has("roster")) settings.roster = settings.file.parent_path() / table.text("roster");

  const TomlTable points = table.table("points");
  for (const std::string& id : points.keys())
    settings.points[exercise_id(points, id, id, course)] = points.number(id);

  const TomlTable late = table.table("late");
  settings.late = {.due = deadline(late, "due"),
                   .grace_minutes = late.number("grace_minutes", 0),
                   .percent_per_day = percentage(late, "percent_per_day", 0),
                   .max_percent = percentage(late, "max_percent", 100),
                   .zero_after_days = late.number_if_set("zero_after_days"),
                   .marked_days = late.number("marked_days", 1)};
  using Kind = Ruling::Kind;
  for (const auto& [key, kind] : {std::pair("extension", Kind::extension),
                                  {"excusal", Kind::excusal},
                                  {"override", Kind::override}}) {
    for (const TomlTable& each : table.tables(key))
      settings.rulings.push_back(read_ruling(each, kind, course));
  }

  const TomlTable slurm = table.table("slurm");
  settings.slurm_options = slurm.texts("options");
  settings.slurm_per_task =
      static_cast<std::size_t>(std::clamp(slurm.number("per_task", 8), 1.0, 1e6));
  table.finish();
  return settings;
}

std::vector<Exercise> assigned_exercises(const Settings& settings, const Course& course) {
  if (settings.exercises.empty()) {
    throw Error(
        "say which exercises count, as in --exercises vector-add,reduction, or in the settings");
  }
  std::vector<Exercise> assigned;
  for (const std::string& id : settings.exercises) {
    Exercise exercise = course.find(trim(id));
    if (!settings.timing) exercise.leave_out(Stage::timing);
    if (std::ranges::count(assigned, exercise.id, &Exercise::id) == 0)
      assigned.push_back(std::move(exercise));
  }
  return assigned;
}

std::string public_settings(const Settings& settings) {
  std::string text = fmt::format("exercises = [\"{}\"]\ntiming = {}\n\n[points]\n",
                                 fmt::join(settings.exercises, "\", \""), settings.timing);
  for (const auto& [id, points] : settings.points) text += fmt::format("\"{}\" = {}\n", id, points);
  return text;
}

}  // namespace cltutor
