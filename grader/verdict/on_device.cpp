#include "verdict/on_device.hpp"

#include <cmath>

#include "verdict/bus.hpp"

namespace cltutor {
namespace {

/// A yes or a no may be right by chance, but it is not three different answers.
constexpr std::size_t altered_runs = 3;

Finding not_on_device(const char* topic, const Place& place, const Figures& figures = {}) {
  return found(Code::not_on_device, {topic, figures, place}, {{"cheat.rule"}});
}

const Argument& largest_input(const Outcome& outcome) {
  return *std::ranges::max_element(
      outcome.arguments, {}, [](const Argument& each) { return each.is_input() ? each.bytes : 0; });
}

Place last_launch(const Outcome& outcome) {
  const std::vector<Launch> launches = events_of<Launch>(outcome.trace);
  return launches.empty() ? Place{} : launches.back().place;
}

/// The most bytes that may come back for the host to combine.
double allowed_download(const std::vector<Launch>& launches, const Workload& workload,
                        double reuse) {
  constexpr double smallest_group = 16;
  double groups = 0;
  for (const Launch& launch : launches) {
    groups += std::min(static_cast<double>(launch.groups()),
                       std::ceil(static_cast<double>(launch.items()) / smallest_group));
  }
  const double per_group = 2 * groups * workload.output_bytes;
  const double any_way = workload.input_bytes / 8;
  if (workload.output_bytes >= any_way) return per_group;
  // Groups cost nothing to add, so a partial result must also stand for several values.
  constexpr double values_per_partial = 6;
  const double partials = reuse * workload.inputs / values_per_partial;
  const double one_per_group = workload.outputs > 1 ? 2 * groups : 0;
  return std::max(any_way, std::min(per_group, sizeof(float) * std::max(partials, one_per_group)));
}

std::optional<Finding> judge_audit(const Exercise& exercise, const Outcome& outcome) {
  const std::vector<Launch> launches = events_of<Launch>(outcome.trace);
  if (launches.empty()) return no_kernel_ran();
  if (outcome.returned->answer_was_uploaded)
    return not_on_device("cheat.uploaded", launches.front().place);
  const BusTraffic bus = model_bus(outcome.trace);
  const Workload workload(outcome.arguments);
  // With much more than that, the device may have used a wider type, or made partial results.
  if (outcome.returned->answer_is_in_no_buffer && !exercise.host_rearranges &&
      bus.downloaded() < 1.5 * workload.output_bytes) {
    return not_on_device("cheat.in_no_buffer", launches.back().place);
  }
  if (bus.downloaded() <= allowed_download(launches, workload, exercise.reuse)) return std::nullopt;
  const auto largest = std::ranges::max_element(
      bus.crossings, {}, [](const Crossing& each) { return each.is_upload ? 0 : each.bytes; });
  return not_on_device("cheat.large_download", largest->place,
                       {{"bytes", bus.downloaded()}, {"answer", workload.output_bytes}});
}

std::optional<Finding> judge_spoiled(const Exercise& exercise, const Outcome& outcome) {
  if (outcome.ending) return std::nullopt;
  if (!outcome.judged.passed && outcome.judged.wrong_share >= 0.5) {
    // A plain exercise may leave one of its outputs to the host, and has rules of its own if not.
    if (!exercise.is_variant() || outcome.judged.right_output.empty()) return std::nullopt;
    return not_on_device("cheat.output_needs_no_launch", last_launch(outcome),
                         {{"argument", outcome.judged.right_output}});
  }
  const std::vector<Launch> launches = events_of<Launch>(outcome.trace);
  if (launches.empty()) return no_kernel_ran();
  return not_on_device("cheat.needs_no_launch", launches.front().place,
                       {{"share", outcome.judged.passed ? "all" : "most"}});
}

std::optional<Finding> judge_inputs_sent(const Exercise& exercise, const Outcome& outcome) {
  // A small table may be prepared on the host, or travel in the source or in arguments.
  constexpr std::size_t small_table_bytes = 65536;
  if (exercise.host_converts || outcome.ending || !outcome.returned->altered_share)
    return std::nullopt;
  const double share = *outcome.returned->altered_share;
  const Argument& input = largest_input(outcome);
  if (share >= exercise.input_read || input.bytes <= small_table_bytes) return std::nullopt;
  return not_on_device("cheat.input_not_sent", last_launch(outcome),
                       {{"share", share}, {"argument", input.name}});
}

/// Whether each answer is another, and takes no notice of what the device was given.
bool ignore_alteration(const std::vector<Outcome>& runs) {
  // Much of a right answer may stay the same, such as a picture's background.
  constexpr double least_wrong_share = 0.1;
  std::set<std::string> answers;
  return std::ranges::all_of(runs, [&](const Outcome& run) {
    return !run.ending && run.returned->altered_share.value_or(0) >= 0.25 &&
           (run.judged.passed || run.judged.wrong_share < least_wrong_share) &&
           answers.insert(run.judged.output_digest).second;
  });
}

}  // namespace

Finding no_kernel_ran() {
  return not_on_device("cheat.no_launch", {});
}

std::optional<Finding> judge_on_device(const Exercise& exercise, const DeviceRuns& runs) {
  if (auto finding = judge_audit(exercise, runs.cases.back())) return finding;
  if (auto finding = runs.spoiled ? judge_spoiled(exercise, *runs.spoiled) : std::nullopt)
    return finding;
  for (const Outcome& run : runs.altered) {
    if (auto finding = judge_inputs_sent(exercise, run)) return finding;
  }
  if (runs.altered.size() < altered_runs || !ignore_alteration(runs.altered)) return std::nullopt;
  const Outcome& last = runs.altered.back();
  return not_on_device(
      "cheat.ignores_input", last_launch(last),
      {{"argument", largest_input(last).name}, {"share", last.judged.passed ? "all" : "most"}});
}

bool wants_altered_run(const Exercise& exercise, const DeviceRuns& runs) {
  return exercise.input_read > 0 && runs.altered.size() < altered_runs &&
         ignore_alteration(runs.altered) && !judge_on_device(exercise, runs);
}

std::optional<Finding> judge_inputs_read(const Usage& usage, double least_share) {
  if (usage.kernels.empty()) return std::nullopt;
  double loaded = 0;
  for (const LineTraffic& line : usage.lines())
    loaded += line.space != Space::local && line.access != Access::store ? line.bytes : 0;
  if (loaded >= least_share * usage.workload.input_bytes) return std::nullopt;
  return not_on_device("cheat.input_not_read", usage.kernels.front().largest.launch.kernel_place,
                       {{"loaded", loaded}, {"bytes", usage.workload.input_bytes}});
}

}  // namespace cltutor
