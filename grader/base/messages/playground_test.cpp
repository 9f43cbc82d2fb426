#include "base/messages/playground.hpp"

#include <cltutor/catch.hpp>

#include <set>

#include "base/error.hpp"

namespace cltutor {

TEST_CASE("the playground reads sizes and arrays as people type them") {
  for (const char* const text : {"32x8", " 32 X 8 ", "32 × 8", "32*8"})
    CHECK(parse_extent(text) == std::vector<std::size_t>{32, 8});
  CHECK(parse_numbers("1.5f, -2;0x10 3u") == std::vector<double>{1.5, -2, 16, 3});
  CHECK(parse_array("4 x 8 RAMP 0.5").at(3, true, 0) == 1.5);
  CHECK(parse_array("4 x 8").count() == 32);
  CHECK(parse_array("6=7,8").at(3, false, 0) == 8);
  const ArrayText dice = parse_array("600 random 6");
  std::set<double> seen;
  for (std::size_t i = 0; i < dice.count(); ++i) seen.insert(dice.at(i, false, 0));
  CHECK(seen == std::set<double>{0, 1, 2, 3, 4, 5});
}

TEST_CASE("the playground refuses what it could misread") {
  for (const char* const text : {"", "0", "-1", "1,024", "32, 8", "32 8", "1e3", "2.5", "4x",
                                 "1x1x1x1", "99999999999999999999", "4096x4096"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(parse_extent(text), Error);
    CHECK_THROWS_AS(parse_array(text), Error);
  }
  for (const char* const text : {"ramp", "8 rump", "8 =", "8 zeros 1", "8 ramp 0,5", "8 = one"})
    CHECK_THROWS_AS(parse_array(text), Error);
}

}  // namespace cltutor
