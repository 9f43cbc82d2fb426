#include "classroom/grading/history.hpp"

#include <sys/stat.h>

#include <ctime>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/grades/reasons.hpp"

namespace cltutor {
namespace {

constexpr int history_format = 1;

std::string time_of_writing(const fs::path& file) {
  struct stat status {};
  return format_utc(stat(file.c_str(), &status) == 0 ? status.st_mtime : std::time(nullptr));
}

/// Those who are unchanged pair first. Two rows may share an id, which `match_ids` leaves unpaired.
std::vector<std::optional<std::size_t>> same_students(std::vector<Person> now,
                                                      std::vector<Person> known) {
  std::vector<std::optional<std::size_t>> unchanged(now.size());
  for (std::size_t i = 0; i < now.size(); ++i) {
    const auto same = std::ranges::find_if(known, [&](const Person& each) {
      return each.id == now[i].id && each.keys == now[i].keys;
    });
    if (same == known.end()) continue;
    unchanged[i] = same - known.begin();
    now[i] = *same = {};
  }
  auto matches = match_ids(now, known);
  for (std::size_t i = 0; i < now.size(); ++i) {
    if (unchanged[i]) matches[i] = unchanged[i];
  }
  return matches;
}

}  // namespace

History::History(const Store& store) : file_(store.root() / "history.json") {
  if (fs::exists(file_)) {
    read();
  } else if (store.has_gradebook()) {
    last_ = store.gradebook();
    for (Student& student : last_.students) {
      if (!student.history.empty()) continue;
      student.history = {{.time = time_of_writing(store.root() / "class.json"),
                          .change = first_entry({last_, student}).change,
                          .reasons = {"So it stood when the history began."}}};
    }
  }
}

void History::read() {
  const OrderedJson json = OrderedJson::parse(read_file(file_), nullptr, false);
  refuse_newer(json, history_format, file_);
  try {
    last_ = gradebook_from(json.at("grades"));
    for (const OrderedJson& each : json.at("former")) former_.push_back(student_from(each));
  } catch (const std::exception&) {
    throw Error(
        "{} is damaged. Put a copy back, or move it aside; the entries of those who are still "
        "listed are then taken from class.json.",
        file_.string());
  }
}

std::vector<Student> History::students() const {
  std::vector<Student> all = last_.students;
  all.insert(all.end(), former_.begin(), former_.end());
  return all;
}

std::vector<Person> History::people() const {
  std::vector<Person> all = last_.people();
  for (const Student& student : former_) all.push_back(student.person);
  return all;
}

std::size_t History::record(Gradebook& book, const std::string& note) {
  const std::string time = format_utc(std::time(nullptr));
  std::size_t added = 0;
  const auto add = [&](Student& student, HistoryEntry entry) {
    entry.time = time;
    entry.note = valid_utf8(trim(note));
    student.history.push_back(std::move(entry));
    ++added;
  };

  // As it will be read back: only then do names and reasons that are not UTF-8 compare equal.
  const Gradebook now = parse_gradebook(json_text(gradebook_json(book)), "the gradebook");
  const std::vector<Student> known = students();
  const auto matches = same_students(now.people(), people());
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const GradedStudent graded{now, now.students[i]};
    Student& student = book.students[i];
    student.history = matches[i] ? known[*matches[i]].history : std::vector<HistoryEntry>{};
    if (!matches[i] || *matches[i] >= last_.students.size()) {
      add(student, first_entry(graded));
    } else if (auto entry = entry_between({last_, known[*matches[i]]}, graded)) {
      add(student, std::move(*entry));
    }
  }

  const std::set<std::optional<std::size_t>> listed(matches.begin(), matches.end());
  former_.clear();
  for (std::size_t i = 0; i < known.size(); ++i) {
    if (listed.contains(i)) continue;
    Student& student =
        former_.emplace_back(Student{.person = known[i].person, .history = known[i].history});
    if (i >= last_.students.size()) continue;
    add(student, {.change = fmt::format("total {} -> none", shown_total(last_, known[i])),
                  .reasons = {"They have no hand-in any more, and are on no roster."}});
  }

  last_ = book;
  last_.problems.clear();
  last_.changes.clear();
  OrderedJson json{{"format", history_format},
                   {"grades", gradebook_json(last_)},
                   {"former", OrderedJson::array()}};
  for (const Student& student : former_) json["former"].push_back(student_json({}, student));
  write_file(file_, json_text(json));
  return added;
}

}  // namespace cltutor
