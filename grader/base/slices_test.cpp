#include "base/slices.hpp"

#include <cltutor/catch.hpp>

#include <vector>

namespace cltutor {

TEST_CASE("slices cover each element once") {
  for (const std::size_t count : {0, 1, 7, 8, 9, 31, 1001}) {
    std::vector<int> visits(count);
    in_slices(count, 1 << 20, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) ++visits.at(i);
    });
    CHECK(visits == std::vector<int>(count, 1));
  }
}

}  // namespace cltutor
