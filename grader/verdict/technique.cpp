#include "verdict/technique.hpp"

#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cltutor {
namespace {

Rule::Type type_of(const std::string& key, const Budget& budget) {
  std::vector<std::string> known;
  for (const Rule& rule : all_budgets()) {
    if (rule.budgets.contains(key)) return rule.budgets.at(key);
    for (const auto& [name, type] : rule.budgets) known.emplace_back(name);
  }
  throw Error("{}: `{}` is not a key here; did you mean `{}`?", budget.where, key,
              nearest(key, known));
}

}  // namespace

Workload::Workload(const std::vector<Argument>& arguments) {
  for (const Argument& each : arguments) {
    const auto bytes = static_cast<double>(each.bytes);
    const double elements = bytes / static_cast<double>(each.element_bytes);
    input_bytes += each.is_input() ? bytes : 0;
    inputs += each.is_input() ? elements : 0;
    output_bytes += each.is_output() ? bytes : 0;
    outputs += each.is_output() ? elements : 0;
  }
}

Usage::Usage(const Trace& events, std::vector<Argument> passed, const Profile& model,
             Budgets budgets, double passes)
    : trace(events),
      arguments(std::move(passed)),
      workload(arguments),
      profile(model),
      reuse(passes),
      kernels(add_up_traffic(events, model)),
      budgets_(std::move(budgets)) {
  for (const KernelTotals& kernel : kernels)
    lines_.insert(lines_.end(), kernel.lines.begin(), kernel.lines.end());
}

std::optional<double> Usage::limit(std::string_view budget) const {
  const auto set = budgets_.find(budget);
  return set == budgets_.end() ? std::nullopt : std::optional(std::get<double>(set->second.value));
}

const Argument* Usage::argument(std::string_view budget) const {
  const auto set = budgets_.find(budget);
  if (set == budgets_.end()) return nullptr;
  const auto named =
      std::ranges::find(arguments, std::get<std::string>(set->second.value), &Argument::name);
  return named == arguments.end() ? nullptr : &*named;
}

void Usage::gauge(std::string_view budget, double figure) {
  if (const auto set = limit(budget); set && std::isfinite(figure))
    gauges.push_back({std::string(budget), figure, *set});
}

void Usage::hold(std::string_view budget, double figure, Code code, const LineTraffic* line,
                 Remarks advice) {
  gauge(budget, figure);
  const std::optional<double> most = limit(budget);
  if (!most || line == nullptr || !(figure > *most)) return;
  for (Remark& remark : advice) remark.here = line->place;
  add(code, true, *line,
      {"technique.gauge", {{"budget", budget}, {"figure", figure}, {"limit", *most}}},
      std::move(advice));
}

void Usage::add(Code code, bool is_taught, Remark statement, Remarks advice,
                const std::optional<Launch>& launch) {
  findings.push_back(in_launch(found(code, std::move(statement), std::move(advice),
                                     is_taught ? Severity::error : Severity::note),
                               launch));
}

void Usage::add(Code code, bool is_taught, const LineTraffic& line, Remark statement,
                Remarks advice) {
  statement.here = line.place;
  add(code, is_taught, std::move(statement), std::move(advice), kernel_of(line).largest.launch);
  findings.back().buffer = line.memory;
}

const KernelTotals& Usage::kernel_of(const LineTraffic& line) const {
  const LineTraffic* end = lines_.data();
  return *std::ranges::find_if(kernels, [&](const KernelTotals& kernel) {
    end += kernel.lines.size();
    return &line < end;
  });
}

double Usage::job_bytes(bool is_taught) const {
  const double bytes = reuse * (workload.input_bytes + workload.output_bytes);
  return is_taught && bytes > 0 ? bytes : std::numeric_limits<double>::infinity();
}

bool Usage::misses_ratio(bool is_taught,
                         const std::function<double(const LineTraffic&)>& margin) const {
  double deficit = 0;
  double surplus = 0;
  double poor_bytes = 0;
  double good_bytes = 0;
  for (const LineTraffic& line : lines_) {
    const double own = margin(line);
    if (own == 0) continue;
    (own < 0 ? deficit : surplus) += std::abs(own);
    (own < 0 ? poor_bytes : good_bytes) += line.bytes;
  }
  // Poor lines that go over the data many times show a kernel whose good lines do so too.
  const double job = job_bytes(is_taught);
  const double useful_bytes = std::max(job, 4 * (poor_bytes - job));
  return deficit > (good_bytes > useful_bytes ? surplus * useful_bytes / good_bytes : surplus);
}

void judge_technique(Usage& usage) {
  for (const Rule& rule : all_budgets()) rule.judge(usage);
}

void require_known_budgets(const Exercise& exercise) {
  std::vector<Budgets> all{exercise.budgets};
  for (const Step& step : exercise.steps) all.push_back(step.budgets);
  for (const Credit& credit : exercise.credits) all.push_back(credit.budgets);
  for (const Budgets& budgets : all) {
    for (const auto& [key, budget] : budgets) {
      constexpr std::array wanted{"a number from 0 up, without quotes", "text in quotes",
                                  "true or false"};
      const Rule::Type type = type_of(key, budget);
      const std::size_t index = type == Rule::Type::flag ? 2 : type == Rule::Type::argument ? 1 : 0;
      if (budget.value.index() != index)
        throw Error("{}: `{}` must be {}", budget.where, key, wanted.at(index));
    }
  }
}

Budgets tightened(Budgets budgets, double factor) {
  for (auto& [key, budget] : budgets) {
    if (type_of(key, budget) == Rule::Type::least) std::get<double>(budget.value) *= factor;
    if (type_of(key, budget) == Rule::Type::most) std::get<double>(budget.value) /= factor;
  }
  return budgets;
}

}  // namespace cltutor
