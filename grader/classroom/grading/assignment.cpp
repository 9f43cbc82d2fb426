#include "classroom/grading/assignment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/assigning/answers.hpp"
#include "classroom/grades/marks.hpp"
#include "classroom/grades/rules.hpp"
#include "classroom/grading/history.hpp"
#include "classroom/grading/term.hpp"

namespace cltutor {
namespace {

/// Leaves out the task sheet, whose mending changes no verdict.
std::string digest_of_exercise(const Exercise& exercise) {
  if (exercise.is_question()) return digest(read_file(exercise.question));
  std::string all = hidden_cases_toml(exercise.id, exercise.hidden_cases) +
                    credits_toml(exercise, exercise.points, true);
  for (const fs::path& file : files_below(exercise.folder)) {
    if (file.extension() != ".md") all += digest(read_file(file));
  }
  return digest(all);
}

}  // namespace

Assignment::Assignment(const Kit& kit, const Course& course, Settings settings, const Store& store)
    : kit_(kit),
      course_(course),
      settings_(std::move(settings)),
      store_(store),
      tasks_(course, settings_),
      book_{.title = settings_.title.empty() ? store.root().filename().string() : settings_.title,
            .settings = settings_.file,
            .kit = kit_version(kit),
            .seed = settings_.seed.value(),
            .timing = settings_.timing,
            .counts_drafts = settings_.drafts == Settings::Drafts::count,
            .releases_hidden = settings_.releases_hidden} {
  for (const Exercise& exercise : tasks_.common()) {
    const auto own = settings_.points.find(exercise.id);
    book_.columns.push_back(
        {exercise.id, own == settings_.points.end() ? exercise.points : own->second});
    book_.columns.back().digest = digest_of_exercise(exercise);
  }
  book_.weight = settings_.weight.value_or(book_.max_points());
}

std::string Assignment::key_of(const Exercise& exercise, const Submission& submission) const {
  std::string key = fmt::format("{} {} {} {} {}", book_.kit, digest_of_exercise(exercise),
                                book_.seed, settings_.timing, lower_case(settings_.device));
  for (const auto& [name, text] : submission.files) key += digest(name) + digest(text);
  return digest(key);
}

Grade Assignment::enter(const Receipt& receipt, const Column& column) {
  const std::string& id = column.exercise;
  const auto unclear = [&](const char* why) {
    return Grade{.exercise = id,
                 .state = Grade::State::unclear,
                 .cause = fmt::format("{} Grade {} into this folder again.", why,
                                      receipt.input.empty() ? "their hand-in" : receipt.input)};
  };
  const auto placed = std::ranges::find(receipt.grades, id, &Grade::exercise);
  if (placed == receipt.grades.end())
    return unclear("The hand-in was read when this exercise did not count.");
  if (placed->state != Grade::State::waiting) return *placed;
  if (!tasks_.has(receipt.tasks)) return unclear("The hand-in was read for another assignment.");

  const Exercise& exercise = tasks_.of(receipt.tasks, id);
  const fs::path folder = store_.sources(receipt.name, id);
  Submission submission;
  try {
    submission = exercise.is_question()
                     ? Submission{.files = {{answer_file, read_file(folder / answer_file)}}}
                     : read_submission(folder, exercise);
  } catch (const Error&) {
    return unclear("Its sources are no longer under graded/.");
  }
  Grade grade = *placed;
  if (exercise.is_question()) {
    mark_answer(read_question(exercise.question), submission.files.at(answer_file), column.points,
                settings_.releases_hidden, grade);
  } else {
    jobs_[{receipt.name, id}] = {receipt.name, id, key_of(exercise, submission), receipt.tasks};
    grade.cause = "It has not been graded yet.";
  }
  return grade;
}

void Assignment::enrol(const Ledger& ledger, std::vector<std::string> problems,
                       std::vector<Person> expected) {
  book_.platform = ledger.platform;
  book_.problems = std::move(problems);
  for (const Receipt& receipt : ledger.receipts) {
    throw_if_interrupted();
    Student student{.hand_in = receipt.name,
                    .is_marked_late = receipt.is_marked_late,
                    .submitted = receipt.submitted,
                    .extended_until = receipt.extended_until,
                    .delivery = receipt.delivery};
    for (const Column& column : book_.columns) student.grades.push_back(enter(receipt, column));
    for (const Person& person : receipt.people)
      book_.students.emplace_back(student).person = person;
  }
  apply_roster(book_, settings_, std::move(expected));
  add_rubric(book_, settings_);
  review_rulings(book_, settings_);
  count_earlier_slip_days(book_, settings_.late, store_);
  enter_marks(book_, settings_.rubric, store_.root(), History(store_).students());
}

std::vector<Job> Assignment::open_jobs(Redo redo) const {
  std::vector<Job> open;
  for (const auto& [name, job] : jobs_) {
    const std::optional<Result> result = store_.result(job);
    const bool stands = result && result->grade.is_final() && redo != Redo::everything &&
                        !(redo == Redo::inconclusive && result->grade.is_timing_inconclusive);
    if (stands) continue;
    store_.forget(job);
    open.push_back(job);
  }
  return open;
}

Gradebook Assignment::gradebook() const {
  Gradebook book = book_;
  std::set<std::string> devices;
  std::set<std::string> sandboxes;
  for (Student& student : book.students) {
    for (std::size_t i = 0; i < student.grades.size(); ++i) {
      Grade& grade = student.grades[i];
      if (grade.state != Grade::State::waiting) continue;
      throw_if_interrupted();
      const std::optional<Result> result =
          store_.result(jobs_.at({student.hand_in, grade.exercise}));
      if (!result) continue;
      result->settle(grade, book.columns[i].points);
      devices.insert(result->device);
      sandboxes.insert(result->sandbox);
    }
  }
  book.devices.assign(devices.begin(), devices.end());
  book.sandboxes.assign(sandboxes.begin(), sandboxes.end());
  if (devices.size() > 1)
    book.problems.emplace_back(
        "The class was graded on more than one kind of device. --regrade uses one.");
  apply_rules(book, settings_);
  return book;
}

Terms Assignment::terms(const std::vector<fs::path>& hidden, bool no_sandbox) const {
  Terms terms{.settings = settings_for_checks(settings_, course_, true),
              .assignment = settings_.assignment,
              .seed = book_.seed,
              .device = settings_.device,
              .kit = book_.kit,
              .no_sandbox = no_sandbox};
  for (const std::vector<fs::path>& paths : {hidden,
                                             secrets_of(kit_, course_.root()),
                                             marking_secrets(settings_),
                                             {store_.root(), settings_.file, settings_.roster}}) {
    for (const fs::path& path : paths) {
      if (!path.empty()) terms.hidden.push_back(fs::absolute(path));
    }
  }
  if (tasks_.set() != nullptr) terms.hidden.push_back(tasks_.set()->root / "private");
  return terms;
}

}  // namespace cltutor
