// The main loop of the student's process.
#include <cltutor/driver.hpp>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <iostream>
#include <list>

#include "base/messages/message.hpp"
#include "children/student/argument_memory.hpp"
#include "children/student/control.hpp"
#include "children/student/devices.hpp"
#include "children/student/lab_program.hpp"
#include "children/student/state.hpp"

namespace cltutor::driver {
namespace {

Lab make_lab(const std::string& kernel_source) {
  Lab lab;
  lab.device = runner::all_devices().at(child_setup().device);
  lab.context = cl::Context(lab.device);
  lab.queue = cl::CommandQueue(lab.context, lab.device);
  // Some of the binding's functions, such as cl::copy, use these.
  cl::Platform::setDefault(cl::Platform(lab.device.getInfo<CL_DEVICE_PLATFORM>()));
  cl::Device::setDefault(lab.device);
  cl::Context::setDefault(lab.context);
  cl::CommandQueue::setDefault(lab.queue);
  tracer::state().default_contexts.insert(lab.context());
  if (child_setup().build_program)
    lab.program = runner::build_lab_program(lab.context, kernel_source, child_setup().features);
  return lab;
}

double others_processor_seconds() {
  const auto read = [](clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
  };
  const double own = read(CLOCK_THREAD_CPUTIME_ID);
  return read(CLOCK_PROCESS_CPUTIME_ID) - own;
}

Returned answer(const Call& call, Lab& lab, const std::string& kernel_source,
                void (*drive)(Invocation&)) {
  std::list<runner::ArgumentMemory> memories;
  std::vector<tracer::Region> regions;
  std::vector<std::span<std::byte>> arguments;
  for (const Argument& argument : call.arguments) {
    arguments.push_back(memories.emplace_back(argument).bytes());
    regions.push_back({argument, arguments.back()});
  }
  Invocation invocation(lab, kernel_source, std::move(arguments));

  tracer::show_stand_ins(lab.device(), call.stand_ins);
  tracer::begin_call(call.rules, std::move(regions));
  const double worked = others_processor_seconds();
  const auto start = std::chrono::steady_clock::now();
  drive(invocation);
  Returned returned = tracer::end_call();
  returned.wall_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  returned.driver_seconds = others_processor_seconds() - worked;

  for (const runner::ArgumentMemory& memory : memories) {
    if (call.rules.mode != Mode::timed) memory.check();
    memory.hand_back();
  }
  return returned;
}

}  // namespace

double seconds() {
  return tracer::read_clock();
}

void serve(void (*drive)(Invocation&)) {
  // What was printed before a crash is the student's best clue.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  tracer::install_last_words();
  const std::string& kernel_file = child_setup().kernel_file;
  const std::string kernel_source = kernel_file.empty() ? "" : runner::read_kernel(kernel_file);
  Lab lab = make_lab(kernel_source);
  tracer::install_last_words();
  tell_grader(Ready{});

  while (const std::optional<Message> request = hear_grader()) {
    const Returned returned = answer(std::get<Call>(*request), lab, kernel_source, drive);
    std::cout.flush();
    std::fflush(nullptr);
    tell_grader(returned);
  }
  _exit(0);
}

}  // namespace cltutor::driver
