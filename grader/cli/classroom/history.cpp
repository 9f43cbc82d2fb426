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

  int run(Context& context) const {
    std::vector<Student> students = History(Store(folder)).students();
    if (students.empty())
      throw Error("{} has no grades; name a folder that `cltutor grade --out` wrote", folder);
    if (!who.empty()) students = {student_named(students, who)};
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
