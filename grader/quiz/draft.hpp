#pragma once

#include <map>
#include <string>

#include "quiz/bench.hpp"
#include "quiz/question.hpp"

namespace cltutor::quiz {

/// An answer, found in two ways that share no code. No question is made unless they agree.
template <typename Value>
struct Both {
  template <typename Simulated, typename Reasoned>
  Both(Simulated by_simulator, Reasoned by_reasoning)
      : simulated(static_cast<Value>(by_simulator)), reasoned(static_cast<Value>(by_reasoning)) {}

  Value simulated;
  Value reasoned;  ///< By the arithmetic that the worked answer shows.
};

/// What a kind writes its question on. In every text, `$name` stands for a value that has a name.
///
/// C++ leaves the order of a call's arguments and of operands open, so draw once in a statement.
class Draft {
 public:
  Draft(const Kind& kind, std::uint64_t seed, Bench& bench)
      : kind_(kind), seed_(seed), bench_(bench) {}

  /// From `low` to `high`, with both.
  int roll(int low, int high);
  bool one_in(int times) { return roll(1, times) == 1; }
  int one_of(const Numbers& values) { return values.at(roll(0, std::ssize(values) - 1)); }
  /// Different ones from `low` to `high`, in random order.
  Numbers several(int count, int low, int high);

  // These give a value its name, and return it.
  int let(const std::string& name, int value);
  std::string let(const std::string& name, std::string text);
  Numbers let(const std::string& name, Numbers values);
  int draw(const std::string& name, int low, int high) { return let(name, roll(low, high)); }
  int pick(const std::string& name, const Numbers& values) { return let(name, one_of(values)); }

  [[nodiscard]] std::string fill(const std::string& text) const;
  /// The source has one kernel. Named texts are put in, and named numbers become its arguments.
  [[nodiscard]] Kernel kernel(const std::string& source) const;

  // Each adds a paragraph, or with "- " an item of a list.
  void ask(const std::string& text);
  void explain(const std::string& text);
  /// Adds code to the question, with the numbers written out.
  void show(const std::string& code, const std::string& language = "c");
  Kernel show_kernel(const std::string& source);

  Seen run(const Script& script, std::optional<Code> asked_about = std::nullopt);
  /// One launch on buffers with these contents, which are then read back.
  Seen run(const Kernel& kernel, const Range& range, const std::vector<Numbers>& buffers,
           std::optional<Code> asked_about = std::nullopt);

  /// The question asks for this number. From now on it is `$key`.
  void answer(Both<double> number, const std::string& unit = "", int decimals = 0);
  /// The question asks which options are right. One that it has already is left out.
  void option(const std::string& text, Both<bool> is_right, const std::string& why);
  [[nodiscard]] bool wants_options() const { return question_.options.size() < 5; }

  /// Nothing if every option is right. The draft is then empty again, and draws other values.
  std::optional<Question> finish();

 private:
  void require_agreement(double simulated, double reasoned) const;

  const Kind& kind_;
  std::uint64_t seed_;
  Bench& bench_;
  std::uint64_t rolls_ = 0;
  std::map<std::string, std::string> texts_;
  std::map<std::string, int> numbers_;
  Question question_;
  std::vector<std::string> right_letters_;
  std::string reasons_;
};

Question write_question(const Kind& kind, std::uint64_t seed, Bench& bench);

constexpr char letter_of(std::size_t option) {
  return static_cast<char>('a' + option);
}

/// How many parts of `size` it takes to hold `count`.
constexpr int parts_for(int count, int size) {
  return (count + size - 1) / size;
}

inline Numbers zeros(int words) {
  return Numbers(words);
}

/// Sorted, and each once.
Numbers distinct(Numbers values);
int sum_of(const Numbers& values);
int most_of(const Numbers& values);

}  // namespace cltutor::quiz
