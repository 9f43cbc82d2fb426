#include "quiz/bench.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "verdict/bus.hpp"
#include "verdict/opencl_errors.hpp"

namespace cltutor::quiz {
namespace {

RunnerOptions simulator_for_scripts(const Kit& kit) {
  if (const std::string problem = kit.simulator_problem(); !problem.empty())
    throw Error("questions get their keys from the simulator, and {}; see `cltutor doctor`",
                problem);
  using enum Feature;
  return {.command = {kit.probe_program(), probe::runs_scripts},
          .setup = {.simulator = kit.kernel_compiler(),
                    .persona = {.max_group_size = Bench::max_group_size, .local_bytes = 49152},
                    .features = {images, opencl_c_3, ordered_atomics, uneven_groups, sub_groups,
                                 sub_group_shuffles, sub_group_ballots},
                    .build_program = false},
          .limits = {.seconds = 60}};
}

/// Empty if nothing happened but what the question is about.
std::string surprise_in(const Outcome& outcome, std::optional<Code> asked_about) {
  for (const Message& event : outcome.trace) {
    if (const auto* const gave_up = std::get_if<SimulatorGaveUp>(&event)) return gave_up->reason;
    const auto* const failure = std::get_if<ApiFailure>(&event);
    if (failure != nullptr && (asked_about != Code::api_error || !failure->log.text.empty())) {
      return failure->call + " failed with " + error_name(failure->error) + ' ' +
             excerpt(failure->log.text, 10);
    }
    // The probe program keeps its kernels on purpose.
    const auto* const fault = std::get_if<Fault>(&event);
    if (fault != nullptr && fault->code != asked_about && fault->code != Code::leak &&
        fault->weight == Fault::Weight::error)
      return "it found " + std::string(name_of(fault->code));
  }
  return outcome.ending ? "it ended early. " + excerpt(outcome.output, 5) : "";
}

}  // namespace

const LaunchTraffic& Seen::traffic() const {
  for (std::size_t at = trace.size(); at-- > 0;) {
    if (const auto* const found = std::get_if<LaunchTraffic>(&trace[at])) return *found;
  }
  throw Error("the simulator counted no launch");
}

const LineTraffic& Seen::line(std::string_view array, Access access) const {
  const LineTraffic* last = nullptr;
  for (const LineTraffic& each : traffic().lines) {
    if (each.memory != array || each.access != access) continue;
    if (last == nullptr || each.place.line > last->place.line) last = &each;
  }
  if (last == nullptr) throw Error("the simulator counted no such access to `{}`", array);
  return *last;
}

double Seen::global_bytes() const {
  double bytes = 0;
  for (const Message& event : trace) {
    const auto* const launch = std::get_if<LaunchTraffic>(&event);
    if (launch == nullptr) continue;
    for (const LineTraffic& each : launch->lines)
      bytes += each.space == Space::global ? each.bytes : 0;
  }
  return bytes;
}

double Seen::bus_bytes() const {
  const BusTraffic bus = model_bus(trace);
  return bus.uploaded() + bus.downloaded();
}

const Fault* Seen::fault(Code code) const {
  static const Fault refused_call{.code = Code::api_error};
  for (const Message& event : trace) {
    if (code == Code::api_error && std::holds_alternative<ApiFailure>(event)) return &refused_call;
    const auto* const found = std::get_if<Fault>(&event);
    if (found != nullptr && found->code == code) return found;
  }
  return nullptr;
}

Bench::Bench(const Kit& kit) : runner_(kit, simulator_for_scripts(kit), kit.parts) {}

Seen Bench::run(const Script& script, std::optional<Code> asked_about) {
  Call call{.arguments = {}, .rules = {.mode = Mode::traffic}};
  std::size_t end = 0;
  const auto pass = [&](const char* name, const void* data, std::size_t bytes) {
    write_at(runner_.exchange(), end, {static_cast<const std::byte*>(data), bytes});
    call.arguments.push_back({.name = name, .type = "char", .bytes = bytes, .offset = end});
    end += bytes;
  };
  pass("source", script.source.data(), script.source.size());
  pass("steps", script.steps.data(), script.steps.size() * sizeof(probe::Step));
  pass("host", script.host.data(), script.host.size() * sizeof(int));
  call.arguments.back().role = Argument::Role::in_out;

  Outcome outcome;
  runner_.call(call, outcome);
  if (const std::string surprise = surprise_in(outcome, asked_about); !surprise.empty())
    throw Error("the simulator could not run a question's code: {}", surprise);
  Seen seen{.trace = std::move(outcome.trace), .host = script.host, .starts = script.starts};
  read_at(runner_.exchange(), call.arguments.back().offset,
          std::as_writable_bytes(std::span(seen.host)));
  return seen;
}

}  // namespace cltutor::quiz
