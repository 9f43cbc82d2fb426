#include "course/credit.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace cltutor {
namespace {

/// With fewer right elements, a kernel that does nothing cannot be told from one that does the job.
constexpr double least_right_share = 0.6;

std::vector<Sizes> cases_of_credit(const TomlTable& table, const Exercise& exercise) {
  if (!table.has("cases")) return {exercise.large_case};
  if (!table.is_text("cases")) return read_cases_of(exercise, table, "cases");
  constexpr auto names = std::to_array<std::string_view>({"small", "other", "large", "hidden"});
  const std::array<std::vector<Sizes>, names.size()> lists{
      exercise.small_cases, exercise.other_cases, std::vector<Sizes>{exercise.large_case},
      exercise.hidden_cases};
  return lists.at(table.choice<std::size_t>("cases", names));
}

}  // namespace

std::vector<Credit> read_credits(std::span<const TomlTable> tables, const Exercise& exercise,
                                 double all_points) {
  std::vector<Credit> credits;
  double sum = 0;
  for (const TomlTable& table : tables) {
    const double points = table.number("points");
    if (points == 0 || (sum += points) >= all_points) {
      table.refuse("points", fmt::format("must be above 0, and all credits of {} together below "
                                         "its {:g}",
                                         exercise.id, all_points));
    }
    Credit credit{.name = trim(table.text("name")),
                  .share = points / all_points,
                  .cases = cases_of_credit(table, exercise),
                  .right = table.number("right", 1),
                  .budgets = read_budgets(table.table("budgets"))};
    if (credit.name.empty() || std::ranges::count(credits, credit.name, &Credit::name) != 0)
      table.refuse("name", "must tell this credit from the others");
    // In an edition without hidden cases, the credit for them waits for `grade`.
    const bool is_for_hidden = table.is_text("cases") && table.text("cases") == "hidden";
    if (credit.cases.empty() && !is_for_hidden) table.refuse("cases", "needs at least one case");
    if (credit.right < least_right_share || credit.right > 1)
      table.refuse("right",
                   fmt::format("is a share of the elements, from {} to 1", least_right_share));
    if (!credit.budgets.empty() && !exercise.has(Stage::traffic))
      table.refuse("budgets",
                   fmt::format("needs the stage `traffic`, which {} has not", exercise.id));
    if (!credit.cases.empty()) credits.push_back(std::move(credit));
  }
  return credits;
}

std::vector<Credit> usual_credits(const Exercise& exercise) {
  constexpr double nearly_all = 0.9;
  const bool has_technique = !exercise.budgets.empty() && exercise.has(Stage::traffic);
  std::vector<Credit> credits{
      {"right on the small inputs", has_technique ? 0.1 : 0.2, exercise.small_cases},
      {"90% of a large output right",
       has_technique ? 0.15 : 0.3,
       {exercise.large_case},
       nearly_all}};
  if (has_technique) {
    credits.push_back({"the technique, with 90% of a large output right",
                       0.25,
                       {exercise.large_case},
                       nearly_all,
                       exercise.budgets});
  }
  return credits;
}

}  // namespace cltutor
