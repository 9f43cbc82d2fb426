#include "verdict/run_findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "verdict/build_errors.hpp"
#include "verdict/opencl_errors.hpp"

namespace cltutor {
namespace {

void set_input(Findings& findings, const Outcome& run) {
  if (run.given.sizes.empty() || !run.started) return;
  // `run --simulate` has a smaller device than `traffic`, and counts nothing.
  const auto seed = run.given.mode == Mode::traffic ? std::nullopt : std::optional(run.given.seed);
  for (Finding& finding : findings) finding.input = {run.given.sizes, seed, run.simulated};
}

bool is_query(const ApiFailure& failure) {
  return failure.call.starts_with("clGet") && failure.call != "clGetEventProfilingInfo";
}

/// NVIDIA reports a kernel's bad access as an error of whichever call waits next.
bool reports_device_fault(const ApiFailure& failure) {
  const std::string name = error_name(failure.error);
  const bool waits = failure.call == "clFinish" || failure.call == "clWaitForEvents" ||
                     contains(failure.call, "Read") || contains(failure.call, "Map");
  return waits && (name == "CL_OUT_OF_RESOURCES" || name == "CL_INVALID_COMMAND_QUEUE" ||
                   !name.starts_with("CL_"));
}

bool lacks_memory(const ApiFailure& failure) {
  const std::string name = error_name(failure.error);
  return name == "CL_MEM_OBJECT_ALLOCATION_FAILURE" || name == "CL_OUT_OF_HOST_MEMORY";
}

Figures figures_of(const ApiFailure& failure) {
  return {{"call", failure.call}, {"error", error_name(failure.error)}, {"number", failure.error}};
}

Finding judge_failure(const ApiFailure& failure, const Outcome& run) {
  const std::string name = error_name(failure.error);
  if (!failure.log.text.empty() && name.ends_with("PROGRAM_FAILURE"))
    return judge_kernel_build(failure);
  const Code code = reports_device_fault(failure) ? Code::crash
                    : failure.only_this_device    ? Code::not_portable
                                                  : Code::api_error;
  Figures figures = figures_of(failure);
  if (!run.started) figures.emplace_back("early", true);
  if (failure.only_this_device) figures.emplace_back("modest", true);
  Finding finding = found(code, {"call.fails", figures, failure.place});
  std::ranges::copy(failure.details, std::back_inserter(finding.account));
  if (failure.details.empty() || !failure.details_name_cause)
    finding.advice = {{"call.usual_cause", figures}};
  finding.device = failure.device;
  return finding;
}

/// Whether a whole program did more with OpenCL after its first failure.
bool goes_on_after(const ApiFailure& failure, const Trace& trace) {
  bool has_failed = false;
  return std::ranges::any_of(trace, [&](const Message& event) {
    const auto* const each = std::get_if<ApiFailure>(&event);
    has_failed |= each != nullptr && each->place == failure.place;
    return has_failed &&
           (std::holds_alternative<Launch>(event) || std::holds_alternative<Transfer>(event));
  });
}

/// A failed call is an error only if the run went wrong: a program may try something and fall back.
std::optional<Finding> judge_failures(const Exercise& exercise, const Outcome& run,
                                      bool was_thrown) {
  std::vector<ApiFailure> failures = events_of<ApiFailure>(run.trace);
  if (was_thrown && !failures.empty()) return judge_failure(failures.back(), run);
  std::erase_if(failures, [&](const ApiFailure& failure) {
    return is_query(failure) ||
           std::ranges::count(exercise.expected_errors, error_name(failure.error)) != 0;
  });
  if (failures.empty()) return std::nullopt;
  Finding finding = judge_failure(failures.front(), run);
  if (run.is_right()) finding.severity = Severity::note;
  if ((run.returned && !run.is_whole_program()) || goes_on_after(failures.front(), run.trace))
    finding.advice.push_back({"call.carried_on"});
  return finding;
}

bool must_unmap(const Exercise& exercise) {
  const auto set = exercise.budgets.find("unmap_all");
  return set != exercise.budgets.end() && std::get<bool>(set->second.value);
}

}  // namespace

Findings judge_faults(const Exercise& exercise, const Outcome& run) {
  Findings findings;
  for (const Fault& fault : events_of<Fault>(run.trace)) {
    if (fault.weight == Fault::Weight::suspected || fault.weight == Fault::Weight::clue) continue;
    const bool is_error = fault.weight == Fault::Weight::error ||
                          (fault.code == Code::map_misuse && must_unmap(exercise));
    const Finding finding = found(fault, is_error ? Severity::error : Severity::note);
    // A store that missed its array leaves the right element undefined.
    const auto missed_it = [&](const Finding& earlier) {
      return earlier.code == Code::out_of_bounds &&
             (!run.is_whole_program() || earlier.kernel() == finding.kernel());
    };
    // A program that gives up need not wait for anything.
    const bool is_moot = fault.statement.topic == "wait.at_exit" && !run.judged.passed;
    if (is_moot ||
        (fault.code == Code::uninitialized_read && std::ranges::any_of(findings, missed_it)))
      continue;
    findings.push_back(finding);
  }
  // Technique is judged where the input is large and regular, and all else where answers are whole.
  for (const Fault& refusal : run.judged.refusals) {
    if (is_about_speed(refusal.code) == (run.given.mode == Mode::traffic))
      findings.push_back(found(refusal, Severity::error));
  }
  set_input(findings, run);
  return findings;
}

Findings judge_run(const Exercise& exercise, const Evidence& evidence, const Outcome& run) {
  Findings findings = judge_faults(exercise, run);
  if (simulator_failure(run)) return findings;
  const std::vector<Died> deaths = events_of<Died>(run.trace);
  const Died died = deaths.empty() ? Died{} : deaths.front();

  const std::optional<Finding> failure = judge_failures(exercise, run, died.opencl_exception);
  if (failure) findings.push_back(*failure);
  if (run.ending && !(failure && died.opencl_exception) &&
      !has_error(findings, {Code::timeout, Code::deadlock})) {
    findings.push_back(judge_ending(run, died));
  } else if (!run.ending && !run.judged.passed && !run.is_whole_program()) {
    // A program's own exit status is its business: it may be its way of reporting a result.
    findings.push_back(judge_wrong_answer(exercise, evidence, run));
  }
  set_input(findings, run);

  for (const Fault& clue : events_of<Fault>(run.trace)) {
    const auto may_be_caused = [&](const Finding& each) {
      return each.is_error() &&
             (!run.is_whole_program() || !clue.launch || each.kernel() == clue.launch->kernel);
    };
    const auto error = std::ranges::find_if(findings, may_be_caused);
    if (clue.weight == Fault::Weight::clue && error != findings.end())
      error->clues.push_back(clue.statement);
  }
  return findings;
}

std::optional<Remark> ignored_query(const Outcome& run) {
  for (const ApiFailure& failure :
       run.returned ? events_of<ApiFailure>(run.trace) : std::vector<ApiFailure>{}) {
    // That a platform has no device of some kind is an answer too.
    if (!is_query(failure) || failure.call.ends_with("IDs")) continue;
    Figures figures = figures_of(failure);
    for (const Remark& detail : failure.details)
      std::ranges::copy(detail.figures, std::back_inserter(figures));
    return Remark{"clue.ignored_query", figures, failure.place};
  }
  return std::nullopt;
}

std::optional<std::string> simulator_failure(const Outcome& run) {
  if (!run.simulated || !run.ending) return std::nullopt;
  const std::vector<SimulatorGaveUp> reasons = events_of<SimulatorGaveUp>(run.trace);
  return reasons.empty() ? std::nullopt : std::optional(reasons.front().reason);
}

bool ran_into_limit(const Outcome& run) {
  return run.ending && (run.ending->cause != Ending::Cause::exited ||
                        std::ranges::any_of(events_of<ApiFailure>(run.trace), lacks_memory));
}

std::optional<std::string> device_failure(const Evidence& evidence, const Outcome& run) {
  if (run.simulated || run.is_right()) return std::nullopt;
  // A share so small leaves room even if the buffers of all earlier cases have leaked.
  constexpr std::size_t small_share = 32;
  double held = 0;
  for (const BufferMade& made : events_of<BufferMade>(run.trace))
    held += static_cast<double>(made.bytes);
  const bool holds_little = held * small_share < static_cast<double>(evidence.device.memory_bytes);
  for (const ApiFailure& failure : events_of<ApiFailure>(run.trace)) {
    const bool is_the_labs = !run.started && !is_query(failure) && failure.log.text.empty() &&
                             located(failure.place, evidence.lines).line == 0;
    if (is_the_labs || (holds_little && lacks_memory(failure)))
      return fmt::format("{} failed with {}", failure.call, error_name(failure.error));
  }
  return std::nullopt;
}

}  // namespace cltutor
