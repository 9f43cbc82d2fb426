#include "children/student/state.hpp"

#include <execinfo.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/os.hpp"
#include "children/student/stand_ins.hpp"

namespace cltutor::tracer {

// These two are never destroyed: a program may call OpenCL from its static destructors.
State& state() {
  static auto* const shared = new State;
  return *shared;
}

Bridge& bridge() {
  static auto* const shared = new Bridge;
  return *shared;
}

std::size_t executable_frames(std::span<std::uint64_t> frames) {
  static const os::LoadedExecutable executable = os::loaded_executable();
  std::array<void*, 64> stack{};
  std::size_t count = 0;
  for (void* const frame : std::span(stack).first(backtrace(stack.data(), stack.size()))) {
    const auto address = reinterpret_cast<std::uintptr_t>(frame);
    if (address < executable.begin || address >= executable.end || count == frames.size()) continue;
    frames[count++] = address - executable.bias - 1;  // Into the call, not after it.
  }
  return count;
}

Place here() {
  if (state().mode == Mode::timed) return {};
  Place place{.frames = std::vector<std::uint64_t>(12)};
  place.frames.resize(executable_frames(place.frames));
  return place;
}

void record(const Message& event) {
  if (state().mode != Mode::timed) tell_grader(event);
}

void report(const Fault& fault) {
  const Remark& said = fault.statement;
  std::string key =
      fmt::format("{} {} {} {} {}", name_of(fault.code), static_cast<int>(fault.weight),
                  said.here.line, said.there.line, fmt::join(said.here.frames, ","));
  if (fault.launch) key += fault.launch->kernel + fault.launch->program;
  if (fault.weight == Fault::Weight::clue) key += encode(Fault{.statement = said});
  if (state().reported.insert(key).second) record(fault);
}

void give_up(const std::string& reason) {
  tell_grader(SimulatorGaveUp{reason});
  std::fflush(nullptr);
  _exit(1);
}

cl_int outcome(const char* call, cl_int error, const Detail& detail) {
  if (error != CL_SUCCESS) {
    tell_grader(ApiFailure{.call = call,
                           .error = error,
                           .details = detail.remarks,
                           .details_name_cause = detail.is_cause,
                           .place = here(),
                           .device = shown_device()});
  }
  return error;
}

std::shared_ptr<Memory> memory_of(cl_mem handle) {
  const auto found = state().memories.find(handle);
  return found == state().memories.end() ? nullptr : found->second;
}

}  // namespace cltutor::tracer
