#pragma once

#include "classroom/assigning/task_set.hpp"
#include "course/template.hpp"
#include "execute/build/builder.hpp"

namespace cltutor {

/// All that is drawn for an assignment comes from this.
std::array<std::uint64_t, 2> key_of(const std::string& secret);

/// Gives each student a variant that nobody else has, and writes its files below `set.root`. One
/// who has a draw already keeps it.
void make_variants(const Builder& builder, const Template& model, TaskSet& set);

}  // namespace cltutor
