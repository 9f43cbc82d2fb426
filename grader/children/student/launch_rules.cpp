#include "children/student/launch_rules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "children/student/driver.hpp"

namespace cltutor::tracer {
namespace {

ApiFailure refusal(cl_int error, const char* topic, const Figures& figures,
                   bool only_this_device = false) {
  return {.call = "clEnqueueNDRangeKernel",
          .error = error,
          .details = {{topic, figures}},
          .only_this_device = only_this_device};
}

}  // namespace

std::optional<ApiFailure> refuse_launch(const Launch& launch, const LaunchLimits& limits) {
  for (std::size_t dimension = 0; dimension < launch.dimensions; ++dimension) {
    const std::size_t global = launch.global.at(dimension);
    const std::size_t local = launch.local.at(dimension);
    const Figures figures{{"dimension", dimension}, {"global", global}, {"local", local}};
    if (global == 0) return refusal(CL_INVALID_GLOBAL_WORK_SIZE, "range.empty", figures);
    if (local == 0 || (global % local != 0 && !limits.allows_uneven))
      return refusal(CL_INVALID_WORK_GROUP_SIZE, "range.uneven", figures);
  }
  if (limits.required_group[0] != 0 &&
      (!launch.local_given || launch.local != limits.required_group)) {
    return refusal(CL_INVALID_WORK_GROUP_SIZE, "range.required",
                   {{"required", fmt::format("{}", fmt::join(limits.required_group, " x "))}});
  }
  const auto over = [](cl_int error, const char* topic, std::size_t used, std::size_t most,
                       std::size_t dimension = 0) {
    return refusal(error, topic, {{"used", used}, {"most", most}, {"dimension", dimension}}, true);
  };
  if (launch.group_size() > limits.max_group_size) {
    return over(CL_INVALID_WORK_GROUP_SIZE, "range.group", launch.group_size(),
                limits.max_group_size);
  }
  for (std::size_t dimension = 0; dimension < launch.dimensions; ++dimension) {
    const std::size_t most = limits.max_item_sizes.at(dimension);
    if (!launch.local_given || launch.local.at(dimension) <= most) continue;
    return over(CL_INVALID_WORK_ITEM_SIZE, "range.items", launch.local.at(dimension), most,
                dimension);
  }
  if (limits.local_bytes_used > limits.local_bytes) {
    return over(CL_OUT_OF_RESOURCES, "range.local_memory", limits.local_bytes_used,
                limits.local_bytes);
  }
  if (limits.constant_bytes_used <= limits.constant_bytes) return std::nullopt;
  return over(CL_OUT_OF_RESOURCES, "range.constant_memory", limits.constant_bytes_used,
              limits.constant_bytes);
}

std::array<std::size_t, 3> choose_group(const std::array<std::size_t, 3>& global,
                                        std::size_t max_group_size) {
  std::array<std::size_t, 3> local{};
  std::size_t room = std::min<std::size_t>(max_group_size, 256);
  for (std::size_t dimension = 0; dimension < local.size(); ++dimension) {
    std::size_t size = room;
    while (global.at(dimension) % size != 0) --size;
    local.at(dimension) = size;
    room /= size;
  }
  return local;
}

}  // namespace cltutor::tracer
