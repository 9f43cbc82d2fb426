#include "classroom/grades/marking_settings.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "classroom/grades/settings.hpp"
#include "classroom/intake/names.hpp"
#include "course/toml_table.hpp"

namespace cltutor {
namespace {

constexpr double longest_allowance = 10'000;

Rubric rubric_in(const TomlTable& table, const fs::path& folder) {
  Rubric rubric;
  // Each item is a column of the sheet of marks and of grades.csv.
  std::set<std::string> titles{"student", "id",    "studentid", "email",  "login",
                               "name",    "group", "handin",    "status", "total"};
  for (const TomlTable& each : table.tables("rubric")) {
    const RubricItem item{.name = trim(each.text("name")),
                          .points = each.number("points"),
                          .about = trim(each.text("about", "")),
                          .is_individual = each.flag("individual", false)};
    const std::string title = folded(item.name);
    if (title.empty() || item.name != one_line(item.name))
      each.refuse("name", "needs a letter or a digit, and must be one line");
    for (const char* const suffix : {"", "comment", "comments"}) {
      if (!titles.insert(title + suffix).second)
        each.refuse("name", "is too like the title of another column; choose another");
    }
    if (item.points == 0) each.refuse("points", "must be above 0");
    rubric.items.push_back(item);
  }
  if (!table.has("marks")) return rubric;
  if (rubric.items.empty()) table.refuse("marks", "names a sheet, but there is no [[rubric]]");
  rubric.sheet = folder / table.text("marks");
  return rubric;
}

double whole_days(const TomlTable& late, std::string_view key, double fallback) {
  const double days = late.number(key, fallback);
  if (days != std::floor(days) || days > longest_allowance)
    late.refuse(key, "must be a whole number, up to 10000");
  return days;
}

SlipPolicy slip_policy_in(const TomlTable& late, const LatePolicy& policy, const fs::path& folder) {
  SlipPolicy slip{.days = whole_days(late, "slip_days", 0)};
  slip.most = std::min(slip.days, whole_days(late, "max_slip_days", slip.days));
  for (const std::string& each : late.texts("earlier")) slip.earlier.push_back(folder / each);
  for (const char* const key : {"max_slip_days", "earlier"}) {
    if (late.has(key) && !late.has("slip_days"))
      late.refuse(key, "needs `slip_days`, the allowance for the term");
  }
  if (slip.most > 0 && policy.penalty_percent(longest_allowance) == 0) {
    late.refuse("slip_days",
                "would never be spent, since lateness costs nothing; set `percent_per_day` or "
                "`zero_after_days`");
  }
  return slip;
}

}  // namespace

const RubricItem* Rubric::find(const std::string& name) const {
  const auto found = std::ranges::find(
      items, lower_case(trim(name)), [](const RubricItem& each) { return lower_case(each.name); });
  return found == items.end() ? nullptr : &*found;
}

void read_marking(const TomlTable& table, Settings& settings) {
  const fs::path folder = settings.file.parent_path();
  settings.rubric = rubric_in(table, folder);
  settings.late.slip = slip_policy_in(table.table("late"), settings.late, folder);
}

void leave_out_rubric(Settings& settings) {
  std::erase_if(settings.rulings, [&](const Ruling& ruling) {
    return settings.rubric.find(ruling.exercise) != nullptr;
  });
  settings.rubric = {};
}

std::vector<fs::path> marking_secrets(const Settings& settings) {
  const SlipPolicy& slip = settings.late.slip;
  std::vector<fs::path> paths = slip.balances.empty() ? slip.earlier : std::vector{slip.balances};
  paths.push_back(settings.rubric.sheet);
  return paths;
}

}  // namespace cltutor
