#include "workbench/gate.hpp"

#include <cltutor/catch.hpp>

#include <random>

#include "base/error.hpp"

namespace cltutor::workbench {
namespace {

const std::string secret = "0123456789abcdef0123456789abcdef";

int status_of(std::map<std::string, std::string> headers,
              const std::string& path = "/" + secret + "/") {
  headers.emplace("host", "127.0.0.1:8000");
  const std::optional<Reply> refusal =
      Gate(secret, {" https://Hub.Example.edu/lab "}).refusal({"GET", path, headers});
  return refusal ? refusal->status : 200;
}

}  // namespace

TEST_CASE("the workbench answers to the loopback's names on any port, and to those it is given") {
  for (const char* const host : {"localhost", "LOCALHOST:1", "[::1]:9", "hub.example.edu:8443"})
    CHECK(status_of({{"host", host}}) == 200);
  for (const char* const host :
       {"", "example.org", "127.0.0.1.example.org", "localhost@example.org", "localhost:80@x",
        "localhost, example.org", "xhub.example.edu", "[::1]x", "localhost:"})
    CHECK(status_of({{"host", host}}) == 403);
  CHECK_THROWS_AS(Gate("", {"*.example.edu"}), Error);
}

TEST_CASE("only the workbench's own page may ask") {
  CHECK(status_of({{"origin", "http://127.0.0.1:8000"}}) == 200);
  CHECK(status_of({{"origin", "https://hub.example.edu"}}) == 200);
  CHECK(status_of({{"sec-fetch-site", "cross-site"}, {"sec-fetch-mode", "navigate"}}) == 200);
  for (const char* const origin :
       {"null", "", "http://127.0.0.1:8001", "http://localhost:8000", "127.0.0.1:8000",
        "http://127.0.0.1:8000/x", "https://example.org"})
    CHECK(status_of({{"origin", origin}}) == 403);
  CHECK(status_of({{"host", "hub.example.edu:1"}, {"origin", "https://hub.example.edu:2"}}) == 403);
  CHECK(status_of({{"sec-fetch-site", "same-site"}, {"sec-fetch-mode", "no-cors"}}) == 403);
}

TEST_CASE("the token is a whole part of the path, after any prefix") {
  const Gate gate(secret, {});
  CHECK(gate.inner_path("/user/ana/" + secret + "/api/state") == "/api/state");
  CHECK(gate.inner_path('/' + secret) == std::string());
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string near = secret;
    const std::size_t at = random() % near.size();
    round % 3 == 0   ? near.erase(at, 1)
    : round % 3 == 1 ? near.insert(at + 1, "x")
                     : near.replace(at, 1, "/");
    REQUIRE(status_of({}, '/' + near + '/') == 403);
  }
  CHECK(Gate("", {}).token() != Gate("", {}).token());
  CHECK_THROWS_AS(Gate("short", {}), Error);
}

}  // namespace cltutor::workbench
