#pragma once

#include "simulator/code.hpp"
#include "simulator/opencl.hpp"

namespace cltutor::simulator {

/// In bytes, of the start of a sub-buffer.
constexpr std::size_t buffer_alignment = 128;

const Signature& signature_of(cl_kernel kernel);
/// Whether a launch of this kernel may have smaller groups at the end of its range.
bool allows_uneven_groups(cl_kernel kernel);
/// For a command that the tracer has made of another.
void set_command_type(cl_event event, cl_command_type type);

}  // namespace cltutor::simulator

/// The simulator as an OpenCL driver, for the tracer alone. It checks a command when that is
/// enqueued, and runs it when its event is waited for, or at once if it has none. The order of
/// commands, what a map means and who may call when are the tracer's business.
namespace cltutor::simulator::api {

#define SIMULATED(name) decltype(::name) name;  // NOLINT(bugprone-macro-parentheses)
#define TRACED(name)
#include "simulator/entry_points.def"

}  // namespace cltutor::simulator::api
