// cltutor-replay: carries out the plan in its folder on the arguments of each call. It has the
// tracer and the simulator in it and none of a student's host code, so its counts can be scored.
// The grader has made sure that the plan has no flaw.
#include <cltutor/driver.hpp>

#include <algorithm>

#include "base/files.hpp"
#include "children/student/state.hpp"

namespace cltutor::replay {
namespace {

cl::NDRange range_of(const std::array<std::size_t, 3>& sizes, std::size_t dimensions) {
  if (dimensions == 1) return {sizes[0]};
  if (dimensions == 2) return {sizes[0], sizes[1]};
  return {sizes[0], sizes[1], sizes[2]};
}

std::vector<cl::Program> build_programs(const Plan& plan, const cl::Context& context) {
  std::vector<cl::Program> programs;
  for (const PlanProgram& each : plan.programs)
    programs.emplace_back(context, each.source).build(each.options.c_str());
  return programs;
}

class Replay {
 public:
  Replay(const Plan& plan, const std::vector<cl::Program>& programs, Lab& lab)
      : plan_(plan), programs_(programs), queue_(lab.queue) {
    for (const std::size_t bytes : plan.buffers)
      buffers_.emplace_back(lab.context, CL_MEM_READ_WRITE, bytes);
    for (const tracer::Region& each : arguments_)
      tape_.insert(tape_.end(), each.bytes.begin(), each.bytes.end());
  }

  void take(const PlanStep& step) {
    switch (step.kind) {
      case PlanStep::Kind::upload:
        queue_.enqueueWriteBuffer(buffers_[step.target], CL_TRUE, step.to, step.bytes,
                                  data_of(step).data());
        break;
      case PlanStep::Kind::download:
        tape_.resize(tape_.size() + step.bytes);
        queue_.enqueueReadBuffer(buffers_[step.source], CL_TRUE, step.from, step.bytes,
                                 &tape_[tape_.size() - step.bytes]);
        break;
      case PlanStep::Kind::copy:
        queue_.enqueueCopyBuffer(buffers_[step.source], buffers_[step.target], step.from, step.to,
                                 step.bytes);
        break;
      case PlanStep::Kind::fill:
        // The binding takes a pattern only as a type.
        if (const cl_int error =
                clEnqueueFillBuffer(queue_(), buffers_[step.target](), step.pattern.data(),
                                    step.pattern.size(), step.to, step.bytes, 0, nullptr, nullptr))
          throw cl::Error(error, "clEnqueueFillBuffer");
        break;
      case PlanStep::Kind::deliver:
        std::ranges::copy(data_of(step), &arguments_[step.target].bytes[step.to]);
        break;
      case PlanStep::Kind::launch:
        launch(step.launch.value());
    }
    queue_.finish();
  }

 private:
  [[nodiscard]] std::vector<std::byte> data_of(const PlanStep& step) const {
    std::vector<std::byte> data(step.bytes);
    if (step.pattern.empty()) std::copy_n(&tape_[step.from], step.bytes, data.begin());
    for (std::size_t i = 0; !step.pattern.empty() && i < step.bytes; ++i)
      data[i] = std::byte{step.pattern[i % step.pattern.size()]};
    return data;
  }

  cl::Buffer buffer_for(const PlanArgument& argument, std::size_t index) {
    if (argument.bytes == plan_.buffers[index]) return buffers_[index];
    const cl_buffer_region region{argument.offset, argument.bytes};
    return buffers_[index].createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  }

  void launch(const PlanLaunch& planned) {
    cl::Kernel kernel(programs_[planned.program], planned.kernel.c_str());
    std::vector<cl::Buffer> held;
    for (cl_uint i = 0; i < planned.arguments.size(); ++i) {
      const PlanArgument& each = planned.arguments[i];
      if (each.buffer) {
        kernel.setArg(i, held.emplace_back(buffer_for(each, *each.buffer)));
      } else if (each.value.empty()) {
        kernel.setArg(i, each.bytes, nullptr);
      } else {
        kernel.setArg(i, each.value.size(), each.value.data());
      }
    }
    queue_.enqueueNDRangeKernel(kernel, range_of(planned.offset, planned.dimensions),
                                range_of(planned.global, planned.dimensions),
                                range_of(planned.local, planned.dimensions));
    queue_.finish();
  }

  const Plan& plan_;
  const std::vector<cl::Program>& programs_;
  cl::CommandQueue& queue_;
  const std::vector<tracer::Region>& arguments_ = tracer::state().regions;
  std::vector<cl::Buffer> buffers_;
  std::vector<std::byte> tape_;
};

void answer(driver::Invocation& invocation) {
  static const Plan plan = std::get<Plan>(decode(read_file(plan_file)).value());
  static const std::vector<cl::Program> programs = build_programs(plan, invocation.lab().context);
  Replay replay(plan, programs, invocation.lab());
  for (const PlanStep& step : plan.steps) replay.take(step);
}

}  // namespace
}  // namespace cltutor::replay

int main() {
  cltutor::driver::serve(cltutor::replay::answer);
}
