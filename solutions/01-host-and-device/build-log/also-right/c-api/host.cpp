#include <cltutor/lab.hpp>

cl::Program build_or_log(const cl::Context& context, const cl::Device& device,
                         const std::string& source, std::string& log) {
  cl::Program program(context, source);
  cl_device_id id = device();
  if (clBuildProgram(program(), 1, &id, "", nullptr, nullptr) == CL_SUCCESS) return program;

  // The first call asks for the size, which counts a closing zero; the second fetches the text.
  std::size_t size = 0;
  clGetProgramBuildInfo(program(), id, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::vector<char> text(size + 1);
  clGetProgramBuildInfo(program(), id, CL_PROGRAM_BUILD_LOG, size, text.data(), nullptr);
  log = text.data();
  return {};
}
