// cltutor-probe: lists devices, or runs the probes that the grader asks for.
#include <cltutor/driver.hpp>

#include <map>
#include <memory>
#include <random>

#include "probe/request.hpp"
#include "protocol/message.hpp"
#include "runner/devices.hpp"

namespace cltutor::probe {
namespace {

/// Made once and reused, so that a timed call holds nothing but the probe.
struct Arrays {  // NOLINT(bugprone-exception-escape): moving a cl::Buffer may throw.
  std::size_t elements = 0;
  std::vector<float> storage;
  float* host = nullptr;  ///< Page-aligned.
  cl::Buffer in;
  cl::Buffer out;
  cl::Buffer table;
};

Arrays make_arrays(Lab& lab, std::size_t elements) {
  constexpr std::size_t page = 4096;
  constexpr std::size_t table_bytes = 16384;
  Arrays arrays{.elements = elements,
                .storage = std::vector<float>(elements + page + table_bytes),
                .in = {},
                .out = {},
                .table = {}};
  std::minstd_rand random;
  for (float& value : arrays.storage) value = 1 + static_cast<float>(random() >> 8) * 0x1p-23F;
  void* start = arrays.storage.data();
  std::size_t room = arrays.storage.size() * sizeof(float);
  const std::size_t bytes = elements * sizeof(float);
  arrays.host = static_cast<float*>(std::align(page, bytes, start, room));

  arrays.in = cl::Buffer(lab.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, arrays.host);
  arrays.out =
      cl::Buffer(lab.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes, arrays.host);
  arrays.table =
      cl::Buffer(lab.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, table_bytes, arrays.host);
  return arrays;
}

void launch(Lab& lab, const std::string& name, const Request& request, const Arrays& arrays,
            const cl::Buffer& in, const cl::Buffer& out) {
  static std::map<std::string, cl::Kernel> kernels;
  cl::Kernel& kernel = kernels.try_emplace(name).first->second;
  if (kernel() == nullptr) kernel = cl::Kernel(lab.program, name.c_str());
  kernel.setArg(0, in);
  kernel.setArg(1, out);
  kernel.setArg(2, arrays.table);
  kernel.setArg(3, static_cast<cl_uint>(request.elements));
  kernel.setArg(4, static_cast<cl_uint>(request.parameter));
  const auto shaped = [&](const std::array<std::size_t, 2>& size) {
    return request.range[1] == 1 ? cl::NDRange(size[0]) : cl::NDRange(size[0], size[1]);
  };
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, shaped(request.range),
                                 shaped(request.group));
}

/// `parameter` steps on the device, with the data going up and down once or at every step.
void run_steps(Lab& lab, const Request& request, const Arrays& arrays, bool round_trips) {
  const std::size_t bytes = request.elements * sizeof(float);
  for (std::size_t step = 0; step < request.parameter; ++step) {
    if (round_trips || step == 0) {
      lab.queue.enqueueWriteBuffer(arrays.in, CL_TRUE, 0, bytes, arrays.host);
    }
    launch(lab, "copy", request, arrays, arrays.in, arrays.out);
    if (round_trips || step + 1 == request.parameter) {
      lab.queue.enqueueReadBuffer(arrays.out, CL_TRUE, 0, bytes, arrays.host);
    }
  }
}

void run_in_place(Lab& lab, const Request& request, const Arrays& arrays) {
  const std::size_t bytes = request.elements * sizeof(float);
  const cl::Buffer wrapped(lab.context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes,
                           arrays.host);
  launch(lab, "copy", request, arrays, wrapped, wrapped);
  lab.queue.enqueueUnmapMemObject(
      wrapped, lab.queue.enqueueMapBuffer(wrapped, CL_TRUE, CL_MAP_READ, 0, bytes));
}

void run(driver::Invocation& invocation) {
  Lab& lab = invocation.lab();
  const auto request = invocation.next<Request>();
  static Arrays arrays;
  if (arrays.elements < request.elements) arrays = make_arrays(lab, request.elements);

  const std::string name = request.name.data();
  if (name == "round_trips" || name == "stay") {
    run_steps(lab, request, arrays, name == "round_trips");
  } else if (name == "in_place") {
    run_in_place(lab, request, arrays);
  } else {
    launch(lab, name, request, arrays, arrays.in, arrays.out);
  }
  lab.queue.finish();
}

}  // namespace
}  // namespace cltutor::probe

int main(int count, char** /*arguments*/) {  // NOLINT(bugprone-exception-escape)
  using namespace cltutor;
  if (count == 1) driver::serve(probe::run);
  const std::vector<cl::Device> devices = runner::all_devices();
  for (std::size_t i = 0; i < devices.size(); ++i) tell_grader(runner::describe(devices[i], i));
  tell_grader(Ready{});
}
