#include "children/student/control.hpp"

#include <cstdlib>

#include "base/os.hpp"
#include "children/student/audit.hpp"
#include "children/student/downloads.hpp"
#include "children/student/mappings.hpp"
#include "children/student/recorder.hpp"
#include "children/student/scheduler.hpp"
#include "children/student/specialisation.hpp"
#include "children/student/stand_ins.hpp"
#include "children/student/timeline.hpp"

namespace cltutor::tracer {
namespace {

/// Under `cltutor inspect` there is no runner, and loading this library begins the one call.
[[gnu::constructor]] void trace_whole_program() {
  if (child_setup().whole_program) begin_call({.mode = Mode::inspect}, {});
}

}  // namespace

void begin_call(const Rules& rules, std::vector<Region> regions) {
  const Lock lock;
  state().mode = rules.mode;
  state().regions = std::move(regions);
  state().reported.clear();
  // What was asked before the first call, the lab has asked. A program may remember its answers.
  static bool is_first = true;
  if (std::exchange(is_first, false))
    state().asked_device_kind = bridge().asked_for_doubles = false;
  bridge().rules = rules;
  bridge().steps = 0;
  bridge().launches = rules.launches_before;
  begin_audit();
  begin_plan();
  choose_specialisation(rules.mode);
}

void show_stand_ins(void* worker, std::vector<StandIn> devices) {
  const Lock lock;
  present(static_cast<cl_device_id>(worker), std::move(devices));
}

double read_clock() {
  if (!simulating()) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  }
  const Lock lock;
  return timeline().read_clock();
}

void note_first_use() {
  static bool first = true;
  if (!child_setup().whole_program || !std::exchange(first, false)) return;
  tell_grader(Started{os::own_executable()});
  install_last_words();
  std::atexit([] { end_call(); });
}

Returned end_call() {
  const Lock lock;
  Returned returned;
  if (simulating()) {
    scheduler().finish_call();
    report_open_mappings();
    report_watched_store();
    report_leaks();
    end_plan();
  } else {
    drain_device(returned);
  }
  end_audit(returned);
  return returned;
}

}  // namespace cltutor::tracer
