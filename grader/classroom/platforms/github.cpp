// GitHub Actions: a workflow in each student's repository.
#include <cctype>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/exports/bundles.hpp"
#include "classroom/exports/reports.hpp"
#include "classroom/platforms/platform.hpp"

namespace cltutor::platforms {
namespace {

/// Without a repository of the kit, that of the student is itself the students' edition.
HostedGrader github_workflow(const GraderOrder& order) {
  const auto& [kit, course, settings, kit_repository] = order;
  std::string text = read_file(kit.root / "hosted/github/cltutor.yml");
  if (!kit_repository.empty()) {
    const std::vector<std::string> parts = split(kit_repository, '@');
    const bool is_plain = std::ranges::all_of(kit_repository, [](unsigned char c) {
      return std::isalnum(c) != 0 || contains("-_./@", std::string(1, static_cast<char>(c)));
    });
    if (!is_plain || parts.size() != 2 || std::ranges::count(parts[0], '/') != 1 ||
        parts[1].empty()) {
      throw Error("--kit takes OWNER/NAME@REF, as in gpu101/course@v1; `{}` is not of that form",
                  kit_repository);
    }
    text =
        replace_all(text, "repository: ${{ github.repository }}", "repository: '" + parts[0] + "'");
    text = replace_all(text, "ref: ${{ github.sha }}", "ref: '" + parts[1] + "'");
  }
  Settings checked = settings;
  if (!settings.assignment.empty()) {
    // The repository is the student's own folder of the assignment, with its samples.
    if (kit_repository.empty())
      throw Error(
          "a student's folder of an assignment has no cltutor in it; name the repository of one "
          "with --kit");
    text = replace_all(text, "autograde github", "autograde github --course work");
    checked.scoring = {};
    checked.exercises.clear();
    for (const Exercise& each : assigned_exercises(settings, course)) {
      if (!each.is_question()) checked.exercises.push_back(each.id);
    }
    if (checked.exercises.empty())
      throw Error("the assignment has only questions, which a workflow cannot mark");
  }
  return {{{".github/workflows/cltutor.yml", {text}},
           {".github/cltutor.toml", {settings_for_checks(checked, course, false)}}},
          ".",
          remark_on_hidden_cases(settings, course)};
}

Verdict publish_summary(const Hosting& hosting, const Gradebook& book, const Store& store) {
  write_for_service(hosting.out, to_junit(book, store));
  if (const std::string file = environment("GITHUB_STEP_SUMMARY"); !file.empty())
    write_for_service(file, to_markdown(book, store));
  const Student& student = book.students.front();
  if (!student.is_final()) return Verdict::incomplete;
  return book.total(student).value_or(book.max_points()) >= book.max_points() ? Verdict::pass
                                                                              : Verdict::fail;
}

}  // namespace

Platform github() {
  return {.name = "github", .make_grader = github_workflow, .publish = publish_summary};
}

}  // namespace cltutor::platforms
