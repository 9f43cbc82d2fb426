// cltutor-class, to which cltutor hands the commands for classes.
#include "cli/main.hpp"

#include "cli/classroom/common.hpp"

int main(int count, char** words) {
  using namespace cltutor::cli;
  return run_program(count, words, [](CommandLine& line) {
    for (const auto add :
         {add_pack_commands, add_assign_command, add_grade_commands, add_appeal_command,
          add_history_command, add_export_command, add_autograde_command})
      add(line);
  });
}
