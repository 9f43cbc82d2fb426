#pragma once

#include <string>

#include "classroom/exports/students_edition.hpp"
#include "classroom/grades/settings.hpp"
#include "execute/build/kit.hpp"

/// Copies of the kit, for hosted services.
namespace cltutor {

/// The edition, with what builds it on a machine that has only Ubuntu 22.04's packages.
Bundle pinned_kit(const Kit& kit, const Course& course, const Settings& settings);

/// What a grader needs of the folder that `assign` wrote: no answer to a task in code, and no
/// secret. Where students may read it, it has no hidden case, and of each student only their login.
Bundle tasks_for_grader(const Settings& settings, const Course& course, bool is_public);

/// For a grader that students may read. Empty if it lacks nothing.
std::string remark_on_hidden_cases(const Settings& settings, const Course& course);

/// We run as root for the sandbox's sake, but the service's own user goes on to change the file.
void write_for_service(const fs::path& file, std::string_view content);

void write_bundle(const Bundle& bundle, const fs::path& folder);

}  // namespace cltutor
