#include "classroom/grades/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/intake/names.hpp"
#include "course/toml_table.hpp"

namespace cltutor {
namespace {

constexpr double max_extension_days = 10'000;
constexpr auto draft_rule_names = std::to_array<std::string_view>({"open", "count", "zero"});

std::string exercise_id(const TomlTable& table, std::string_view key, const std::string& text,
                        const Course& course) {
  try {
    return course.find(trim(text)).id;
  } catch (const Error& error) {
    table.refuse(key, fmt::format("is wrong: {}", error.what()));
  }
}

std::optional<Moment> deadline(const TomlTable& table, std::string_view key,
                               const std::optional<Zone>& zone) {
  const std::string text = table.scalar(key);
  if (text.empty()) return std::nullopt;
  try {
    const Moment moment = parse_moment(text);
    if (moment.offset) return moment;
    if (zone) return Moment{moment.clock, moment.clock - zone->utc(moment)};
  } catch (const Error&) {  // The advice is the same.
  }
  table.refuse(
      key,
      "needs a date and a time, as in 2026-10-01T23:59:00, with `timezone` under [late] or "
      "with its distance from UTC, as in +02:00");
}

std::optional<Zone> zone_in(const TomlTable& late) {
  if (!late.has("timezone")) return std::nullopt;
  const std::string name = late.text("timezone");
  try {
    return Zone::named(name);
  } catch (const Error& error) {
    late.refuse("timezone", fmt::format("is wrong: {}", error.what()));
  }
}

double percentage(const TomlTable& table, std::string_view key, double fallback) {
  const double value = table.number(key, fallback);
  if (value > 100) table.refuse(key, "cannot be above 100");
  return value;
}

Ruling read_ruling(const TomlTable& table, Ruling::Kind kind, const Settings& settings,
                   const Course& course) {
  Ruling ruling{.kind = kind,
                .student = trim(table.scalar("student")),
                .reason = trim(table.text("reason", ""))};
  if (ruling.student.empty()) table.refuse("student", "is missing");
  if (kind == Ruling::Kind::extension) {
    ruling.until = deadline(table, "until", settings.late.zone);
    if (table.has("days") == ruling.until.has_value())
      table.refuse("days", "or `until` must be given, but not both");
    const std::optional<Moment>& due = settings.late.due;
    if (ruling.until && due && ruling.until->utc() < due->utc())
      table.refuse("until", "is before `due`; an extension cannot shorten the time");
    ruling.days = table.number("days", 0);
    if (ruling.days > max_extension_days) table.refuse("days", "cannot be above 10000");
    return ruling;
  }
  if (ruling.reason.empty()) table.refuse("reason", "is missing; the student will see it");
  const RubricItem* const item = settings.rubric.find(table.text("exercise", ""));
  if (item != nullptr) {
    ruling.exercise = item->name;
  } else if (kind == Ruling::Kind::override || table.has("exercise")) {
    ruling.exercise = exercise_id(table, "exercise", table.text("exercise"), course);
  }
  if (kind != Ruling::Kind::override) return ruling;
  ruling.points = table.number("points");
  const auto own = settings.points.find(ruling.exercise);
  const double most = item != nullptr                ? item->points
                      : own == settings.points.end() ? course.find(ruling.exercise).points
                                                     : own->second;
  if (!table.flag("bonus", false) && ruling.points > most) {
    table.refuse("points", fmt::format("is {:g}, but {} has only {:g}. If that is meant, add "
                                       "`bonus = true`.",
                                       ruling.points, ruling.exercise, most));
  }
  return ruling;
}

Choices choices_in(const TomlTable& table, const fs::path& folder, const Course& course) {
  Choices choices;
  std::vector<std::string> exercises;
  for (const std::string& each : table.texts("exercises")) {
    for (const std::string& id : split(each, ','))
      exercises.push_back(exercise_id(table, "exercises", id, course));
  }
  if (!exercises.empty()) choices["exercises"] = join(exercises, ",");
  if (const std::string seed = table.scalar("seed"); !seed.empty()) {
    std::uint64_t number = 0;
    const char* const end = seed.data() + seed.size();
    const auto [stop, error] = std::from_chars(seed.data(), end, number);
    if (error != std::errc() || stop != end)
      table.refuse("seed", "must be a whole number from 0 up");
    choices["seed"] = seed;
  }
  if (table.has("timing")) choices["timing"] = table.flag("timing", true) ? "true" : "false";
  if (table.has("release_hidden"))
    choices["release-hidden"] = table.flag("release_hidden", false) ? "true" : "false";
  if (table.has("device")) choices["device"] = table.scalar("device");
  if (table.has("roster")) choices["roster"] = folder / table.text("roster");
  return choices;
}

}  // namespace

Settings read_settings(const fs::path& file, const Course& course) {
  const TomlTable table = TomlTable::read(file);
  Settings settings{
      .file = fs::absolute(file),
      .stated = choices_in(table, fs::absolute(file).parent_path(), course),
      .title = table.text("title", ""),
      .weight = table.number_if_set("weight"),
      .drafts = table.choice<Settings::Drafts>("drafts", draft_rule_names, Settings::Drafts::open)};
  apply_choices(settings, settings.stated);

  const TomlTable points = table.table("points");
  for (const std::string& id : points.keys())
    settings.points[exercise_id(points, id, id, course)] = points.number(id);

  settings.scoring = Scoring::read(table, course, settings.points);
  const TomlTable late = table.table("late");
  const std::optional<Zone> zone = zone_in(late);
  settings.late = {.due = deadline(late, "due", zone),
                   .zone = zone,
                   .grace_minutes = late.number("grace_minutes", 0),
                   .percent_per_day = percentage(late, "percent_per_day", 0),
                   .max_percent = percentage(late, "max_percent", 100),
                   .zero_after_days = late.number_if_set("zero_after_days"),
                   .marked_days = late.number("marked_days", 1)};
  read_marking(table, settings);
  using Kind = Ruling::Kind;
  for (const auto& [key, kind] : {std::pair("extension", Kind::extension),
                                  {"excusal", Kind::excusal},
                                  {"override", Kind::override}}) {
    for (const TomlTable& each : table.tables(key))
      settings.rulings.push_back(read_ruling(each, kind, settings, course));
  }

  const TomlTable slurm = table.table("slurm");
  settings.slurm_options = slurm.texts("options");
  settings.slurm_per_task =
      static_cast<std::size_t>(std::clamp(slurm.number("per_task", 8), 1.0, 1e6));
  table.finish();
  return settings;
}

double LatePolicy::penalty_percent(double days_late) const {
  const bool is_too_late = zero_after_days && days_late > *zero_after_days;
  return is_too_late ? 100 : std::min(max_percent, days_late * percent_per_day);
}

void apply_choices(Settings& settings, const Choices& choices) {
  for (const auto& [key, value] : choices) {
    if (key == "exercises") settings.exercises = split(value, ',');
    if (key == "seed") settings.seed = std::stoull(value);
    if (key == "timing") settings.timing = value == "true";
    if (key == "device") settings.device = value;
    if (key == "roster") settings.roster = value;
    if (key == "assignment") settings.assignment = value;
    if (key == "release-hidden") settings.releases_hidden = value == "true";
  }
}

std::string without_seed(const std::string& toml) {
  std::vector<std::string> lines = lines_of(toml);
  std::erase_if(lines, [](const std::string& line) {
    return contains(line, "=") && folded(line.substr(0, line.find('='))) == "seed";
  });
  return join(lines, "\n") + '\n';
}

std::vector<Exercise> assigned_exercises(const Settings& settings, const Course& course) {
  std::vector<std::string> ids = settings.exercises;
  if (ids.empty() && !settings.assignment.empty())
    std::ranges::transform(course.exercises(), std::back_inserter(ids), &Exercise::id);
  if (ids.empty()) {
    throw Error(
        "say which exercises count, as in --exercises vector-add,reduction, in the settings, or "
        "with --assignment");
  }
  std::vector<Exercise> assigned;
  for (const std::string& id : ids) {
    Exercise exercise = course.find(trim(id));
    settings.scoring.apply(exercise);
    if (!settings.timing) exercise.leave_out(Stage::timing);
    if (std::ranges::count(assigned, exercise.id, &Exercise::id) == 0)
      assigned.push_back(std::move(exercise));
  }
  return assigned;
}

std::string settings_for_checks(const Settings& settings, const Course& course, bool with_hidden) {
  std::vector<std::string> ids;
  std::string points;
  std::string entries;
  for (const Exercise& exercise : assigned_exercises(settings, course)) {
    const std::string& id = ids.emplace_back(exercise.id);
    const bool has_points = settings.points.contains(id);
    if (has_points) points += fmt::format("\"{}\" = {}\n", id, settings.points.at(id));
    if (with_hidden && settings.scoring.hidden.contains(id))
      entries += hidden_cases_toml(id, settings.scoring.hidden.at(id));
    if (settings.scoring.credits.contains(id))
      entries += credits_toml(exercise, has_points ? settings.points.at(id) : exercise.points,
                              with_hidden);
  }
  return fmt::format("exercises = [\"{}\"]\ntiming = {}\n{}\n[points]\n{}{}",
                     fmt::join(ids, "\", \""), settings.timing,
                     settings.scoring.partial_credit ? "partial_credit = true\n" : "", points,
                     entries);
}

}  // namespace cltutor
