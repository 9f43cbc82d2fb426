#include "classroom/grading/ledger.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/intake/names.hpp"
#include "classroom/platforms/platform.hpp"

namespace cltutor {
namespace {

constexpr int ledger_format = 1;

OrderedJson receipt_json(const Receipt& receipt) {
  OrderedJson json{
      {"name", receipt.name},
      {"people", OrderedJson::array()},
      {"marked_late", receipt.is_marked_late ? OrderedJson(*receipt.is_marked_late) : nullptr},
      {"submitted", moment_json(receipt.submitted)},
      {"upload", receipt.upload},
      {"input", receipt.input},
      {"replaced", receipt.replaced},
      {"grades", OrderedJson::array()}};
  json.update(delivery_json(receipt.delivery));
  if (!receipt.tasks.empty()) json["tasks"] = receipt.tasks;
  for (const Person& person : receipt.people) json["people"].push_back(person_json(person));
  for (const Grade& grade : receipt.grades) json["grades"].push_back(grade_json(grade));
  return json;
}

Receipt receipt_from(const OrderedJson& json) {
  Receipt receipt{.name = json.at("name"),
                  .submitted = moment_from(json.at("submitted")),
                  .upload = json.at("upload"),
                  .input = json.at("input"),
                  .delivery = delivery_from(json),
                  .replaced = json.at("replaced"),
                  .tasks = json.value("tasks", "")};
  if (!json.at("marked_late").is_null()) receipt.is_marked_late = json["marked_late"].get<bool>();
  for (const OrderedJson& person : json.at("people")) receipt.people.push_back(person_from(person));
  for (const OrderedJson& grade : json.at("grades")) receipt.grades.push_back(grade_from(grade));
  if (receipt.people.empty()) throw Error("a hand-in is nobody's");
  return receipt;
}

/// The grade as it stood before it was checked.
Grade as_placed(const Grade& grade) {
  const bool has_sources =
      grade.state != Grade::State::missing && grade.state != Grade::State::unclear;
  return {.exercise = grade.exercise,
          .state = has_sources ? Grade::State::waiting : grade.state,
          .cause = has_sources ? "" : grade.cause,
          .remarks = grade.remarks};
}

}  // namespace

void Ledger::forget(const std::string& student) {
  std::vector<Person> meant;
  for (const Receipt& receipt : receipts) {
    std::ranges::copy_if(receipt.people, std::back_inserter(meant),
                         [&](const Person& person) { return person.answers_to(student); });
  }
  if (std::ranges::count(meant, student, &Person::id) == 0 && meant.size() != 1) {
    throw Error("--forget: {} of the stored hand-ins is that of `{}`; use its id from grades.csv",
                meant.empty() ? "none" : "more than one", student);
  }
  const std::string id = meant.size() == 1 ? meant.front().id : student;
  for (Receipt& receipt : receipts)
    std::erase_if(receipt.people, [&](const Person& person) { return person.id == id; });
  std::erase_if(receipts, [](const Receipt& receipt) { return receipt.people.empty(); });
}

OrderedJson ledger_json(const Ledger& ledger) {
  OrderedJson json{{"format", ledger_format},         {"seed", ledger.seed.value_or(1)},
                   {"platform", ledger.platform},     {"settings", ledger.settings},
                   {"stated", ledger.stated},         {"options", ledger.options},
                   {"hand_ins", OrderedJson::array()}};
  if (!ledger.assignment.empty()) json["assignment"] = ledger.assignment;
  for (const Receipt& receipt : ledger.receipts) json["hand_ins"].push_back(receipt_json(receipt));
  return json;
}

Ledger parse_ledger(const std::string& text, const std::string& name) {
  const OrderedJson json = OrderedJson::parse(text, nullptr, false);
  refuse_newer(json, ledger_format, name);
  try {
    Ledger ledger{.seed = json.at("seed").get<std::uint64_t>(),
                  .platform = json.at("platform"),
                  .settings = json.at("settings"),
                  .stated = json.at("stated"),
                  .options = json.at("options"),
                  .assignment = json.value("assignment", "")};
    for (const OrderedJson& each : json.at("hand_ins"))
      ledger.receipts.push_back(receipt_from(each));
    return ledger;
  } catch (const std::exception&) {
    throw Error(
        "{} is damaged. Delete it, and run `cltutor grade` with all its options; the "
        "hand-ins are then taken from class.json.",
        name);
  }
}

Ledger ledger_from(const Gradebook& book) {
  Ledger ledger{.seed = book.seed, .platform = book.platform, .settings = book.settings};
  std::vector<std::string> exercises;
  exercises.reserve(book.columns.size());
  for (const Column& column : book.columns) {
    if (!column.is_rubric) exercises.push_back(column.exercise);
  }
  ledger.options["exercises"] = join(exercises, ",");
  if (!book.timing) ledger.options["timing"] = "false";

  std::map<std::string, Receipt> receipts;
  for (const Student& student : book.students) {
    if (student.hand_in.empty()) continue;
    Receipt& receipt = receipts[student.hand_in];
    receipt.people.push_back(student.person);
    if (receipt.people.size() > 1) continue;
    receipt.name = student.hand_in;
    if (platform_named(book.platform).marks_lateness)
      receipt.is_marked_late = student.is_marked_late;
    receipt.submitted = student.submitted;
    receipt.delivery = student.delivery;
    for (std::size_t i = 0; i < book.columns.size(); ++i) {
      if (!book.columns[i].is_rubric) receipt.grades.push_back(as_placed(student.grades[i]));
    }
  }
  for (auto& [name, receipt] : receipts) {
    // A roster has put a group's members in the place of its name.
    const std::string group = receipt.people.front().group;
    const bool is_shared =
        receipt.people.size() > 1 || safe_file_name(receipt.people[0].id) != name;
    if (platform_named(book.platform).read_metadata == nullptr && !group.empty() && is_shared) {
      const std::string issuer = book.platform == "folders" ? "any" : book.platform;
      receipt.people = {{.id = name, .name = group, .keys = {{issuer, name}}}};
    }
    ledger.receipts.push_back(std::move(receipt));
  }
  return ledger;
}

}  // namespace cltutor
