#include <cltutor/lab.hpp>

// Builds `source` for `device` and returns the program. If the source has an error, it returns an
// empty cl::Program() instead, and puts what the compiler said into `log`.
cl::Program build_or_log(const cl::Context& context, const cl::Device& device,
                         const std::string& source, std::string& log) {
  cl::Program program(context, source);
  // BEGIN YOUR CODE
  try {
    program.build({device});
  } catch (const cl::BuildError&) {
    log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device);
    return {};
  }
  // END YOUR CODE
  return program;
}
