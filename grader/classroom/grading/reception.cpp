#include "classroom/grading/reception.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "base/process.hpp"
#include "base/text.hpp"
#include "classroom/assigning/answers.hpp"
#include "classroom/assigning/questions.hpp"
#include "classroom/grading/documents.hpp"
#include "classroom/intake/names.hpp"
#include "classroom/intake/placement.hpp"

namespace cltutor {
namespace {

using Placements = std::map<std::string, Placement>;

std::string digest_of_sources(const std::vector<Entry>& entries) {
  std::multiset<std::string> parts;
  for (const Entry& entry : entries) {
    std::error_code unreadable;
    const bool is_read = entry.problem.empty() && !entry.content.empty() &&
                         fs::file_size(entry.content, unreadable) <= max_source_bytes &&
                         std::ifstream(entry.content).good();
    if (is_read) parts.insert(digest(read_file(entry.content)));
    if (!entry.problem.empty()) parts.insert(digest(entry.problem));
  }
  return digest(join(std::vector(parts.begin(), parts.end()), ""));
}

Placements place_all(const std::vector<Entry>& entries, const HandIn& hand_in, const Course& course,
                     const Tasks& tasks) {
  Placements placements;
  if (!tasks.has(hand_in.tasks)) {
    for (const Exercise& each : tasks.common())
      placements[each.id] = {.state = Placement::State::unclear,
                             .cause = hand_in.doubt_about_tasks};
    return placements;
  }
  std::vector<Exercise> code;
  for (const Exercise& each : tasks.of(hand_in.tasks)) {
    if (each.is_question()) {
      placements[each.id] = place_answer(entries, each.id, sheet_of(read_question(each.question)));
    } else {
      code.push_back(each);
    }
  }
  placements.merge(place_files(entries, course, code));
  return placements;
}

Grade grade_of(const std::string& exercise, const Placement& placement) {
  return {.exercise = exercise,
          .state = placement.state == Placement::State::found     ? Grade::State::waiting
                   : placement.state == Placement::State::unclear ? Grade::State::unclear
                                                                  : Grade::State::missing,
          .cause = placement.cause,
          .remarks = placement.remarks,
          .doubt = placement.doubt};
}

bool has_work(const Receipt& receipt) {
  return std::ranges::any_of(
      receipt.grades, [](const Grade& grade) { return grade.state != Grade::State::missing; });
}

bool repeats(const Receipt& sent, const std::string& digest) {
  return !digest.empty() && is_same_hand_in(digest, sent.delivery.digest);
}

/// Why `stored` stays in the place of `sent`; empty if it does not.
std::string reason_to_keep(const Receipt& stored, const Receipt& sent) {
  const bool is_same = repeats(sent, stored.delivery.digest);
  if (!is_same && !has_work(sent) && has_work(stored)) return "has no source";
  std::int64_t lead = 0;
  if (sent.upload > 0 && stored.upload > 0)
    lead = static_cast<std::int64_t>(sent.upload - stored.upload);
  if (sent.submitted && stored.submitted) lead = sent.submitted->utc() - stored.submitted->utc();
  if (lead != 0) return lead < 0 ? "is older" : "";
  // Without times, the class's zip must not undo a later hand-in each time that it is graded.
  const bool was_replaced = !is_same && sent.input != stored.input &&
                            std::ranges::any_of(stored.replaced, [&](const std::string& digest) {
                              return repeats(sent, digest);
                            });
  return was_replaced ? "has been replaced" : "";
}

/// Carries over what `sent` does not know: a student's ids, and that they were late already.
void inherit(Receipt& sent, Person& person, const Receipt& stored, const Person& known) {
  person.id = known.id;
  if (person.keys.contains("any") && !known.keys.contains("any")) person = known;
  person.keys.insert(known.keys.begin(), known.keys.end());
  const bool is_same = repeats(sent, stored.delivery.digest);
  if (sent.delivery.uploads.empty()) sent.delivery.uploads = stored.delivery.uploads;
  if (!sent.is_marked_late && (is_same || stored.is_marked_late == true))
    sent.is_marked_late = stored.is_marked_late;
  for (const std::string& digest : stored.replaced) {
    if (std::ranges::count(sent.replaced, digest) == 0) sent.replaced.push_back(digest);
  }
  if (!is_same && std::ranges::count(sent.replaced, stored.delivery.digest) == 0)
    sent.replaced.push_back(stored.delivery.digest);
}

class Desk {
 public:
  Desk(const std::vector<HandIn>& hand_ins, std::vector<Receipt> stored)
      : stored_(std::move(stored)), is_met_(stored_.size()) {
    std::vector<Person> sent;
    for (const HandIn& hand_in : hand_ins)
      sent.insert(sent.end(), hand_in.people.begin(), hand_in.people.end());
    std::vector<Person> known;
    std::vector<std::size_t> owners;
    for (std::size_t i = 0; i < stored_.size(); ++i) {
      names_.insert(stored_[i].name);
      known.insert(known.end(), stored_[i].people.begin(), stored_[i].people.end());
      owners.resize(known.size(), i);
    }
    const auto matches = match_ids(sent, known);
    for (std::size_t i = 0; i < sent.size(); ++i) {
      if (matches[i]) earlier_[sent[i].id] = {owners[*matches[i]], known[*matches[i]]};
    }
  }

  /// Returns it with the name under which it is to be stored, or null if it is turned away.
  Receipt* accept(Receipt sent) {
    std::vector<Person> people;
    for (Person person : sent.people) {
      if (takes_over(sent, person)) people.push_back(std::move(person));
    }
    if (people.empty()) return nullptr;
    sent.people = std::move(people);
    if (sent.name.empty()) {
      sent.name = safe_file_name(sent.people.front().id);
      while (!names_.insert(sent.name).second) sent.name += '+';
    }
    return &accepted_.emplace_back(std::move(sent));
  }

  std::vector<Receipt> close() {
    for (std::size_t i = 0; i < stored_.size(); ++i) {
      if (stored_[i].people.empty()) continue;
      news.kept += is_met_[i] ? 0 : 1;
      accepted_.push_back(std::move(stored_[i]));
    }
    std::ranges::sort(accepted_, {}, [](const Receipt& each) { return each.people.front().id; });
    return std::move(accepted_);
  }

  Reception news;

 private:
  bool takes_over(Receipt& sent, Person& person) {
    const auto earlier = earlier_.find(person.id);
    if (earlier == earlier_.end()) return true;
    const Person& known = earlier->second.second;
    Receipt& stored = stored_[earlier->second.first];
    is_met_[earlier->second.first] = true;
    if (const std::string reason = reason_to_keep(stored, sent); !reason.empty()) {
      news.problems.push_back(fmt::format(
          "The hand-in of {} in this input {}, so the stored one stays. `--forget {}` drops that.",
          known.shown(), reason, shell_quote(one_line(known.id))));
      return false;
    }
    if (!stored.delivery.digest.empty() && !repeats(sent, stored.delivery.digest)) {
      news.changes.push_back(known.shown() + ": a new hand-in replaces the earlier one");
    }
    inherit(sent, person, stored, known);
    std::erase_if(stored.people, [&](const Person& each) { return each.id == known.id; });
    if (stored.people.empty() && sent.name.empty()) sent.name = stored.name;
    return true;
  }

  std::vector<Receipt> stored_;
  std::vector<bool> is_met_;
  std::map<std::string, std::pair<std::size_t, Person>> earlier_;  ///< By the id in the input.
  std::set<std::string> names_;
  std::vector<Receipt> accepted_;
};

void number_second_hand_ins(Intake& intake) {
  std::set<std::string> ids;
  for (HandIn& hand_in : intake.hand_ins) {
    for (Person& person : hand_in.people) {
      const std::string id = person.id;
      for (int copy = 2; !ids.insert(person.id).second; ++copy)
        person.id = fmt::format("{}-{}", id, copy);
      if (person.id != id)
        intake.problems.push_back(
            fmt::format("{} has a second hand-in, which is listed as {}.", id, person.id));
    }
  }
}

}  // namespace

Reception receive(Intake intake, const std::string& input, const Course& course, const Tasks& tasks,
                  const Store& store, Ledger& ledger) {
  if (ledger.platform == "folders") ledger.platform = intake.platform;
  number_second_hand_ins(intake);
  const DocumentShelf shelf(store, tasks.common(), ledger);
  Desk desk(intake.hand_ins, std::move(ledger.receipts));
  desk.news.problems = std::move(intake.problems);
  for (HandIn& hand_in : intake.hand_ins) {
    throw_if_interrupted();
    Unpacker unpacker(student_allowance);
    const std::vector<Entry> entries = open_archives(std::move(hand_in.entries), unpacker);
    const Placements placements = place_all(entries, hand_in, course, tasks);
    const Documents documents = shelf.select(entries);
    Receipt receipt{.people = std::move(hand_in.people),
                    .is_marked_late = hand_in.is_marked_late,
                    .submitted = hand_in.submitted,
                    .extended_until = hand_in.extended_until,
                    .input = valid_utf8(input),
                    .delivery = {.digest = digest_of_sources(entries) + '+' + documents.digest,
                                 .uploads = hand_in.uploads},
                    .tasks = hand_in.tasks};
    for (const Entry& entry : entries) receipt.upload = std::max(receipt.upload, entry.upload);
    for (const auto& [exercise, placement] : placements)
      receipt.grades.push_back(grade_of(exercise, placement));
    Receipt* const accepted = desk.accept(std::move(receipt));
    if (accepted == nullptr) continue;
    shelf.keep(documents, *accepted);
    for (const auto& [exercise, placement] : placements) {
      if (placement.state == Placement::State::found)
        store.stage(accepted->name, exercise, placement.submission);
    }
  }
  ledger.receipts = desk.close();
  return std::move(desk.news);
}

}  // namespace cltutor
