#include "classroom/grades/scoring.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "course/credit.hpp"
#include "verdict/technique.hpp"

namespace cltutor {
namespace {

const Exercise& exercise_of_entry(const TomlTable& entry, const Course& course) {
  const std::string id = trim(entry.text("exercise"));
  const Exercise* exercise = nullptr;
  try {
    exercise = &course.find(id);
  } catch (const Error& error) {
    entry.refuse("exercise", fmt::format("is wrong: {}", error.what()));
  }
  if (exercise->is_question() || !exercise->has(Stage::results))
    entry.refuse("exercise", fmt::format("is {}, which has no cases with results", exercise->id));
  return *exercise;
}

/// A string, a number or an array in JSON is one in TOML too.
std::string cases_toml(const std::vector<Sizes>& cases) {
  nlohmann::json lists = nlohmann::json::array();
  for (const Sizes& sizes : cases) {
    nlohmann::json& list = lists.emplace_back(nlohmann::json::array());
    for (const Size& size : sizes) list.push_back(size.value);
  }
  return lists.dump();
}

}  // namespace

Scoring Scoring::read(const TomlTable& settings, const Course& course,
                      const std::map<std::string, double>& points) {
  Scoring scoring{.partial_credit = settings.flag("partial_credit", false)};
  for (const TomlTable& entry : settings.tables("hidden")) {
    const Exercise& exercise = exercise_of_entry(entry, course);
    const std::vector<Sizes> cases = read_cases_of(exercise, entry, "cases");
    if (cases.empty()) entry.refuse("cases", "needs at least one case");
    std::ranges::copy(cases, std::back_inserter(scoring.hidden[exercise.id]));
  }
  std::map<std::string, std::vector<TomlTable>> entries;
  for (const TomlTable& entry : settings.tables("credit"))
    entries[exercise_of_entry(entry, course).id].push_back(entry);
  for (const auto& [id, tables] : entries) {
    Exercise exercise = course.find(id);
    if (exercise.project)
      tables.front().refuse("exercise", "is a project, whose points come from its speed");
    scoring.apply(exercise);
    exercise.credits =
        read_credits(tables, exercise, points.contains(id) ? points.at(id) : exercise.points);
    if (exercise.credits.size() < tables.size())
      tables.front().refuse("exercise",
                            fmt::format("has a credit for hidden cases, but {} has none", id));
    require_known_budgets(exercise);
    scoring.credits[id] = exercise.credits;
  }
  return scoring;
}

void Scoring::apply(Exercise& exercise) const {
  if (const auto more = hidden.find(exercise.id); more != hidden.end()) {
    for (const Sizes& sizes : more->second) {
      if (std::ranges::count(exercise.hidden_cases, sizes) == 0)
        exercise.hidden_cases.push_back(sizes);
    }
  }
  if (credits.contains(exercise.id)) {
    exercise.credits = credits.at(exercise.id);
  } else if (partial_credit && exercise.credits.empty() && !exercise.is_question() &&
             !exercise.project && exercise.has(Stage::results)) {
    exercise.credits = usual_credits(exercise);
  }
}

std::string hidden_cases_toml(const std::string& id, const std::vector<Sizes>& cases) {
  if (cases.empty()) return "";
  return fmt::format("\n[[hidden]]\nexercise = \"{}\"\ncases = {}\n", id, cases_toml(cases));
}

std::string credits_toml(const Exercise& exercise, double points, bool with_hidden) {
  std::string text;
  for (const Credit& credit : exercise.credits) {
    if (points == 0 ||
        (!with_hidden &&
         std::ranges::find_first_of(credit.cases, exercise.hidden_cases) != credit.cases.end()))
      continue;
    std::vector<std::string> budgets;
    for (const auto& [name, budget] : credit.budgets) {
      budgets.push_back(
          name + " = " +
          std::visit([](const auto& held) { return nlohmann::json(held).dump(); }, budget.value));
    }
    text += fmt::format(
        "\n[[credit]]\nexercise = \"{}\"\nname = {}\npoints = {}\ncases = {}\nright = {}\nbudgets "
        "= {{{}}}\n",
        exercise.id, nlohmann::json(credit.name).dump(), credit.share * points,
        cases_toml(credit.cases), credit.right, join(budgets, ", "));
  }
  return text;
}

}  // namespace cltutor
