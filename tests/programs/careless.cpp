// For the viewer under `inspect`: an overrun, and a read that does not wait for its kernel.
#include <cltutor/lab.hpp>

#include <cstdio>
#include <numeric>

constexpr const char* source = R"(
__kernel void grow(__global int* data) {
  const int i = get_global_id(0);
  if (i == 0) printf("spoken once\n");
  data[i] += i == 63 ? data[i + 1] : i % 32;
}
__kernel void clear(__global int* data) {
  data[get_global_id(0)] = 0;
})";

int main() {  // NOLINT(bugprone-exception-escape)
  const cl::Context context(CL_DEVICE_TYPE_ALL);
  const cl::Program program(context, source, true);
  const cl::CommandQueue first(context);
  const cl::CommandQueue second(context);
  std::vector<int> data(64, 1);
  const std::size_t bytes = data.size() * sizeof(int);
  const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, bytes, data.data());
  const auto launch = [&](const char* name) {
    cl::Kernel kernel(program, name);
    kernel.setArg(0, buffer);
    first.enqueueNDRangeKernel(kernel, cl::NullRange, data.size(), 32);
  };
  launch("grow");
  first.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, data.data());
  std::printf("the sum is %d\n", std::accumulate(data.begin(), data.end(), 0));
  launch("clear");
  second.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, data.data());
  first.finish();
}
