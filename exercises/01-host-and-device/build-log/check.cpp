#include <cltutor/check.hpp>

#include <string>

using namespace cltutor::check;

namespace {

/// What driver.cpp hands back.
struct Attempt {
  std::vector<float> data;
  std::vector<char> log = std::vector<char>(8192);
  std::vector<std::uint8_t> built = std::vector<std::uint8_t>(1);
  std::vector<std::uint8_t> threw = std::vector<std::uint8_t>(1);
};

Attempt attempt(Trial& trial, const std::string& factor, const std::vector<float>& data) {
  const std::vector<char> text(factor.begin(), factor.end());
  Attempt a{.data = data};
  trial.call({in("factor", text), in_out("data", a.data), out("log", a.log), out("built", a.built),
              out("threw", a.threw)});
  a.log.back() = '\0';
  INFO("With FACTOR defined as " << factor << ", an exception left build_or_log: " << a.log.data());
  REQUIRE(a.threw[0] == 0);
  return a;
}

}  // namespace

TEST_CASE("a good source gives a program, and a bad one gives the compiler's words") {
  Trial trial;
  std::vector<float> data = trial.random_floats(trial.size("n"));
  const Attempt good = attempt(trial, "4.0f", data);
  {
    INFO("A source with no error gave no built program. The log was: " << good.log.data());
    REQUIRE(good.built[0] == 1);
  }
  for (float& value : data) value *= 4;
  REQUIRE_THAT(good.data, Matches(data));

  const std::string typo = "no_such_name_" + std::to_string(trial.random() % 1000000);
  const Attempt bad = attempt(trial, typo, data);
  {
    INFO("A source with an error must give an empty cl::Program().");
    REQUIRE(bad.built[0] == 0);
  }
  INFO("The compiler complains about `" << typo << "`, but the log is \"" << bad.log.data()
                                        << "\".");
  CHECK_THAT(bad.log.data(),
             cltutor::ContainsSubstring(typo) && cltutor::ContainsSubstring("error"));
}
