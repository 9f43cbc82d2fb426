// The stages `build` and `safety`.
#include <fmt/format.h>

#include "base/text.hpp"
#include "course/submission.hpp"
#include "verdict/build_errors.hpp"
#include "verdict/run_findings.hpp"
#include "verdict/stages.hpp"

namespace cltutor {
namespace {

constexpr std::array suspects{Code::missing_wait, Code::map_misuse, Code::host_pointer_unsynced,
                              Code::uninitialized_read};

std::optional<Fault> last_suspicion(const Outcome& run, Code code) {
  std::optional<Fault> last;
  for (const Fault& fault : events_of<Fault>(run.trace)) {
    if (fault.code == code && fault.weight == Fault::Weight::suspected) last = fault;
  }
  return last;
}

/// The suspected mistake whose pardon has changed the answer.
std::optional<Fault> proven_cause(const SimulatedCase& each) {
  const Judged& wrong = each.run.judged;
  for (const auto& [code, pardoned] : each.pardoned) {
    // Undefined data is guilty if it reaches the answer at all. The others leave stale or poisoned
    // data behind in right programs too, so they are guilty only if the pardon helps.
    const bool is_cause =
        code == Code::uninitialized_read
            ? pardoned.judged.output_digest != wrong.output_digest
            : pardoned.is_right() || pardoned.judged.wrong_share < wrong.wrong_share;
    if (!pardoned.ending && is_cause) return last_suspicion(each.run, code);
  }
  return std::nullopt;
}

bool has_cause(const Findings& findings) {
  return std::ranges::any_of(findings, [](const Finding& each) {
    return each.is_error() && each.code != Code::wrong_result;
  });
}

/// The kernel built on the real device, so what the simulator refuses is more than the exercise
/// allows.
std::optional<Finding> judge_refused_kernel(const Evidence& evidence, const Outcome& run) {
  const std::vector<ApiFailure> failures = events_of<ApiFailure>(run.trace);
  if (run.started || failures.empty() || failures.front().log.text.empty()) return std::nullopt;
  Finding finding = judge_kernel_build(failures.front());
  if (!evidence.device_lacks.empty()) return finding;
  finding.code = Code::not_portable;
  finding.account.insert(finding.account.begin(), {"build.only_on_device"});
  return finding;
}

/// With no answer to check, a USE_HOST_PTR buffer is unsynced if nothing ever looks at what the
/// last kernel wrote to it.
bool leaves_host_pointer_unread(const Trace& trace, const Place& made) {
  std::set<int> buffers;
  for (const BufferMade& each : events_of<BufferMade>(trace)) {
    if (each.place.frames == made.frames) buffers.insert(each.buffer);
  }
  std::set<int> unread;
  for (const Message& event : trace) {
    if (const auto* launch = std::get_if<Launch>(&event)) {
      for (const int id : launch->may_read) unread.erase(id);
      unread.insert(launch->may_write.begin(), launch->may_write.end());
    } else if (const auto* transfer = std::get_if<Transfer>(&event)) {
      buffers.erase(transfer->kind == Transfer::Kind::copy ? transfer->source : transfer->buffer);
    }
  }
  return std::ranges::any_of(buffers, [&](int id) { return unread.contains(id); });
}

/// In the place of a wrong answer comes its cause, if one is known.
Findings judge_case(const Exercise& exercise, const Evidence& evidence, const SimulatedCase& each) {
  const Outcome& run = each.run;
  Findings findings = judge_run(exercise, evidence, run);
  if (run.is_whole_program() && !run.ending) {
    for (const Fault& fault : events_of<Fault>(run.trace)) {
      if (fault.code == Code::host_pointer_unsynced && fault.weight == Fault::Weight::suspected &&
          leaves_host_pointer_unread(run.trace, fault.statement.there)) {
        findings.push_back(found(fault, Severity::error));
      }
    }
  }
  if (run.ending || run.judged.passed || run.is_whole_program()) return findings;
  const Finding wrong = findings.back();
  findings.pop_back();
  if (!has_error(findings)) {
    const std::optional<Fault> cause = proven_cause(each);
    findings.push_back(cause ? found(*cause, Severity::error) : wrong);
    findings.back().clues = wrong.clues;
    findings.back().input = wrong.input;
  }
  for (Finding& finding : findings) finding.cells = wrong.cells;
  return findings;
}

/// A program in which no kernel was looked at has not passed, and no launch is left out in silence.
void describe_program(StageResult& safety, const Evidence& evidence, const Trace& trace) {
  const std::size_t launches = events_of<Launch>(trace).size();
  const std::size_t checked = events_of<LaunchTraffic>(trace).size();
  safety.detail = fmt::format("the program exited with status {}", evidence.exit_status);
  if (checked == 0) safety.status = Status::skipped;
  if (launches == 0) {
    safety.detail = "no kernel ran; " + safety.detail;
  } else if (checked < launches) {
    safety.detail =
        fmt::format("{} of {} launches checked in full; {}", checked, launches, safety.detail);
  }
}

}  // namespace

void StageResult::add(const Exercise& exercise, const Evidence& evidence, const Outcome& run) {
  append(findings, judge_run(exercise, evidence, run));
  last_run = &run;
}

StageResult judge_build(const Exercise& exercise, const Evidence& evidence) {
  const BuildEvidence& build = evidence.build;
  StageResult result{.findings = host_warnings(build.warnings)};
  if (build.failure) result.findings.push_back(judge_host_failure(build, exercise));
  if (build.kernel) {
    const std::vector<ApiFailure> failures = events_of<ApiFailure>(build.kernel->trace);
    const auto logged =
        std::ranges::find_if(failures, [](const auto& each) { return !each.log.text.empty(); });
    result.findings.push_back(
        logged != failures.end()
            ? judge_kernel_build(*logged)
            : found(Code::kernel_build_error, {"build.past_limit", {}, {kernel_file, 1}}));
  }
  // The simulator's compiler warns alike on every machine.
  const Outcome* const first = !evidence.safety.empty()          ? &evidence.safety.front().run
                               : !evidence.results.cases.empty() ? &evidence.results.cases.front()
                                                                 : nullptr;
  if (first == nullptr || has_error(result.findings)) return result;
  for (const ProgramBuilt& built : events_of<ProgramBuilt>(first->trace))
    append(result.findings, kernel_warnings(built.log));
  return result;
}

std::optional<Code> next_suspect(const StageResult& safety, const Exercise& exercise,
                                 const Evidence& evidence, const SimulatedCase& each) {
  if (each.run.ending || each.run.judged.passed || has_cause(safety.findings)) return std::nullopt;
  const Findings findings = judge_case(exercise, evidence, each);
  if (findings.empty() || findings.back().code != Code::wrong_result || has_cause(findings))
    return std::nullopt;
  for (const Code code : suspects) {
    if (!each.pardoned.contains(code) && last_suspicion(each.run, code)) return code;
  }
  return std::nullopt;
}

void add_simulated(StageResult& safety, const Exercise& exercise, const Evidence& evidence,
                   const SimulatedCase& each) {
  const Outcome& run = each.run;
  if (const std::optional<Finding> refused = judge_refused_kernel(evidence, run))
    return safety.findings.push_back(*refused);
  if (const std::optional<std::string> failure = simulator_failure(run)) {
    safety.status = Status::skipped;
    safety.detail = *failure;
  } else {
    safety.last_run = &run;
  }
  // One wrong answer with its cause is enough; later cases may still break other rules.
  append(safety.findings, has_cause(safety.findings) && !run.ending
                              ? judge_faults(exercise, run)
                              : judge_case(exercise, evidence, each));
}

StageResult judge_safety(const Exercise& exercise, const Evidence& evidence) {
  StageResult safety{.detail =
                         counted(evidence.safety.size(), "small input") + " in the simulator"};
  for (const SimulatedCase& each : evidence.safety) {
    if (each.run.is_whole_program()) describe_program(safety, evidence, each.run.trace);
    add_simulated(safety, exercise, evidence, each);
  }
  return safety;
}

}  // namespace cltutor
