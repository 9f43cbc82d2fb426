#include "execute/subject.hpp"
#include "verdict/credit.hpp"
#include "verdict/on_device.hpp"
#include "verdict/run_findings.hpp"

namespace cltutor {
namespace {

/// The sizes that every device is timed with, or with multiples of them.
std::vector<Sizes> timed_cases(const Exercise& exercise) {
  if (exercise.shapes.empty() && !exercise.rate) return {};
  std::vector<Sizes> cases{exercise.timing_case};
  for (const Shape& shape : exercise.shapes) {
    if (shape.vary.empty()) continue;
    Sizes sizes = shrunk(exercise.timing_case, shape.vary);
    if (std::ranges::count(cases, sizes) == 0) cases.push_back(std::move(sizes));
  }
  return cases;
}

/// Runs the last case again with kernels that do not run, or that get other values.
void run_without_device(const Subject& subject, Session& session, DeviceRuns& runs) {
  const Sizes sizes = runs.cases.back().given.sizes;
  // Fresh inputs, so that no answer that is still lying about can help.
  runs.spoiled = session.run(subject.make_case(sizes, 2), {.mode = Mode::spoil});
  while (wants_altered_run(subject.exercise, runs)) {
    runs.altered.push_back(
        session.run(subject.make_case(sizes, 3 + runs.altered.size()), {.mode = Mode::alter}));
  }
}

}  // namespace

DeviceRuns results_stage(const Subject& subject, const Evidence& setting, std::string& picture,
                         std::unique_ptr<Session> session) {
  const Exercise& exercise = subject.exercise;
  const std::vector<Sizes> cases = exercise.open_cases();

  if (!session) session = subject.open(subject.on_device());
  const ScratchFolder folder;
  DeviceRuns runs;
  StageResult so_far;
  for (const Sizes& sizes : cases) {
    subject.options.on_step("results: " + describe(sizes));
    Case given = subject.make_case(sizes);
    given.picture_file = folder.path() / (as_option(sizes) + ".png");
    runs.cases.push_back(
        session->run(given, {.mode = &sizes == &cases.back() ? Mode::audit : Mode::plain}));
    picture = fs::exists(given.picture_file) ? read_file(given.picture_file) : "";
    so_far.add(exercise, setting, runs.cases.back());
    if (has_error(so_far.findings) || simulator_failure(runs.cases.back())) return runs;
  }
  // As `timing` calls it, so that no wrong answer hangs on whether that stage runs.
  for (const Sizes& sizes :
       setting.device_lacks.empty() ? timed_cases(exercise) : std::vector<Sizes>{}) {
    subject.options.on_step("results: " + describe(sizes));
    runs.timed.push_back(session->run(subject.make_case(sizes, 1), {.mode = Mode::timed}));
    if (!timed_call_is_good(exercise, runs.timed.back())) break;
  }
  const auto has_failed = [&] {
    return has_error(judge_results(exercise, setting, runs).findings);
  };
  if (exercise.on_device && !has_failed()) run_without_device(subject, *session, runs);
  for (const Sizes& sizes : exercise.hidden_cases) {
    if (has_failed()) break;
    subject.options.on_step("results: a hidden case");
    runs.hidden.push_back(session->run(subject.make_case(sizes), {.mode = Mode::plain}));
  }
  return runs;
}

std::vector<DeviceRuns> credit_stage(const Subject& subject, const Evidence& setting) {
  const auto elements = [](const Sizes& sizes) {
    double product = 1;
    for (const Size& size : sizes) product *= static_cast<double>(size.value);
    return product;
  };
  std::vector<DeviceRuns> all;
  for (const Credit& credit : subject.exercise.credits) {
    subject.options.on_step("partial credit: " + credit.name);
    const std::unique_ptr<Session> session = subject.open(subject.on_device());
    std::vector<Sizes> cases = credit.cases;
    std::ranges::stable_sort(cases, {}, elements);
    DeviceRuns& runs = all.emplace_back();
    const bool serves_all = std::ranges::all_of(cases, [&](const Sizes& sizes) {
      const Mode mode = &sizes == &cases.back() ? Mode::audit : Mode::plain;
      runs.cases.push_back(session->run(subject.make_case(sizes), {.mode = mode}));
      return serves(credit, subject.exercise, setting, runs.cases.back());
    });
    if (serves_all && subject.exercise.on_device) run_without_device(subject, *session, runs);
  }
  return all;
}

}  // namespace cltutor
