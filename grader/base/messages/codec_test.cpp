#include <cltutor/catch.hpp>

#include "base/files.hpp"
#include "base/messages/message.hpp"
#include "base/text.hpp"

using namespace cltutor;

TEST_CASE("a message survives the trip, on one line") {
  const Fault fault{.code = Code::data_race,
                    .weight = Fault::Weight::note,
                    .statement = {"text.plain",
                                  {{"text", "two\nlines"}, {"index", -3}},
                                  {.file = "kernel.cl", .line = 7, .column = 2},
                                  {.frames = {1, 0xFFFFFFFFFFFF}}}};
  const std::string line = encode(fault);
  CHECK(line.find('\n') == std::string::npos);
  const Fault back = std::get<Fault>(decode(line).value());
  CHECK(back.code == Code::data_race);
  CHECK(back.statement == fault.statement);
}

TEST_CASE("the line that the signal handler writes by hand is a Died") {
  const Died died = std::get<Died>(decode(R"([0,[11,"",false,["",0,0,"",[0,4096]]]])").value());
  CHECK(died.signal == 11);
  CHECK(died.place.frames.back() == 4096);
}

TEST_CASE("what is no message is ignored") {
  for (const char* line : {"", "passed", "[]", "[999,[]]", "[0,[]]", "{\"a\":1}"}) {
    CHECK_FALSE(decode(line));
  }
  CHECK_FALSE(decode(encode(Fault{.code = static_cast<Code>(500)})));
  CHECK_FALSE(decode(encode(Launch{.kernel = "k", .local = {0, 1, 1}})));
}

TEST_CASE("numbers that no program could have counted do not get through") {
  const Returned returned =
      std::get<Returned>(decode("[4,[-1,1e308,1,false,false,null,-1]]").value());
  CHECK(returned.wall_seconds == 0);
  CHECK(returned.kernel_seconds == 1e18);
  CHECK(returned.driver_seconds == 0);
  CHECK_FALSE(decode("[4,[0,0,1e308,false,false,null,0]]"));
}

TEST_CASE("the fuzzer's seeds are still messages, so that it gets past the codec") {
  for (const char* name : {"trace", "failures", "plan"}) {
    const std::string seed =
        read_file(fs::path(CLTUTOR_SOURCE_FOLDER) / "tests/fuzz/corpus" / name);
    for (const std::string& line : lines_of(seed.substr(1))) {
      INFO(line);
      CHECK(decode(line));
    }
  }
}
