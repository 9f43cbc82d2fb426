#include "cli/verify/verify.hpp"

#include <cltutor/catch.hpp>

#include "course/gaps.hpp"

using namespace cltutor;

TEST_CASE("a skeleton may differ from its solution only inside the gaps") {
  const std::string solution = "a\n  // BEGIN YOUR CODE\nanswer\n  // END YOUR CODE\nb\n";
  CHECK_FALSE(
      difference_outside_gaps("a\n  // BEGIN YOUR CODE\n  // END YOUR CODE\nb\n", solution));
  CHECK_THAT(
      difference_outside_gaps("a\n  // BEGIN YOUR CODE\n  // END YOUR CODE\nc\n", solution).value(),
      ContainsSubstring("line 4"));
  CHECK(difference_outside_gaps("a\n  // BEGIN YOUR CODE\n", solution));
}

TEST_CASE("mutants change code, one place each, and never comments") {
  const Submission solution{.folder = "",
                            .files = {{host_file, "read(CL_TRUE);  // CL_TRUE\n"},
                                      {kernel_file, "if (a < b) t[x][y + 1] = 0;\n"}}};
  std::vector<std::string> lines;
  for (const Mutant& mutant : mutants_of(solution)) lines.push_back(mutant.becomes);
  CHECK(lines == std::vector<std::string>{"read(CL_FALSE);", "if (a <= b) t[x][y + 1] = 0;",
                                          "if (a < b) t[y + 1][x] = 0;"});
}

TEST_CASE("a variant holds only if its finding comes first, at its line") {
  using Result = Claim::Result;
  const Variant variant{.name = "",
                        .submission = {.folder = "", .files = {{kernel_file, "one\ntwo\n"}}},
                        .finding = Code::data_race,
                        .at = "two"};
  const Finding race{.code = Code::data_race, .place = {kernel_file, 2}};
  const auto result = [&](const Findings& findings) {
    const Verdict verdict = findings.empty() ? Verdict::pass : Verdict::fail;
    return judge_variant(variant, {.verdict = verdict, .findings = findings}).result;
  };
  CHECK(result({race}) == Result::holds);
  CHECK(result({}) == Result::broken);
  CHECK(result({{.code = Code::out_of_bounds}, race}) == Result::broken);
  CHECK(result({{.code = Code::data_race, .place = {kernel_file, 1}}}) == Result::broken);
  CHECK(
      judge_variant({.name = "", .submission = {}}, {.verdict = Verdict::fail, .findings = {race}})
          .result == Result::broken);
}
