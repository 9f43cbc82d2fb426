#include "classroom/assigning/owners.hpp"

#include <fmt/format.h>

namespace cltutor {
namespace {

using Candidates = std::vector<const Assignee*>;

void choose_owner(HandIn& hand_in, const Candidates& candidates) {
  const auto other = std::ranges::find_if(
      candidates, [&](const Assignee* each) { return each->lot() != candidates.front()->lot(); });
  if (candidates.empty()) {
    hand_in.doubt_about_tasks =
        "The assignment has no tasks under this id or name. Give a roster that has both this id "
        "and the one that `assign` was given, or add the student with `assign`.";
  } else if (other != candidates.end()) {
    hand_in.doubt_about_tasks =
        fmt::format("It is handed in for {} and {}, who have different tasks.",
                    candidates.front()->person.shown(), (*other)->person.shown());
  } else {
    hand_in.tasks = candidates.front()->folder;
  }
}

}  // namespace

void find_owners(Intake& intake, const TaskSet& set, std::span<const Person> roster,
                 const Ledger& ledger) {
  std::vector<Person> senders;
  std::vector<std::size_t> hand_in_of;
  for (std::size_t i = 0; i < intake.hand_ins.size(); ++i) {
    std::ranges::copy(intake.hand_ins[i].people, std::back_inserter(senders));
    hand_in_of.resize(senders.size(), i);
  }
  std::vector<Candidates> candidates(intake.hand_ins.size());
  const std::vector<Person> assignees = set.people();
  const auto sender_of_row = match_people(roster, senders);
  const auto row_of = match_people(assignees, roster);
  const auto sender_of = match_people(assignees, senders);
  for (std::size_t i = 0; i < assignees.size(); ++i) {
    // The roster may tell two of one name apart.
    const std::optional<std::size_t> listed = row_of[i] ? sender_of_row[*row_of[i]] : std::nullopt;
    if (const auto sender = listed ? listed : sender_of[i])
      candidates[hand_in_of[*sender]].push_back(&set.students[i]);
  }

  std::vector<Person> known;
  std::vector<std::string> tasks_of_known;
  for (const Receipt& receipt : ledger.receipts) {
    std::ranges::copy(receipt.people, std::back_inserter(known));
    tasks_of_known.resize(known.size(), receipt.tasks);
  }
  const auto earlier = match_ids(senders, known);
  for (std::size_t i = 0; i < senders.size(); ++i) {
    if (!earlier[i] || !candidates[hand_in_of[i]].empty()) continue;
    const auto owner =
        std::ranges::find(set.students, tasks_of_known[*earlier[i]], &Assignee::folder);
    if (owner != set.students.end()) candidates[hand_in_of[i]].push_back(&*owner);
  }
  for (std::size_t i = 0; i < candidates.size(); ++i)
    choose_owner(intake.hand_ins[i], candidates[i]);
}

void find_owner(HandIn& hand_in, const TaskSet& set) {
  Candidates by_id;
  Candidates by_name;
  for (const auto& [issuer, value] : hand_in.people.front().keys) {
    for (const Assignee& each : set.students) {
      if (each.person.answers_to(value))
        (issuer.starts_with("name") ? by_name : by_id).push_back(&each);
    }
  }
  choose_owner(hand_in, by_id.empty() ? by_name : by_id);
}

}  // namespace cltutor
