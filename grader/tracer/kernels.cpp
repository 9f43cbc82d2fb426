#include "tracer/kernels.hpp"

#include <fmt/core.h>

namespace cltutor::tracer {

std::map<cl_kernel, Kernel>& kernels() {
  static auto* const all = new std::map<cl_kernel, Kernel>;
  return *all;
}

std::string type_of(cl_kernel kernel, cl_uint index) {
  return query_text(DRIVER(clGetKernelArgInfo), kernel, index, CL_KERNEL_ARG_TYPE_NAME);
}

cl_kernel_arg_address_qualifier space_of(cl_kernel kernel, cl_uint index) {
  return query<cl_kernel_arg_address_qualifier>(DRIVER(clGetKernelArgInfo), kernel, index,
                                                CL_KERNEL_ARG_ADDRESS_QUALIFIER);
}

std::string describe(cl_kernel kernel, cl_uint index) {
  const std::string name =
      query_text(DRIVER(clGetKernelArgInfo), kernel, index, CL_KERNEL_ARG_NAME);
  if (name.empty()) return fmt::format("argument {}", index);
  return fmt::format("argument {} (`{} {}`)", index, type_of(kernel, index), name);
}

}  // namespace cltutor::tracer
