// Who of a roster has tasks already.
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/assigning/task_set.hpp"
#include "classroom/intake/names.hpp"

namespace cltutor {
namespace {

constexpr std::size_t max_assignees = 20'000;

bool share_an_address(const Person& one, const Person& other) {
  return std::ranges::any_of(std::array{"mail", "login"}, [&](const char* issuer) {
    return one.keys.contains(issuer) && other.keys.contains(issuer) &&
           lower_case(one.keys.at(issuer)) == lower_case(other.keys.at(issuer));
  });
}

/// Two who have none of these in common need no closer look.
std::vector<std::string> signs_of(const Person& person) {
  std::vector<std::string> words = folded_words(person.name);
  std::ranges::sort(words);
  std::vector<std::string> signs{lower_case(person.id), join(words, " ")};
  for (const auto& [issuer, id] : person.keys) signs.push_back(lower_case(id));
  std::erase(signs, "");
  return signs;
}

[[noreturn]] void refuse_row(const Person& row, const Person& known, const char* doubt) {
  throw Error(
      "the roster has {}, and the assignment has {}. {} Give a roster with the ids and names of "
      "the first one, or name a new folder.",
      row.shown(), known.shown(), doubt);
}

void update_assignee(Person& known, const Person& row) {
  const bool has_other_name =
      !row.name.empty() && !known.name.empty() && !known.answers_to(row.name);
  if (has_other_name && !share_an_address(row, known))
    refuse_row(row, known, "They would get another's tasks.");
  if (folded(known.group) != folded(row.group)) {
    throw Error(
        "{} has tasks already, and cannot change their group. Keep --by-group and the groups as "
        "they were, or name a new folder.",
        known.shown());
  }
  for (const auto& [issuer, id] : row.keys) known.keys[issuer] = id;
  if (!row.name.empty()) known.name = row.name;
}

}  // namespace

void TaskSet::enrol(std::span<const Person> roster) {
  if (roster.size() > max_assignees)
    throw Error("the roster is past the limit of {} students", max_assignees);
  const std::vector<Person> known = people();
  const auto matches = match_people(roster, known);
  const std::set<std::optional<std::size_t>> met(matches.begin(), matches.end());
  const auto has_kind_of_id = [&](const auto& key) {
    return known.front().keys.contains(key.first);
  };
  std::map<std::string, std::set<std::size_t>> known_by_sign;
  for (std::size_t i = 0; i < known.size(); ++i) {
    for (const std::string& sign : signs_of(known[i])) known_by_sign[sign].insert(i);
  }
  std::set<std::string> folders;
  for (const Assignee& each : students) folders.insert(lower_case(each.folder));

  for (std::size_t i = 0; i < roster.size(); ++i) {
    const Person& row = roster[i];
    std::set<std::size_t> similar;
    for (const std::string& sign : signs_of(row))
      similar.insert(known_by_sign[sign].begin(), known_by_sign[sign].end());
    for (const std::size_t other : similar) {
      if (matches[i] == other) continue;
      const bool is_alike = share_an_address(row, known[other]) ||
                            (!matches[i] && !row.name.empty() && known[other].answers_to(row.name));
      // A namesake or a shared address is no doubt where each has a row with their own id.
      const bool has_own_row =
          matches[i] ? known[*matches[i]].id == row.id && share_an_address(row, known[*matches[i]])
                     : met.contains(other);
      if (is_alike && !has_own_row) refuse_row(row, known[other], "They may be the same.");
      if (!matches[i] && row.id == known[other].id)
        refuse_row(row, known[other], "They have the same id.");
    }
    if (matches[i]) {
      update_assignee(students[*matches[i]].person, row);
      continue;
    }
    if (!known.empty() && std::ranges::none_of(row.keys, has_kind_of_id))
      refuse_row(row, known.front(),
                 "Their ids are of different kinds, so nothing tells who is new.");
    // They will be unpacked on disks that do not tell Ana from ana.
    std::string folder = safe_file_name(row.id);
    while (!folders.insert(lower_case(folder)).second) folder += '+';
    students.push_back({row, folder});
  }
}

}  // namespace cltutor
