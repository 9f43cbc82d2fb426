#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/classroom/common.hpp"
#include "execute/seeds.hpp"

namespace cltutor::cli {
namespace {

struct Appeal {
  std::string folder;
  std::string who;

  void declare(Options& options) {
    options.app.add_option("DIR", folder, "What `grade` wrote")->required();
    options.app.add_option("STUDENT", who, "An id, a mail address or a name")->required();
  }

  int run(Context& context) const {
    const Gradebook book = finished_gradebook(folder);
    const Student& student = student_named(book.students, who);
    if (book.seed < first_private_seed && book.seed != CheckOptions{}.seed) {
      throw Error(
          "the seed has only up to six digits, so all cases share it, and a command for one would "
          "give the others away. Grade again with --new-seed first.");
    }
    const std::vector<std::string> commands =
        replay_commands(book, student, Store(folder), Store(folder).ledger());
    if (commands.empty()) context.say(student.person.shown() + " has failed no exercise.\n");
    for (const std::string& command : commands) context.say(command + '\n');
    return passed;
  }
};

}  // namespace

std::vector<std::string> replay_commands(const Gradebook& book, const Student& student,
                                         const Store& store, const Ledger& ledger) {
  const auto receipt = std::ranges::find(ledger.receipts, student.hand_in, &Receipt::name);
  std::optional<Course> own;
  if (ledger.options.contains("assignment") && receipt != ledger.receipts.end() &&
      !receipt->tasks.empty())
    own = TaskSet::read(ledger.options.at("assignment")).course_of(receipt->tasks);

  std::vector<std::string> commands;
  for (const Grade& grade : student.grades) {
    if (grade.state != Grade::State::fail) continue;
    const Exercise* const task = own ? &own->find(grade.exercise) : nullptr;
    if (task != nullptr && task->is_question()) {
      commands.push_back(fmt::format("# {}: the key is {}. {}", task->id,
                                     read_question(task->question).key,
                                     one_line(grade.remarks.front())));
      continue;
    }
    const std::optional<Result> result = store.result(student.hand_in, grade.exercise);
    if (!result) throw Error("the result of {} is gone; grade the class again", grade.exercise);
    if (result->report.findings.front().is_of_hidden_case && !book.releases_hidden)
      commands.emplace_back("# This case is hidden, and the command gives its sizes away.");
    // A finding about the build or the technique is the same with any input.
    std::string words = result->failing_case.empty()
                            ? "check " + grade.exercise
                            : fmt::format("run {} {}", grade.exercise, result->failing_case);
    if (task != nullptr && task->is_variant() && !result->failing_case.empty()) {
      commands.emplace_back(
          "# The student has only samples. Run this for them, and pass on what it prints.");
      words += fmt::format(" --course {} --from {}", shell_quote(shown_path(own->root())),
                           shell_quote(shown_path(store.sources(student.hand_in, task->id))));
    }
    commands.push_back(students_view().invocation.command(words));
  }
  return commands;
}

void add_appeal_command(CommandLine& line) {
  line.add<Appeal>("appeal", class_commands.at("appeal"));
}

}  // namespace cltutor::cli
