#include "children/probe/script.hpp"

#include <cstring>
#include <map>

#include "base/messages/script_step.hpp"

namespace cltutor::probe {
namespace {

/// Many scripts share a kernel, and differ in its arguments.
cl::Kernel& kernel_in(const Lab& lab, const std::string& source) {
  static std::map<std::string, cl::Kernel> built;
  if (!built.contains(source)) {
    cl::Program program(lab.context, source);
    program.build(source.starts_with(opencl_3_mark) ? "-cl-std=CL3.0" : "-cl-std=CL1.2");
    std::vector<cl::Kernel> kernels;
    program.createKernels(&kernels);
    built.emplace(source, kernels.at(0));
  }
  return built.at(source);
}

cl::NDRange range_of(const std::array<std::size_t, 2>& size) {
  return size[1] == 0 ? cl::NDRange(size[0]) : cl::NDRange(size[0], size[1]);
}

class ScriptRun {
 public:
  ScriptRun(const Lab& lab, std::string source, std::span<int> host)
      : lab_(lab), source_(std::move(source)), host_(host) {}

  void make(const Step& step) {
    int* const pointer = step.has_pointer ? host_.subspan(step.host_word).data() : nullptr;
    switch (step.call) {
      case Step::Call::buffer:
        buffers_.emplace_back();
        buffers_.back() = cl::Buffer(lab_.context, step.flags, step.bytes, pointer);
        return;
      case Step::Call::image:
        buffers_.emplace_back(cl::Image2D(lab_.context, step.flags, {CL_R, CL_SIGNED_INT32},
                                          step.bytes / sizeof(int), 1, 0, pointer));
        return;
      case Step::Call::write:
        queue(0).enqueueWriteBuffer(buffer(step), CL_TRUE, 0, step.bytes, pointer);
        return;
      case Step::Call::read:
        queue(0).enqueueReadBuffer(buffer(step), CL_TRUE, 0, step.bytes, pointer);
        return;
      case Step::Call::map:
        return map(step);
      case Step::Call::assign:
        host_[step.host_word] = step.value;
        return;
      case Step::Call::launch:
        return launch(step);
    }
  }

  void finish() {
    for (auto& [number, each] : queues_) each.finish();
  }

 private:
  cl::CommandQueue& queue(std::size_t number) {
    const cl_command_queue_properties properties =
        number == Step::out_of_order_queue ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
    return queues_.try_emplace(number, lab_.context, lab_.device, properties).first->second;
  }

  [[nodiscard]] cl::Buffer buffer(const Step& step) const {
    return cl::Buffer(buffers_.at(step.buffer)(), true);
  }

  void map(const Step& step) {
    void* const mapped =
        queue(0).enqueueMapBuffer(buffer(step), CL_TRUE, step.flags, 0, step.bytes);
    if (step.flags != CL_MAP_READ) std::memset(mapped, 0, step.bytes);
    queue(0).enqueueUnmapMemObject(buffer(step), mapped);
  }

  void launch(const Step& step) {
    using Kind = Step::KernelArgument::Kind;
    cl::Kernel& kernel = kernel_in(lab_, source_);
    for (cl_uint i = 0; i < step.arguments.size(); ++i) {
      const auto [kind, value] = step.arguments[i];
      if (kind == Kind::buffer) kernel.setArg(i, buffers_.at(value));
      if (kind == Kind::local_bytes) kernel.setArg(i, cl::Local(value));
      if (kind == Kind::number) kernel.setArg(i, value);
    }
    std::vector<cl::Event> waits;
    for (std::size_t i = 0; i < launches_.size(); ++i) {
      if ((step.waits >> i & 1) != 0) waits.push_back(launches_[i]);
    }
    queue(step.queue)
        .enqueueNDRangeKernel(kernel, cl::NullRange, range_of(step.global), range_of(step.local),
                              &waits, &launches_.emplace_back());
    queue(step.queue).flush();
  }

  const Lab& lab_;
  std::string source_;
  std::span<int> host_;
  std::map<std::size_t, cl::CommandQueue> queues_;
  std::vector<cl::Memory> buffers_;
  std::vector<cl::Event> launches_;
};

}  // namespace

void run_script(driver::Invocation& invocation) {
  const auto source = invocation.next<std::span<const char>>();
  const auto steps = invocation.next<std::span<const Step>>();
  ScriptRun run(invocation.lab(), {source.begin(), source.end()},
                invocation.next<std::span<int>>());
  for (const Step& step : steps) {
    try {
      run.make(step);
    } catch (const cl::Error&) {  // Some questions ask which calls fail.
    }
  }
  run.finish();
}

}  // namespace cltutor::probe
