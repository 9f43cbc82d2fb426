// Classroom 50: the files of `CLASSROOM/autograders/ASSIGNMENT/`, and what they report.
#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/exports/bundles.hpp"
#include "classroom/exports/reports.hpp"
#include "classroom/platforms/platform.hpp"

namespace cltutor::platforms {
namespace {

HostedGrader classroom50_grader(const GraderOrder& order) {
  const auto& [kit, course, settings, repository] = order;
  HostedGrader grader{{{"kit.zip", {make_zip(pinned_kit(kit, course, settings))}},
                       {"grading.toml", {settings_for_checks(settings, course, false)}},
                       {"autograder.py", packed(kit.root / "hosted/classroom50/autograder.py")}},
                      "autograder",
                      remark_on_hidden_cases(settings, course)};
  if (!settings.assignment.empty())
    grader.files["assignment.zip"] = {make_zip(tasks_for_grader(settings, course, true))};
  return grader;
}

std::int64_t time_of_commit(const fs::path& checkout) {
  const ToolResult git =
      run_tool({.words = {"git", "-c", "safe.directory=*", "log", "-1", "--format=%ct"},
                .folder = checkout});
  if (!git.succeeded())
    throw Error("{} is no git checkout: {}", checkout.string(), excerpt(git.output, 2));
  return std::stoll(git.output);
}

/// The runner's variables and the commit's time name the submission.
std::string to_classroom50_result(const Gradebook& book, std::int64_t committed) {
  const Student& student = book.students.front();
  OrderedJson tests = OrderedJson::array();
  long score = 0;
  long most = 0;
  for (std::size_t i = 0; i < book.columns.size(); ++i) {
    // Its scores are whole numbers, and none may be above its maximum.
    const long own_most = std::lround(book.columns[i].points);
    const long own = std::min(own_most, std::lround(student.grades[i].points));
    tests.push_back({{"test-name", book.columns[i].exercise},
                     {"passed", counts_as_passed(student.grades[i], book.columns[i])},
                     {"score", own},
                     {"max-score", own_most},
                     {"findings", student.grades[i].errors}});
    score += own;
    most += own_most;
  }
  const std::string review = environment("REVIEW_URL");
  return json_text({{"schema", "classroom50/result/v1"},
                    {"classroom", environment("CLASSROOM")},
                    {"assignment", environment("ASSIGNMENT")},
                    {"submission", environment("SUBMISSION_TAG")},
                    {"commit", environment("COMMIT_URL")},
                    {"release", environment("RELEASE_URL")},
                    {"review", review.empty() ? environment("COMMIT_URL") : review},
                    {"datetime", format_utc(committed)},
                    {"score", score},
                    {"max-score", most},
                    {"tests", tests}});
}

Verdict publish_release(const Hosting& hosting, const Gradebook& book, const Store& store) {
  write_for_service(hosting.out.parent_path() / "release-body.md", to_markdown(book, store));
  // It has no way to mark a score as not final, but takes a failure for an error of the grader.
  if (!book.students.front().is_final()) return Verdict::incomplete;
  write_for_service(hosting.out, to_classroom50_result(book, time_of_commit(hosting.from)));
  return Verdict::pass;
}

}  // namespace

Platform classroom50() {
  return {.name = "classroom50", .make_grader = classroom50_grader, .publish = publish_release};
}

}  // namespace cltutor::platforms
