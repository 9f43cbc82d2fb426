// The check of an exercise that came with samples in the place of a check.cpp.
#include <cltutor/check.hpp>

TEST_CASE("the outputs are those of the sample") {
  CHECK(cltutor::check::replay_sample());
}
