// cltutor-probe: lists devices, or runs the probes, scripts or experiments that the grader asks
// for.
#include <cltutor/driver.hpp>

#include "base/messages/message.hpp"
#include "base/messages/resident.hpp"
#include "base/messages/script_step.hpp"
#include "children/probe/experiment.hpp"
#include "children/probe/resident.hpp"
#include "children/probe/routines.hpp"
#include "children/probe/script.hpp"
#include "children/student/devices.hpp"

namespace cltutor::probe {
namespace {

void run(driver::Invocation& invocation) {
  run_probe(invocation.lab(), invocation.next<Request>());
}

}  // namespace
}  // namespace cltutor::probe

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape)
  using namespace cltutor;
  if (count == 1) driver::serve(probe::run);
  if (std::string_view(arguments[1]) == probe::runs_scripts) driver::serve(probe::run_script);
  if (std::string_view(arguments[1]) == runs_playground) return probe::run_experiment();
  if (std::string_view(arguments[1]) == resident::argument) return probe::stay_resident();
  const std::vector<cl::Device> devices = runner::all_devices();
  for (std::size_t i = 0; i < devices.size(); ++i) tell_grader(runner::describe(devices[i], i));
  tell_grader(Ready{});
  hear_grader();  // The drivers stay awake until it hangs up.
}
