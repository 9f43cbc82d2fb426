#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/assigning/maker.hpp"
#include "classroom/grades/roster.hpp"
#include "cli/classroom/common.hpp"

namespace cltutor::cli {
namespace {

struct Assign {
  std::vector<std::string> ids;
  std::string roster;
  std::string out;
  std::string secret;
  std::string secret_file;
  std::optional<std::size_t> hints;
  bool by_group = false;
  bool lists = false;

  void declare(Options& options) {
    CLI::App& app = options.app;
    app.add_option("ID", ids, "Templates, questions and exercises, as in stencil,quiz-sectors")
        ->delimiter(',');
    app.add_option("--roster", roster, "A CSV file of who is in the class");
    app.add_option("--out", out, "The folder for the assignment");
    app.add_option("--secret", secret, "What the variants are drawn from; by default a new one");
    app.add_option("--secret-file", secret_file, "A file that has the secret")
        ->excludes("--secret");
    app.add_flag("--by-group", by_group, "The members of a group get the same tasks");
    declare_hints(options, hints);
    app.add_flag("--list", lists, "Show all that can be assigned");
  }

  [[nodiscard]] std::vector<Person> people() const {
    std::vector<Person> all = roster_of(read_roster_sheet(roster)).people;
    if (all.empty()) throw Error("{} lists no student below its header", roster);
    if (by_group && std::ranges::all_of(all, [](const Person& each) { return each.group.empty(); }))
      throw Error("--by-group needs a roster with a column `Group`, and {} names no group", roster);
    for (Person& person : all) {
      // Otherwise a group may be a whole tutorial.
      if (!by_group) person.group.clear();
      person.id = valid_utf8(person.id);
    }
    return all;
  }

  [[nodiscard]] std::string given_secret(Context& context) const {
    std::string given = trim(secret_file.empty() ? secret : read_file(secret_file));
    if (given.empty() && !secret_file.empty()) throw Error("{} is empty", secret_file);
    if (given != valid_utf8(given)) throw Error("the secret must be text");
    constexpr std::size_t safe_length = 16;
    if (!given.empty() && given.size() < safe_length)
      context.warn(
          "a secret of fewer than 16 letters can be found by trying. Without one, a long one is "
          "drawn.");
    return given;
  }

  int run(Context& context) const {
    std::vector<fs::path> courses{fs::weakly_canonical(context.course_root())};
    if (!fs::is_directory(courses[0])) throw Error("there is no course in {}", courses[0].string());
    if (!fs::equivalent(courses[0], context.kit().root)) courses.push_back(context.kit().root);
    if (lists) {
      for (const auto& [id, about] : list_assignable(courses))
        context.say(fmt::format("{:<24} {}\n", id, one_line(about)));
      return passed;
    }
    if (roster.empty() || out.empty())
      throw Error("say who is in the class with --roster, and name a folder with --out");

    const Made made = make_assignment(
        context.builder(), {ids, courses, people(), out, given_secret(context), hints,
                            [&](const std::string& step) { context.show_step("making " + step); }});
    const TaskSet& set = made.set;
    context.say(
        fmt::format("{} for {}{}.\nHand out: {}, to each student their own folder\nKeep:     {}, "
                    "which has the secret, the hidden cases and the answers\n",
                    join(set.ids, ", "), counted(set.students.size(), "student"),
                    made.new_students == set.students.size()
                        ? ""
                        : fmt::format(", of whom {} new", made.new_students),
                    shown_path(set.root / "students"), shown_path(set.root / "private")));
    if (made.has_questions) {
      context.say(fmt::format("Exam:     {}, with papers, keys, and files for Moodle and Canvas\n",
                              shown_path(set.root / "private/exam")));
    }
    context.say(fmt::format("Grade:    {}\n",
                            own_invocation().command(fmt::format(
                                "grade INPUT --assignment {} --out OUT", shell_quote(out)))));
    if (!made.set_aside.empty())
      context.say(
          fmt::format("The files that this has replaced are in {}.\n", shown_path(made.set_aside)));
    if (!made.changed.empty()) {
      context.say(context.style().wrap(
          printable(fmt::format("These folders have changed, so hand them out again: {}",
                                join(made.changed, ", "))),
          0));
    }
    return passed;
  }
};

}  // namespace

void add_assign_command(CommandLine& line) {
  line.add<Assign>("assign", class_commands.at("assign"));
}

}  // namespace cltutor::cli
