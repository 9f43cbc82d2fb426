#include "children/student/specialisation.hpp"

#include <cstdlib>

#include "base/messages/message.hpp"

namespace cltutor::tracer {
namespace {

bool some_size_was_given = false;
bool some_size_was_left_open = false;

}  // namespace

void note_group_size(bool is_given) {
  (is_given ? some_size_was_given : some_size_was_left_open) = true;
}

void choose_specialisation(Mode mode) {
  // The second try of a kernel that failed must rule out this way of compiling too.
  if (mode == Mode::plain && some_size_was_left_open && !some_size_was_given &&
      !child_setup().unoptimised)
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 1);
}

}  // namespace cltutor::tracer
