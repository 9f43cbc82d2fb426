// A cl::Program cannot leave the student's process, so this puts it to use and hands back numbers.
#include <cltutor/driver.hpp>

cl::Program build_or_log(const cl::Context& context, const cl::Device& device,
                         const std::string& source, std::string& log);

void cltutor::driver::call_student(Invocation& invocation) {
  Lab& lab = invocation.lab();
  const auto factor = invocation.next<std::span<const char>>();
  const auto data = invocation.next<std::span<float>>();
  const auto log_out = invocation.next<std::span<char>>();
  cl_uchar& built = invocation.next<std::span<cl_uchar>>().front();
  cl_uchar& threw = invocation.next<std::span<cl_uchar>>().front();

  const std::string source = "#define FACTOR " + std::string(factor.begin(), factor.end()) + "\n" +
                             invocation.kernel_source();
  std::string log;
  cl::Program program;
  threw = 0;
  try {
    program = build_or_log(lab.context, lab.device, source, log);
  } catch (const std::exception& error) {
    threw = 1;
    log = error.what();
  }
  log_out[log.copy(log_out.data(), log_out.size() - 1)] = '\0';

  // 0: no program; 1: a built one; 2: one that is not built.
  built = 0;
  if (program() == nullptr) return;
  built = program.getBuildInfo<CL_PROGRAM_BUILD_STATUS>(lab.device) == CL_BUILD_SUCCESS ? 1 : 2;
  if (built != 1) return;

  const cl::Buffer buffer(lab.context, CL_MEM_COPY_HOST_PTR, data.size_bytes(), data.data());
  cl::Kernel kernel(program, "scale");
  kernel.setArg(0, buffer);
  lab.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(data.size()));
  lab.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, data.size_bytes(), data.data());
}
