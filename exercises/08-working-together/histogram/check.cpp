#include <cltutor/check.hpp>

using namespace cltutor::check;

TEST_CASE("every bin holds the number of bytes with its value") {
  Trial trial;
  // Few different values crowd the bins, and push their counts past 16 bits.
  auto bytes = trial.random_integers<std::uint8_t>(trial.size("n"), trial.size("values"));
  const auto shift = static_cast<std::uint8_t>(trial.random());
  for (std::uint8_t& byte : bytes) byte += shift;
  std::vector<std::uint32_t> bins(256);
  trial.call({in("bytes", bytes), out("bins", bins)});

  std::vector<std::uint32_t> expected(256);
  for (const std::uint8_t byte : bytes) ++expected[byte];
  CHECK_THAT(bins, Matches(expected));
}
