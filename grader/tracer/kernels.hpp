#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tracer/state.hpp"

namespace cltutor::tracer {

/// A `cl_kernel`, with the arguments that it has been given so far.
struct Kernel {
  std::string name;
  std::shared_ptr<const Source> source;
  std::vector<std::shared_ptr<const Memory>> buffers;
  std::vector<bool> is_set;
};

std::map<cl_kernel, Kernel>& kernels();

std::string type_of(cl_kernel kernel, cl_uint index);
cl_kernel_arg_address_qualifier space_of(cl_kernel kernel, cl_uint index);

/// "argument 3 (`uint n`)", as far as the driver knows it.
std::string describe(cl_kernel kernel, cl_uint index);

}  // namespace cltutor::tracer
