#include <cltutor/lab.hpp>

// Builds `source` for `device` and returns the program. If the source has an error, it returns an
// empty cl::Program() instead, and puts what the compiler said into `log`.
cl::Program build_or_log(const cl::Context& context, const cl::Device& device,
                         const std::string& source, std::string& log) {
  cl::Program program(context, source);
  // BEGIN YOUR CODE
  // A failed build throws, and the exception's what() is only the name of the call.
  program.build({device});
  // END YOUR CODE
  return program;
}
