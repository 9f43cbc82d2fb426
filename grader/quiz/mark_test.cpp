#include <cltutor/catch.hpp>

#include "base/text.hpp"
#include "quiz/question.hpp"

using namespace cltutor;
using enum quiz::Marked::Result;

namespace {

void expect_marks(const quiz::Question& question, quiz::Marked::Result result,
                  std::initializer_list<std::string_view> answers) {
  for (const std::string_view answer : answers) {
    const quiz::Marked marked = quiz::mark(question, answer);
    INFO(answer << ": " << marked.why);
    CHECK(marked.result == result);
    CHECK(!marked.why.empty());
  }
}

}  // namespace

TEST_CASE("a whole number is read as people type it", "[quiz]") {
  const quiz::Question bytes{.key = "1024", .unit = "bytes"};
  expect_marks(bytes, right,
               {"1024",
                " 1024 Bytes.",
                "1,024",
                "1'024",
                "1\u202F024 B",
                "1024.0",
                "1 KiB",
                "+1024",
                "1,024.00",
                "1.024,0",
                "Answer: 1024",
                "= 1024",
                "\uFEFF# not 7\r\n\r\n1024\r\n",
                "# 7\r1024",
                {"\xFF\xFE\x31\0\x30\0\x32\0\x34\0", 10}});
  expect_marks(bytes, wrong, {"1023", "-1024", "1024.4", "10,24", "1 MiB", "0"});
  expect_marks(bytes, blank, {"", " \r\n", "\uFEFF# 1024\n"});
  expect_marks(bytes, unreadable,
               {"1.024", "1 024", "1 kB", "1024 sectors", "1024 or 512", "1024\n512", "1024, 1024",
                "512,1024,2048", "2*512", "not 1024", "1024-2048", "nan", "0x400", "1024e0",
                "1,,024", "-", ".", "1024%"});
  expect_marks({.key = "1048576"}, right, {"1,048,576", "1.048.576"});
  expect_marks({.key = "-254"}, right, {"-254", "\u2212254"});
  expect_marks({.key = "1", .unit = "passes"}, right, {"1 pass", "1 Passes"});
}

TEST_CASE("a number with decimals may be one off in the last", "[quiz]") {
  const quiz::Question share{.key = "12.5", .unit = "%", .decimals = 1};
  expect_marks(
      share, right,
      {"12.5", "12,5", "12.5 %", "12,5\u202F%", "12.5 per cent", "12.4", "12.6", "12.500"});
  expect_marks(share, wrong, {"12", "12.61", "0.125", "0,125", "125"});
  expect_marks(share, unreadable, {"12,500", "1/8", "12, 5", "12.5.5"});
  expect_marks({.key = "0.50", .decimals = 2}, right, {"0,5", ".5", "0.5", "0,500"});
}

TEST_CASE("options are right only all together", "[quiz]") {
  const std::vector<std::string> six(6, "option");
  const quiz::Question two{.key = "a, c", .options = six};
  expect_marks(two, right, {"a, c", "C,A", "ac", "a) and (c).", "a\r\nc\r\n", "a c a"});
  expect_marks(two, wrong, {"a", "a, b, c", "abcdef", "a, c, f", "none"});
  expect_marks(two, unreadable, {"a or c", "a-c", "a/c", "a, g", "1, 3", "bad", "not a, c", ","});
  expect_marks({.key = "f", .options = six}, right, {"f", "None", "none of these."});
}

TEST_CASE("the reason for a mark does not tell the key", "[quiz]") {
  for (const char* const answer : {"5", "", "5 6", "5 kg", "5.000"})
    CHECK(!contains(quiz::mark({.key = "731", .unit = "bytes"}, answer).why, "731"));
}
