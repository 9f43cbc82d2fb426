#include "judge/outcome.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "course/exercise.hpp"
#include "judge/build_errors.hpp"
#include "judge/opencl_errors.hpp"
#include "support/text.hpp"

namespace cltutor {
namespace {

std::string on_case(const Outcome& outcome) {
  if (!outcome.started) return " before the function was called";
  return outcome.given.sizes.empty() ? "" : " with " + describe(outcome.given.sizes);
}

std::string reproduce_command(const Outcome& outcome, const OutcomeContext& context) {
  if (context.reproduce.empty()) return "";
  return fmt::format("{} --size {} --seed {}{}", context.reproduce, as_option(outcome.given.sizes),
                     outcome.given.seed, outcome.simulated ? " --simulate" : "");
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

Finding judge_failure(const ApiFailure& failure, const Outcome& outcome, const Locator& locator) {
  if (!failure.build_log.empty() && error_name(failure.error).ends_with("PROGRAM_FAILURE")) {
    return judge_kernel_build(failure, locator);
  }
  const Code code = reports_device_fault(failure) ? Code::crash
                    : failure.only_this_device    ? Code::not_portable
                                                  : Code::api_error;
  const std::string device =
      failure.only_this_device ? " on a simulated GPU with modest limits" : "";
  // A detail either states a fact about the call ("It passes 8 bytes"), or is the cause itself.
  const bool names_cause = !failure.detail.empty() && !failure.detail.starts_with("It ");
  return {
      .code = code,
      .location = locate(failure.place, locator),
      .message = fmt::format(
          "{} at {} fails with {} ({}){}{}. {}", failure.call, mention(failure.place, locator),
          error_name(failure.error), failure.error, on_case(outcome), device,
          names_cause ? failure.detail
                      : trim(failure.detail + "\nThe usual cause: " + usual_cause(failure.error)))};
}

/// A failed call is an error only if the run went wrong: a program may try something and fall back.
std::optional<Finding> judge_failures(const Outcome& outcome, const OutcomeContext& context,
                                      bool was_thrown) {
  std::vector<ApiFailure> failures = events_of<ApiFailure>(outcome.trace);
  if (was_thrown && !failures.empty())
    return judge_failure(failures.back(), outcome, context.locator);
  std::erase_if(failures, [&](const ApiFailure& failure) {
    return is_query(failure) ||
           std::ranges::count(context.expected_errors, error_name(failure.error)) != 0;
  });
  if (failures.empty()) return std::nullopt;
  Finding finding = judge_failure(failures.front(), outcome, context.locator);
  if (outcome.is_right()) finding.severity = Severity::note;
  finding.message += "\nThe program carried on after this error.";
  return finding;
}

std::string explain_signal(int signal) {
  switch (signal) {
    case SIGSEGV:
    case SIGBUS:
      return "It used a pointer that is null, stale or far out of range, or ran out of stack.";
    case SIGABRT:
      return "An assertion failed, or the heap was found damaged.";
    case SIGFPE:
      return "It divided an integer by zero.";
    case SIGILL:
    case SIGTRAP:
      return "It may have reached the end of a function that has to return a value.";
    default:
      return "";
  }
}

std::string last_lines(const std::string& output) {
  std::vector<std::string> lines = lines_of(output);
  lines.erase(lines.begin(), lines.end() - std::min<std::ptrdiff_t>(3, std::ssize(lines)));
  if (lines.empty()) return "";
  return "\nIt printed last:\n  " + replace_all(excerpt(join(lines, "\n"), 3), "\n", "\n  ");
}

std::string describe_crash(const Outcome& outcome, const Died& died, const std::string& where) {
  const Exit& exit = outcome.ending->exit;
  if (!died.exception.empty()) {
    return fmt::format("An exception left the function{}{}:\n  {}", where, on_case(outcome),
                       excerpt(died.exception, 3));
  }
  if (exit.signal == 0) {
    return fmt::format("The program exited with status {}{}{}.{}{}", exit.status, where,
                       on_case(outcome),
                       outcome.given.sizes.empty() ? "" : " The function has to return instead.",
                       last_lines(outcome.output));
  }
  const bool may_be_kernel = where.empty() && !outcome.simulated && exit.signal == SIGSEGV;
  return fmt::format(
      "The program crashed{}{} ({}). {}{}", where, on_case(outcome), strsignal(exit.signal),
      may_be_kernel
          ? "That was outside your host code. On a CPU, kernels run inside the program, and crash "
            "it with a stray index, or with private arrays too large for the stack."
          : explain_signal(exit.signal),
      last_lines(outcome.output));
}

Finding judge_ending(const Outcome& outcome, const Died& died, const Locator& locator) {
  const Location location = locate(died.place, locator);
  const std::string where = location.line == 0 ? "" : " at " + mention(died.place, locator);
  const auto over = [&](const std::string& what, const char* advice) {
    return Finding{.code = Code::limit,
                   .location = location,
                   .message = fmt::format("The program {}{}, and was stopped{}. {}", what,
                                          on_case(outcome), where, advice)};
  };
  const Limits& limits = outcome.limits;
  switch (outcome.ending->cause) {
    case Ending::Cause::time:
      return {
          .code = Code::timeout,
          .location = location,
          .message = fmt::format(
              "The function did not return within {:.0f} seconds{}, and was stopped{}. Look for "
              "a loop that never ends, on the host or in a kernel that it waits for, or a wait "
              "for an event that nothing sets.",
              limits.seconds, on_case(outcome), where)};
    case Ending::Cause::output:
      return over("flooded its output (the limit is " +
                      byte_size(static_cast<double>(limits.output_bytes)) + ")",
                  "Look for printing in a loop that never ends.");
    case Ending::Cause::messages:
      return over("made hundreds of thousands of OpenCL calls", "Look for a loop that never ends.");
    case Ending::Cause::memory:
      return over("used more than " + byte_size(static_cast<double>(limits.memory_bytes)),
                  "Look for a size that wrapped around, or a loop that keeps allocating.");
    case Ending::Cause::processes:
      return over(fmt::format("started more than {} processes", limits.processes),
                  "An exercise needs none.");
    case Ending::Cause::exited:
      break;
  }
  return {
      .code = Code::crash, .location = location, .message = describe_crash(outcome, died, where)};
}

Finding judge_wrong_answer(const Outcome& outcome, const Locator& locator) {
  Finding finding{.code = Code::wrong_result,
                  .message = fmt::format("With {} and seed {}{}: {}", describe(outcome.given.sizes),
                                         outcome.given.seed,
                                         outcome.simulated ? ", on the simulated device" : "",
                                         outcome.judged.message)};
  const std::vector<Launch> launches = events_of<Launch>(outcome.trace);
  if (launches.empty()) {
    if (outcome.returned->launches == 0) finding.message += "\nNo kernel was launched.";
    return finding;
  }
  const Launch& launch = launches.back();
  finding.location = locate(launch.place, locator);
  const bool fetches =
      std::ranges::any_of(events_of<Transfer>(outcome.trace), [](const Transfer& each) {
        return each.kind == Transfer::Kind::read || each.kind == Transfer::Kind::map_read ||
               each.kind == Transfer::Kind::map_write;
      });
  if (!fetches) {
    finding.message += "\nNothing reads or maps a buffer, so the result stays on the device.";
  } else if (outcome.judged.has_unwritten && outcome.judged.wrong_share < 1) {
    finding.message += fmt::format(
        "\nThe launch at {} has a range of {}.{}", mention(launch.place, locator),
        fmt::join(std::span(launch.global).first(std::min<std::size_t>(launch.dimensions, 3)),
                  " x "),
        launch.dimensions > 1 ? " Check that it covers the data, and that dimension 0 means the "
                                "same there as in the kernel."
                              : " Check that it covers the data, and that all of it is read back.");
  }
  return finding;
}

}  // namespace

Findings judge_faults(const Outcome& outcome, const OutcomeContext& context) {
  Findings findings;
  for (const Fault& fault : events_of<Fault>(outcome.trace)) {
    if (fault.weight == Fault::Weight::suspected || fault.weight == Fault::Weight::clue) continue;
    // A store that missed its array leaves the right element undefined.
    if (fault.code == Code::uninitialized_read && has_error(findings, Code::out_of_bounds))
      continue;
    const bool is_error = fault.weight == Fault::Weight::error ||
                          (fault.code == Code::map_misuse && context.unmap_all);
    findings.push_back(render(fault, is_error ? Severity::error : Severity::note, context.locator));
  }
  return findings;
}

Findings judge_outcome(const Outcome& outcome, const OutcomeContext& context) {
  Findings findings = judge_faults(outcome, context);
  if (simulator_failure(outcome)) return findings;
  const std::vector<Died> deaths = events_of<Died>(outcome.trace);
  const Died died = deaths.empty() ? Died{} : deaths.front();

  const std::optional<Finding> failure = judge_failures(outcome, context, died.opencl_exception);
  if (failure) findings.push_back(*failure);
  if (outcome.ending && !(failure && died.opencl_exception) &&
      !has_error(findings, Code::timeout)) {
    findings.push_back(judge_ending(outcome, died, context.locator));
    findings.back().reproduce = outcome.started ? reproduce_command(outcome, context) : "";
  } else if (!outcome.ending && !outcome.judged.passed) {
    findings.push_back(judge_wrong_answer(outcome, context.locator));
    findings.back().reproduce = reproduce_command(outcome, context);
  }

  const auto first_error = std::ranges::find(findings, Severity::error, &Finding::severity);
  for (const Fault& fault : events_of<Fault>(outcome.trace)) {
    if (fault.weight != Fault::Weight::clue || first_error == findings.end()) continue;
    first_error->clues.push_back(render(fault, Severity::note, context.locator).message);
  }
  return findings;
}

std::optional<std::string> simulator_failure(const Outcome& outcome) {
  if (!outcome.simulated || !outcome.ending) return std::nullopt;
  const std::vector<SimulatorGaveUp> reasons = events_of<SimulatorGaveUp>(outcome.trace);
  if (!reasons.empty()) return reasons.front().reason;
  // A crash with none of the program's own code on the stack is in one of Oclgrind's threads.
  const auto is_own = [](std::uint64_t frame) { return frame != 0; };
  for (const Died& died : events_of<Died>(outcome.trace)) {
    if (outcome.ending->cause != Ending::Cause::exited || died.signal == 0) continue;
    if (std::ranges::none_of(died.place.frames, is_own)) return "Oclgrind crashed on this kernel";
  }
  return std::nullopt;
}

std::optional<Finding> judge_sanitizer_report(const std::string& output) {
  constexpr std::string_view address = "ERROR: AddressSanitizer: ";
  constexpr std::string_view behaviour = "runtime error: ";
  const std::size_t at = std::min(output.find(address), output.find(behaviour));
  if (at == std::string::npos) return std::nullopt;
  const bool is_address = output.compare(at, address.size(), address) == 0;
  const std::size_t start = at + (is_address ? address : behaviour).size();
  std::string what =
      output.substr(start, output.find_first_of(is_address ? " \n" : "\n", start) - start);
  if (what == "SEGV" || what == "ABRT" || what == "FPE") return std::nullopt;  // Nothing new.
  if (what == "use-after-poison") what = "an access past the end of an argument";

  const std::size_t line_start = output.rfind('\n', at) + 1;
  const Location location = first_own_line(output.substr(line_start));
  if (location.line == 0) return std::nullopt;
  return Finding{.code = Code::crash,
                 .location = location,
                 .message = fmt::format("Run again under {}, it stops at {}:{}: {}.",
                                        is_address ? "AddressSanitizer" : "UBSan", location.file,
                                        location.line, excerpt(what, 1))};
}

}  // namespace cltutor
