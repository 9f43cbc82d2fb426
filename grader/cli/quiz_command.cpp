#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "base/error.hpp"
#include "base/invocation.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "quiz/practice.hpp"

namespace cltutor::cli {
namespace {

/// Nothing at the end of the input. Unlike a stream, it gives way to Ctrl-C.
std::optional<std::string> typed_line() {
  std::string line;
  for (char next = 0; next != '\n';) {
    throw_if_interrupted();
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
    if (poll(&input, 1, 200) <= 0) continue;
    if (read(STDIN_FILENO, &next, 1) != 1) return line.empty() ? std::nullopt : std::optional(line);
    line += next;
  }
  return line;
}

/// Asks until the answer can be read. Nothing at the end of the input.
std::optional<quiz::Marked> hear_answer(Context& context, const quiz::Question& question) {
  for (;;) {
    context.say("\n> ");
    const std::optional<std::string> line = typed_line();
    if (!line || isatty(STDIN_FILENO) == 0) context.say(one_line(trim(line.value_or(""))) + '\n');
    if (!line) return std::nullopt;
    if (trim(*line).starts_with('#')) continue;
    quiz::Marked marked = quiz::mark(question, *line);
    if (marked.result != quiz::Marked::Result::unreadable) return marked;
    context.say(context.style().wrap("That cannot be marked: " + marked.why + '.', 0));
  }
}

void practise(Context& context, const std::vector<quiz::Question>& questions) {
  using enum quiz::Marked::Result;
  using Tone = Style::Tone;
  const Style& style = context.style();
  std::size_t answered = 0;
  std::size_t points = 0;
  for (const quiz::Question& question : questions) {
    const std::string heading =
        fmt::format("Question {} of {}: {}", answered + 1, questions.size(), question.title);
    context.say(fmt::format("\n{}\n\n{}", style.paint(Tone::bold, heading),
                            quiz::for_terminal(question.text, style)));
    const std::optional<quiz::Marked> marked = hear_answer(context, question);
    if (!marked) break;
    ++answered;
    points += marked->result == right ? 1 : 0;
    const std::string verdict = marked->result == right   ? style.paint(Tone::good, "Right.")
                                : marked->result == blank ? style.paint(Tone::warning, "Skipped.")
                                                          : style.paint(Tone::bad, "Wrong.");
    context.say(fmt::format("\n{} The answer is {}.\n\n{}", verdict, quiz::key_with_unit(question),
                            quiz::for_terminal(question.worked, style)));
  }
  context.say(fmt::format("\n{} of {} right.\n", points, answered));
}

struct QuizCommand {
  std::string lesson;
  std::uint64_t seed = 0;
  std::size_t count = 0;
  bool lists = false;
  bool prints_markdown = false;
  const CLI::App* app = nullptr;

  void declare(Options& options) {
    app = &options.app;
    options.app.add_option("LESSON", lesson,
                           "A lesson's number or name, or a kind of question; by default the "
                           "lesson of the next exercise");
    options.seed(seed);
    options.app.get_option("--seed")->description("Chooses the questions; by default, new ones");
    options.app.add_option("--count", count, "How many questions; by default one of each kind")
        ->check(CLI::Range(1, 10000));
    options.app.add_flag("--list", lists, "List the kinds of question");
    options.app.add_flag("--markdown", prints_markdown,
                         "Ask nothing; print the questions with folded answers");
  }

  int list(Context& context) const {
    for (const quiz::Kind* const kind : quiz::kinds_for(lesson)) {
      std::vector<std::string> numbers;
      for (const std::string& each : kind->lessons) numbers.push_back(each.substr(0, 2));
      context.say(fmt::format("{:<22}{:<13}{}\n", kind->id, join(numbers, " "), kind->title));
    }
    return passed;
  }

  int run(Context& context) {
    if (lists) return list(context);
    if (lesson.empty()) {
      const Exercise* const next = context.next_exercise();
      if (next == nullptr || next->project)
        throw Error("every exercise is done; name a lesson, as in `cltutor quiz 4`");
      lesson = next->lesson;
    }
    if (app->count("--seed") == 0) seed = std::random_device()() % 1'000'000;
    const std::vector<quiz::Order> orders = quiz::practice_orders(lesson, seed, count);
    context.show_step("simulating the questions");
    const std::vector<quiz::Question> questions = quiz::make_questions(context.kit(), orders);
    if (prints_markdown) {
      context.say(quiz::folded_markdown(questions));
      return passed;
    }
    context.say("An empty line skips a question, and Ctrl-D ends the quiz.\n");
    practise(context, questions);
    context.say(fmt::format(
        "The same questions again: {}\n",
        own_invocation().command(fmt::format("quiz {} --seed {} --count {}", shell_quote(lesson),
                                             seed, orders.size()))));
    return passed;
  }
};

}  // namespace

void add_quiz_command(CommandLine& line) {
  line.add<QuizCommand>("quiz", "Practise with questions whose answers come from the simulator");
}

}  // namespace cltutor::cli
