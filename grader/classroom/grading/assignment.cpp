#include "classroom/grading/assignment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/grades/marks.hpp"
#include "classroom/grades/rules.hpp"
#include "classroom/grading/history.hpp"
#include "classroom/grading/term.hpp"

namespace cltutor {
namespace {

/// Leaves out the task sheet, whose mending changes no verdict.
std::string digest_of_exercise(const Exercise& exercise) {
  std::string all;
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
      exercises_(assigned_exercises(settings_, course)),
      book_{.title = settings_.title.empty() ? store.root().filename().string() : settings_.title,
            .settings = settings_.file,
            .kit = kit_version(kit),
            .seed = settings_.seed.value(),
            .timing = settings_.timing,
            .counts_drafts = settings_.drafts == Settings::Drafts::count} {
  for (const Exercise& exercise : exercises_) {
    const auto own = settings_.points.find(exercise.id);
    book_.columns.push_back(
        {exercise.id, own == settings_.points.end() ? exercise.points : own->second});
    book_.columns.back().digest = digest_of_exercise(exercise);
    common_keys_[exercise.id] =
        fmt::format("{} {} {} {} {}", book_.kit, book_.columns.back().digest, book_.seed,
                    settings_.timing, lower_case(settings_.device));
  }
  book_.weight = settings_.weight.value_or(book_.max_points());
}

Grade Assignment::enter(const Receipt& receipt, const std::string& exercise) {
  const auto unclear = [&](const char* why) {
    return Grade{.exercise = exercise,
                 .state = Grade::State::unclear,
                 .cause = fmt::format("{} Grade {} into this folder again.", why,
                                      receipt.input.empty() ? "their hand-in" : receipt.input)};
  };
  const auto placed = std::ranges::find(receipt.grades, exercise, &Grade::exercise);
  if (placed == receipt.grades.end())
    return unclear("The hand-in was read when this exercise did not count.");
  if (placed->state != Grade::State::waiting) return *placed;

  std::string key = common_keys_.at(exercise);
  try {
    for (const auto& [name, text] :
         read_submission(store_.sources(receipt.name, exercise), course_.find(exercise)).files)
      key += digest(name) + digest(text);
  } catch (const Error&) {
    return unclear("Its sources are no longer under graded/.");
  }
  jobs_[{receipt.name, exercise}] = {receipt.name, exercise, digest(key)};
  Grade grade = *placed;
  grade.cause = "It has not been graded yet.";
  return grade;
}

void Assignment::enrol(const Ledger& ledger, std::vector<std::string> problems) {
  book_.platform = ledger.platform;
  book_.problems = std::move(problems);
  for (const Receipt& receipt : ledger.receipts) {
    throw_if_interrupted();
    Student student{.hand_in = receipt.name,
                    .is_marked_late = receipt.is_marked_late,
                    .submitted = receipt.submitted,
                    .extended_until = receipt.extended_until,
                    .delivery = receipt.delivery};
    for (const Exercise& exercise : exercises_)
      student.grades.push_back(enter(receipt, exercise.id));
    for (const Person& person : receipt.people)
      book_.students.emplace_back(student).person = person;
  }
  apply_roster(book_, settings_);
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
  Terms terms{.exercises = settings_.exercises,
              .seed = book_.seed,
              .timing = settings_.timing,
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
  return terms;
}

}  // namespace cltutor
