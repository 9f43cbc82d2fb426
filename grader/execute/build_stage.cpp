#include <future>

#include "base/error.hpp"
#include "base/no_verdict.hpp"
#include "base/text.hpp"
#include "execute/build/resident.hpp"
#include "execute/subject.hpp"
#include "verdict/opencl_errors.hpp"

namespace cltutor {
namespace {

/// Builds kernel.cl in a program of our own. That needs no host code, so it can start at once, and
/// it leaves the driver's cache warm. Returns the run if that fails.
std::optional<Outcome> build_kernel(const Subject& subject) {
  const Kit& kit = subject.builder.kit();
  if (subject.options.is_awaited && subject.exercise.builds_program &&
      build_with_resident(kit, subject.options.device, subject.exercise.required,
                          subject.submission.files.at(kernel_file)))
    return {};
  const SubmissionCopy folder(subject.submission, subject.options.sandbox);
  RunnerOptions options{.command = {kit.probe_program()},
                        .setup = {.features = subject.exercise.required,
                                  .device = subject.options.device.index,
                                  .kernel_file = folder.path() / kernel_file,
                                  .build_program = subject.exercise.builds_program},
                        .limits = compiler_limits,
                        .sandbox = subject.options.sandbox};
  options.limits.seconds /= start_allowance;
  options.limits.shared = {.first_bytes = &subject.device_bytes};
  Outcome outcome;
  if (Runner(kit, std::move(options), folder.path()).start(outcome)) return {};

  std::string why = excerpt(outcome.output, 5);
  for (const ApiFailure& failure : events_of<ApiFailure>(outcome.trace)) {
    if (failure.call == "clBuildProgram" && !failure.log.text.empty()) {
      const std::string log = lower_case(failure.log.text);
      if (tells_of_shortage(outcome.output + failure.log.text) ||
          (!contains(log, "error") && !contains(log, "fatal"))) {
        give_no_verdict("the driver's compiler failed without naming a mistake", failure.log.text);
      }
      return outcome;
    }
    why = fmt::format("{} failed with {}.", failure.call, error_name(failure.error));
  }
  // The disk is shared with the host code, which is already running in the simulator.
  if (outcome.ending->cause == Ending::Cause::disk) return {};
  if (outcome.ending->cause != Ending::Cause::exited) return outcome;
  throw Error(
      "{} could not be set up; this is not about your answer. {} Try another --device, or "
      "`cltutor doctor`.",
      subject.options.device.name, why);
}

}  // namespace

BuildEvidence build_stage(Subject& subject, const Evidence& setting, Builder::Flavour flavour,
                          const std::function<void()>& on_host_built) {
  subject.options.on_step("compiling");
  const bool builds_kernel = !subject.options.kernel_is_built && setting.device_lacks.empty();
  auto kernel = std::async(std::launch::async,
                           [&] { return builds_kernel ? build_kernel(subject) : std::nullopt; });
  auto checker =
      std::async(std::launch::async, [&] { return subject.builder.checker(subject.exercise); });
  BuildEvidence build;
  try {
    const Builder::Program program =
        subject.options.host_program ? subject.options.host_program()
                                     : subject.builder.runner(subject.exercise, subject.submission,
                                                              flavour, subject.options.sandbox);
    subject.runner = program.file;
    build.warnings = program.warnings;
  } catch (const CompileFailure& failure) {
    build.failure = failure.tool;
    build.symbols = failure.symbols;
  }
  subject.checker = checker.get();
  if (!build.failure) on_host_built();
  build.kernel = kernel.get();
  return build;
}

}  // namespace cltutor
