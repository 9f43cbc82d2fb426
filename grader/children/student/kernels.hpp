#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "children/student/state.hpp"

namespace cltutor::tracer {

/// A `cl_kernel`, with the arguments that it has been given so far.
struct Kernel {
  std::string name;
  Place place;
  std::shared_ptr<const Source> source;
  std::vector<std::shared_ptr<const Memory>> buffers;
  std::vector<bool> is_set;
  std::vector<PlanArgument> values;  ///< Of those that are no buffers, while a plan is recorded.
};

std::map<cl_kernel, Kernel>& kernels();

std::string parameter_of(cl_kernel kernel, cl_uint index);
std::string type_of(cl_kernel kernel, cl_uint index);
cl_kernel_arg_address_qualifier space_of(cl_kernel kernel, cl_uint index);

/// An argument's index, and its type and name as far as the driver knows them.
Figures describe(cl_kernel kernel, cl_uint index);

}  // namespace cltutor::tracer
