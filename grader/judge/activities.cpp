#include "judge/activities.hpp"

#include <algorithm>
#include <iterator>

#include "judge/bus.hpp"
#include "support/text.hpp"

namespace cltutor {
namespace {

constexpr std::size_t max_activities = 400;

// The modelled bus, in round figures.
constexpr double bus_bytes_per_second = 25e9;
constexpr double bus_latency_seconds = 10e-6;

}  // namespace

std::vector<Activity> model_activities(const Trace& trace, const std::vector<KernelTotals>& kernels,
                                       const Locator& locator) {
  const std::vector<Launch> launches = events_of<Launch>(trace);
  std::vector<Activity> activities;
  std::vector<Place> places;
  const auto add = [&](Activity activity, const Place& place) {
    if (activities.size() == max_activities) return;
    places.push_back(place);
    activities.push_back(std::move(activity));
  };
  std::size_t launched = 0;
  const auto launch_up_to = [&](std::size_t count) {
    for (; launched < count; ++launched) {
      const Launch& launch = launches[launched];
      const auto kernel = std::ranges::find(kernels, launch.kernel, &KernelTotals::name);
      if (kernel == kernels.end()) continue;
      add({.what = launch.kernel,
           .seconds = kernel->modelled_seconds / static_cast<double>(kernel->launches)},
          launch.place);
    }
  };
  for (const Crossing& crossing : model_bus(trace).crossings) {
    launch_up_to(crossing.launches_before);
    add({.kind = crossing.is_upload ? Activity::Kind::upload : Activity::Kind::download,
         .what = byte_size(crossing.bytes),
         .seconds = bus_latency_seconds + crossing.bytes / bus_bytes_per_second},
        crossing.place);
  }
  launch_up_to(launches.size());

  // Looking frames up starts a program, so all are asked for at once.
  Place all;
  for (const Place& place : places) std::ranges::copy(place.frames, std::back_inserter(all.frames));
  locate(all, locator);
  for (std::size_t i = 0; i < places.size(); ++i)
    activities[i].location = locate(places[i], locator);
  return activities;
}

}  // namespace cltutor
