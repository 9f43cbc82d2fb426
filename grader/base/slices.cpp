#include "base/slices.hpp"

#include <algorithm>
#include <future>

#include "base/os.hpp"

namespace cltutor {

void in_slices(std::size_t count, std::size_t element_bytes,
               const std::function<void(std::size_t, std::size_t)>& work) {
  constexpr std::size_t least_bytes = 1 << 20;
  constexpr std::size_t most_slices = 8;
  const std::size_t worth = std::min(count * element_bytes / least_bytes, most_slices);
  const std::size_t slices = worth < 2 ? 1 : std::min(worth, os::usable_cores());
  std::vector<std::future<void>> others;
  // Where no thread can be had, the slice is done when it is waited for.
  for (std::size_t i = 1; i < slices; ++i)
    others.push_back(std::async([&, i] { work(count * i / slices, count * (i + 1) / slices); }));
  work(0, count / slices);
  for (std::future<void>& each : others) each.get();
}

}  // namespace cltutor
