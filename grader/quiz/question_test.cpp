#include "quiz/question.hpp"

#include <cltutor/catch.hpp>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "quiz/draft.hpp"
#include "quiz/papers.hpp"

using namespace cltutor;
using namespace cltutor::quiz;

namespace {

/// For kinds that run nothing.
Question written_by(void (*write)(Draft&), std::uint64_t seed = 1) {
  const ScratchFolder cache;
  Kit kit;
  kit.cache = kit.clang = cache.path();
  Bench bench(kit);
  return write_question({"quiz-test", "Test", {}, write}, seed, bench);
}

template <typename Action>
std::string refusal_of(const Action& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "";
}

void ask_for_a_roll(Draft& draft) {
  const int rolled = draft.draw("rolled", 0, 1'000'000);
  draft.ask("What is $rolled / 8?");
  draft.answer({rolled / 8.0, rolled / 8.0}, "%", 1);
}

}  // namespace

TEST_CASE("no question is made if the simulator and the worked answer differ", "[quiz]") {
  const auto refusal = [](void (*write)(Draft&)) { return refusal_of([&] { written_by(write); }); };
  CHECK(contains(refusal([](Draft& draft) { draft.answer({4, 5}); }), "gives 4"));
  CHECK(contains(refusal([](Draft& draft) { draft.answer({4.5, 4.5}); }), "has a bug"));
  CHECK(contains(refusal([](Draft& draft) { draft.option("x", {true, false}, ""); }), "has a bug"));
  CHECK(contains(refusal([](Draft& draft) { draft.option("x", {true, true}, ""); }), "no option"));
  CHECK(contains(refusal([](Draft& draft) { draft.ask("$oops"); }), "`oops`"));
}

TEST_CASE("all 64 bits of a seed choose the question", "[quiz]") {
  const Question first = written_by(ask_for_a_roll, 5);
  CHECK(first == written_by(ask_for_a_roll, 5));
  CHECK(first.text != written_by(ask_for_a_roll, 5 + (1ULL << 63)).text);
}

TEST_CASE("the kernel that runs has the shown numbers as arguments", "[quiz]") {
  const Question question = written_by([](Draft& draft) {
    draft.let("n", 3);
    draft.let("n_b", 4);
    draft.let("type", "int");
    const Kernel kernel = draft.show_kernel("__kernel void f($type* x) { *x = $n_b * $n + $n; }");
    CHECK(kernel.source ==
          "__kernel void f(int* x, int given_n_b_, int given_n_) { *x = given_n_b_ * given_n_ + "
          "given_n_; }");
    CHECK(kernel.numbers == Numbers{4, 3});
  });
  CHECK(contains(question.text, "__kernel void f(int* x) { *x = 4 * 3 + 3; }"));
}

TEST_CASE("without the simulator, the error says so", "[quiz]") {
  const std::vector<Order> orders{{"quiz-sectors", 1}};
  CHECK(contains(refusal_of([&] { make_questions(Kit{}, orders); }), "without Clang"));
  CHECK(make_questions(Kit{}, {}).empty());
}

TEST_CASE("a stored question comes back whole, or is refused", "[quiz]") {
  const Question question = written_by(ask_for_a_roll);
  OrderedJson json = question_json(question);
  CHECK(question_from(json) == question);
  json["key"] = "many";
  CHECK(contains(refusal_of([&] { question_from(json); }), "`key`"));
  json.erase("text");
  CHECK(contains(refusal_of([&] { question_from(json); }), "`text`"));
  CHECK(contains(refusal_of([] { question_from(OrderedJson(3)); }), "damaged"));
}

TEST_CASE("a question that two students have is in the pool once", "[quiz]") {
  const Question question = written_by(ask_for_a_roll);
  const std::vector<Paper> papers{{"1", "Ada", {question}}, {"2", "Bob", {question}}};
  CHECK(moodle_xml("Exam", papers) == moodle_xml("Exam", std::span(papers).first(1)));
  CHECK(qti_files("Exam", papers) == qti_files("Exam", std::span(papers).first(1)));
}
