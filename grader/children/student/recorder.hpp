#pragma once

#include <memory>

#include "children/student/kernels.hpp"

/// Writes down the `Plan` of a call whose rules ask for it. The simulator tells of the bytes that
/// it moves, through the functions in its bridge. Callers hold the `Lock`.
namespace cltutor::tracer {

void begin_plan();
/// Finds where the outputs came from, and sends the plan to the grader.
void end_plan();

/// What follows is the work of the command at this place.
void plan_command(const Place& place);
/// `kernel` is as it was when the launch was enqueued.
void plan_launch(const Kernel& kernel, const Launch& launch,
                 const std::array<std::size_t, 3>& offset);
void plan_download(const Storage& storage, std::size_t offset, std::size_t bytes);
/// The program does something that no plan can hold.
void refuse_plan(const Remark& why);

}  // namespace cltutor::tracer
