#include "classroom/grading/history.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/grades/pages.hpp"
#include "cli/classroom/common.hpp"

namespace cltutor::cli {
namespace {

struct HistoryCommand {
  std::string folder;
  std::string who;

  void declare(Options& options) {
    options.app.add_option("DIR", folder, "What `grade` wrote")->required();
    options.app.add_option("STUDENT", who, "An id, a mail address or a name; by default all");
  }

  void keep_the_one_meant(std::vector<Student>& students) const {
    const auto has_id = [&](const Student& each) { return each.person.id == who; };
    const bool is_id = std::ranges::any_of(students, has_id);
    std::erase_if(students, [&](const Student& each) {
      return is_id ? !has_id(each) : !each.person.answers_to(who);
    });
    if (students.size() == 1) return;
    throw Error("{} student is `{}`; use the id from grades.csv",
                students.empty() ? "no" : "more than one", who);
  }

  int run(Context& context) const {
    std::vector<Student> students = History(Store(folder)).students();
    if (students.empty())
      throw Error("{} has no grades; name a folder that `cltutor grade --out` wrote", folder);
    if (!who.empty()) keep_the_one_meant(students);
    for (const Student& student : students) {
      std::string text = student.person.shown() + '\n';
      for (const HistoryEntry& entry : student.history) {
        text += fmt::format("  {}  {}\n", entry.time, entry.change);
        for (const std::string& line : lines_of(explain_entry(entry)))
          text += "      " + line + '\n';
      }
      context.say(printable(text));
    }
    return passed;
  }
};

}  // namespace

void add_history_command(CommandLine& line) {
  line.add<HistoryCommand>("history", class_commands.at("history"));
}

}  // namespace cltutor::cli
