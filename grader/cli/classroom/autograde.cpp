#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/assigning/owners.hpp"
#include "classroom/exports/reports.hpp"
#include "classroom/grading/assignment.hpp"
#include "classroom/grading/reception.hpp"
#include "classroom/platforms/platform.hpp"
#include "cli/classroom/common.hpp"
#include "execute/seeds.hpp"

namespace cltutor::cli {
namespace {

std::string hosted_services() {
  std::vector<std::string> names;
  for (const Platform& each : all_platforms()) {
    if (each.publish != nullptr) names.emplace_back(each.name);
  }
  return join(names, ", ");
}

struct Autograde {
  std::string service;
  std::string from;
  std::string out;
  std::string student;
  SettingsOptions chosen;
  bool no_sandbox = false;

  void declare(Options& options) {
    chosen.declare(options);
    declare_no_sandbox(options, no_sandbox);
    options.app.add_option("SERVICE", service, "One of " + hosted_services())->required();
    options.app.add_option("--from", from, "The folder with the student's files")->required();
    options.app.add_option("--student", student,
                           "Whose tasks count, where the service does not say");
    options.output("--out", out, {Format::json, Format::xml}, "The service's result file")
        ->required();
  }

  Hosting hosting_on(const Platform& platform, Context& context) const {
    Hosting hosting{fs::weakly_canonical(fs::absolute(from)), out,
                    chosen.over(context, chosen.file)};
    if (!fs::is_directory(hosting.from)) throw Error("{} is not a folder", from);
    hosting.hand_in = {.people = {{.id = "student"}}, .entries = read_student_folder(hosting.from)};
    hosting.hidden = {hosting.from, out};
    Settings& settings = hosting.settings;
    settings.roster.clear();
    leave_out_rubric(settings);
    // With one seed for all, a student could learn the inputs from one try and use them in the
    // next.
    settings.seed = chosen.seed.value_or(draw_private_seed());
    if (settings.title.empty()) settings.title = "cltutor";
    platform.read_circumstances != nullptr ? platform.read_circumstances(hosting)
                                           : void(settings.late = {});
    std::erase_if(settings.rulings, [&](const Ruling& ruling) {
      return !hosting.hand_in.people.front().answers_to(ruling.student);
    });
    return hosting;
  }

  int run(Context& context) const {
    const Platform& platform = platform_named(lower_case(service));
    if (platform.publish == nullptr)
      throw Error("there is no service `{}`; choose from {}", service, hosted_services());
    chosen.enter_assignment(context);
    Hosting hosting = hosting_on(platform, context);
    const ScratchFolder scratch;
    const Store store(scratch.path());
    Assignment assignment(context.kit(), context.course(), hosting.settings, store);
    const Tasks& tasks = assignment.tasks();
    if (!student.empty()) hosting.hand_in.people.front().keys["login"] = student;
    Ledger ledger;
    if (const TaskSet* set = tasks.set()) {
      find_owner(hosting.hand_in, *set);
      ledger.options["assignment"] = set->root;
    }
    receive({.platform = std::string(platform.name), .hand_ins = {hosting.hand_in}}, hosting.from,
            context.course(), tasks, store, ledger);
    assignment.enrol(ledger, {}, {});

    Listener listener{.say = progress_listener(context, 0).say};
    if (platform.publishes_progress)
      listener.on_result = [&] { platform.publish(hosting, assignment.gradebook(), store); };
    listener.on_result();
    // One at a time, each to its end: there is little memory, and the time may run out.
    grade_here(context.kit(), tasks, store, assignment.terms(hosting.hidden, no_sandbox),
               assignment.open_jobs(Assignment::Redo::nothing), 1, listener);

    // Through its stored form, which holds only valid UTF-8.
    const Gradebook book =
        parse_gradebook(json_text(gradebook_json(assignment.gradebook())), "the gradebook");
    context.say(printable(to_markdown(book, store)));
    if (platform.hides_log)
      say_list(context, "For an appeal",
               replay_commands(book, book.students.front(), store, ledger));
    return exit_status(platform.publish(hosting, book, store));
  }
};

}  // namespace

void add_autograde_command(CommandLine& line) {
  line.add<Autograde>("autograde", class_commands.at("autograde"));
}

}  // namespace cltutor::cli
