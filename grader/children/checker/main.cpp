// The main program of every exercise's checker: runs its Catch2 test once for each case.
#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#else
#define CATCH_CONFIG_EXTERNAL_INTERFACES
#endif

#include <array>
#include <iostream>

#include "base/messages/message.hpp"
#include "base/text.hpp"
#include "children/checker/current_case.hpp"
#include "children/checker/run_catch.hpp"
#include "children/checker/samples.hpp"

namespace {

using namespace cltutor;

/// Puts the first failed assertion into words, unless a matcher has done so.
void note_assertion(const Catch::AssertionStats& stats) {
  const Catch::AssertionResult& result = stats.assertionResult;
  if (result.isOk()) return;
  if (result.getResultType() == Catch::ResultWas::ThrewException) {
    // A broken check must not count against the student.
    std::cerr << std::string(result.getMessage()) << '\n';
    std::_Exit(1);
  }
  Judged& judged = check::current_case().judged;
  // The assertions behind it are not made.
  if (std::string(result.getTestMacroName()).starts_with("REQUIRE")) judged.worst_share = 1;
  if (!judged.account.empty()) return;
  judged.wrong_share = 1;
  std::string text;
  for (const Catch::MessageInfo& info : stats.infoMessages) text += info.message + ' ';
  judged.account = {trim(text).empty()
                        ? Remark{"wrong.assertion",
                                 {{"claim", result.getExpression()},
                                  {"values", excerpt(result.getExpandedExpression(), 8)}}}
                        : Remark{"text.plain", {{"text", trim(text)}}}};
}

void count_assertions(const Catch::TestCaseStats& stats) {
  check::current_case().assertions += stats.totals.assertions.total();
  check::current_case().failures += stats.totals.assertions.failed;
}

#if CLTUTOR_CATCH_VERSION == 3
struct Listener : Catch::EventListenerBase {
  using EventListenerBase::EventListenerBase;
  void assertionEnded(const Catch::AssertionStats& stats) override { note_assertion(stats); }
  void testCaseEnded(const Catch::TestCaseStats& stats) override { count_assertions(stats); }
};
#else
struct Listener : Catch::TestEventListenerBase {
  using TestEventListenerBase::TestEventListenerBase;
  bool assertionEnded(const Catch::AssertionStats& stats) override {
    note_assertion(stats);
    return true;
  }
  void testCaseEnded(const Catch::TestCaseStats& stats) override { count_assertions(stats); }
};
#endif

}  // namespace

CATCH_REGISTER_LISTENER(Listener)

int main() {
  const std::array<const char*, 5> arguments{"check", "--out", "/dev/null", "--warn",
                                             "NoAssertions"};
  while (const std::optional<Message> request = hear_grader()) {
    check::CurrentCase& current = check::current_case();
    current = {.given = *std::get_if<Case>(&*request)};
    current.judged.passed = run_catch(arguments) == 0;
    if (current.failures > current.mismatches) current.judged.worst_share = 1;
    try {
      if (current.given.is_recorded)
        current.judged.output_digest = check::finish_sample(current.given, current.assertions);
    } catch (const std::exception& error) {
      std::cerr << error.what() << '\n';
      return 1;
    }
    tell_grader(current.judged);
  }
}
