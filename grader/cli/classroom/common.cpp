#include "cli/classroom/common.hpp"

#include <unistd.h>

#include <chrono>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cltutor::cli {

void declare_exercises(Options& options, std::vector<std::string>& ids) {
  options.list("--exercises", ids, "Their ids, as in vector-add,reduction");
}

void declare_hints(Options& options, std::optional<std::size_t>& kept) {
  options.app.add_option("--hints", kept, "Only the first so many hints of each exercise")
      ->check(CLI::NonNegativeNumber.description(""));
  options.app
      .add_flag_callback(
          "--no-hints", [&kept] { kept = 0; }, "Hold all hints back")
      ->excludes("--hints");
}

void declare_no_sandbox(Options& options, bool& no_sandbox) {
  options.app.add_flag("--no-sandbox", no_sandbox, "Run students' code with your own rights");
}

void SettingsOptions::declare(Options& options) {
  declare_exercises(options, exercises);
  options.device(device);
  CLI::App& app = options.app;
  app.add_option("--settings", file, "A TOML file with points, late policy and more");
  app.add_option("--assignment", assignment, "The folder that `assign` wrote");
  app.add_flag("--release-hidden,!--no-release-hidden", releases_hidden,
               "Feedback shows the hidden cases, and the keys of questions");
  app.add_option("--seed", seed, "For the random inputs; by default a private one is drawn")
      ->check(CLI::NonNegativeNumber.description(""));
  app.add_flag("--no-timing", no_timing, "Timing does not count")
      ->excludes(app.add_flag("--timing", timing, "Timing counts after all"));
}

void SettingsOptions::enter_assignment(Context& context, const Choices& remembered) const {
  const auto earlier = remembered.find("assignment");
  const std::string folder =
      assignment.empty() && earlier != remembered.end() ? earlier->second : assignment;
  if (!folder.empty()) context.use(TaskSet::read(folder).any_course());
}

Choices SettingsOptions::choices(Context& context) const {
  Choices given;
  std::vector<std::string> ids;
  for (const std::string& id : exercises) {
    if (!trim(id).empty()) ids.push_back(context.course().find(trim(id)).id);
  }
  if (!ids.empty()) given["exercises"] = join(ids, ",");
  if (!assignment.empty()) given["assignment"] = TaskSet::read(assignment).root;
  if (releases_hidden) given["release-hidden"] = *releases_hidden ? "true" : "false";
  if (!device.empty()) given["device"] = device;
  if (seed) given["seed"] = std::to_string(*seed);
  if (no_timing || timing) given["timing"] = timing ? "true" : "false";
  return given;
}

Settings SettingsOptions::over(Context& context, const fs::path& from) const {
  Settings settings = from.empty() ? Settings{} : read_settings(from, context.course());
  apply_choices(settings, choices(context));
  return settings;
}

Gradebook finished_gradebook(const std::string& folder) {
  const Store store(folder);
  if (store.is_unfinished())
    throw Error("grading into {} has not ended; run the same command again first", folder);
  return store.gradebook();
}

const Student& student_named(std::span<const Student> students, const std::string& name) {
  const auto exact =
      std::ranges::find(students, name, [](const Student& each) { return each.person.id; });
  if (exact != students.end()) return *exact;
  const auto is_meant = [&](const Student& each) { return each.person.answers_to(name); };
  const auto count = std::ranges::count_if(students, is_meant);
  if (count == 1) return *std::ranges::find_if(students, is_meant);
  throw Error("{} student is `{}`; use the id from grades.csv", count == 0 ? "no" : "more than one",
              name);
}

void say_list(Context& context, const std::string& title, const std::vector<std::string>& lines) {
  if (!lines.empty()) context.say(fmt::format("\n{}:\n", title));
  for (const std::string& line : lines) context.say("  " + one_line(line) + '\n');
}

Listener progress_listener(Context& context, std::size_t jobs) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  auto on_result = [&context, jobs, start, done = std::size_t{0}, last_line = start]() mutable {
    const Clock::time_point now = Clock::now();
    const double each =
        std::chrono::duration<double>(now - start).count() / static_cast<double>(++done);
    const double left = each * static_cast<double>(jobs - done);
    const std::string line = fmt::format("{} of {} graded, about {:.0f} {} left", done, jobs,
                                         left < 90 ? left : left / 60, left < 90 ? "s" : "min");
    if (isatty(STDERR_FILENO) != 0) return context.show_step(line);
    // A log gets the first line, and then one now and then.
    if (done == jobs || (done > 1 && now - last_line < std::chrono::seconds(20))) return;
    last_line = now;
    context.say(line + '\n');
  };
  return {.say =
              [&context](const std::string& text) {
                context.say(context.style().wrap(printable(text), 0));
              },
          .on_result = on_result};
}

void require_empty(const fs::path& folder) {
  if (!fs::exists(folder) || (fs::is_directory(folder) && fs::is_empty(folder))) return;
  throw Error("{} is not empty; name a new folder, so that nothing old stays in it",
              folder.string());
}

}  // namespace cltutor::cli
