#include "classroom/grades/json.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "course/exercise.hpp"

namespace cltutor {
namespace {

constexpr int gradebook_format = 1;

OrderedJson dependency_json(const Dependency& dependency) {
  return {{"path", dependency.path}, {"digest", dependency.digest}};
}

Dependency dependency_from(const OrderedJson& json) {
  return {json.at("path"), json.at("digest")};
}

}  // namespace

OrderedJson grade_json(const Grade& grade) {
  return {{"exercise", grade.exercise},  {"state", name_in(grade_state_names, grade.state)},
          {"final", grade.is_final()},   {"points", grade.points},
          {"earned", grade.earned},      {"cause", grade.cause},
          {"doubt", grade.doubt},        {"remarks", grade.remarks},
          {"errors", grade.errors},      {"timing_inconclusive", grade.is_timing_inconclusive},
          {"excused", grade.is_excused}, {"overridden", grade.is_overridden},
          {"reason", grade.reason},      {"comment", grade.comment}};
}

Grade grade_from(const OrderedJson& json) {
  const auto* const state =
      std::ranges::find(grade_state_names, json.at("state").get<std::string>());
  if (state == grade_state_names.end()) throw Error("a grade has an unknown state");
  return {.exercise = json.at("exercise"),
          .state = static_cast<Grade::State>(state - grade_state_names.begin()),
          .cause = json.at("cause"),
          .remarks = json.at("remarks"),
          .errors = json.at("errors"),
          .is_timing_inconclusive = json.at("timing_inconclusive"),
          .earned = json.at("earned"),
          .doubt = json.value("doubt", ""),
          .comment = json.value("comment", ""),
          .points = json.at("points"),
          .is_excused = json.at("excused"),
          .is_overridden = json.at("overridden"),
          .reason = json.at("reason")};
}

OrderedJson person_json(const Person& person) {
  return {
      {"student", person.id}, {"name", person.name}, {"group", person.group}, {"ids", person.keys}};
}

Person person_from(const OrderedJson& json) {
  return {.id = json.at("student"),
          .name = json.at("name"),
          .group = json.at("group"),
          .keys = json.at("ids")};
}

OrderedJson moment_json(const std::optional<Moment>& moment) {
  return moment ? OrderedJson(format_utc(moment->utc())) : nullptr;
}

std::optional<Moment> moment_from(const OrderedJson& json) {
  return json.is_null() ? std::nullopt : std::optional(parse_moment(json));
}

void refuse_newer(const OrderedJson& json, int format, const std::string& name) {
  if (json.contains("format") && json["format"].is_number() && json["format"] > format) {
    throw Error("{} was written by a newer cltutor; update this one", name);
  }
}

Student student_from(const OrderedJson& json) {
  Student student{.person = person_from(json),
                  .hand_in = json.at("hand_in"),
                  .is_marked_late = json.at("marked_late").get<bool>(),
                  .submitted = moment_from(json.at("submitted")),
                  .is_draft = json.value("draft", false),
                  .days_late = json.at("days_late"),
                  .penalty_percent = json.at("penalty_percent"),
                  .remarks = json.at("remarks")};
  for (const OrderedJson& grade : json.at("grades")) student.grades.push_back(grade_from(grade));
  student.delivery = delivery_from(json);
  student.slip_days = {json.value("slip_days", 0.0), json.value("slip_days_at_most", 0.0)};
  for (const OrderedJson& entry : json.value("history", OrderedJson::array())) {
    student.history.push_back(
        {entry.at("time"), entry.at("change"), entry.at("reasons"), entry.at("note")});
  }
  return student;
}

OrderedJson delivery_json(const Delivery& delivery) {
  return {{"digest", delivery.digest},
          {"uploads", delivery.uploads},
          {"documents", delivery.documents},
          {"documents_not_kept", delivery.not_kept}};
}

Delivery delivery_from(const OrderedJson& json) {
  const std::vector<std::string> none;
  return {json.value("digest", ""), json.value("uploads", none), json.value("documents", none),
          json.value("documents_not_kept", none)};
}

OrderedJson student_json(const Gradebook& book, const Student& student) {
  const std::optional<double> total = book.total(student);
  OrderedJson json = person_json(student.person);
  json.update({{"hand_in", student.hand_in},
               {"status", student.status()},
               {"total", total ? OrderedJson(*total) : nullptr},
               {"submitted", moment_json(student.submitted)},
               {"marked_late", student.is_marked_late.value_or(false)},
               {"draft", student.is_draft},
               {"days_late", student.days_late},
               {"penalty_percent", student.penalty_percent},
               {"remarks", student.remarks},
               {"grades", OrderedJson::array()}});
  for (const Grade& grade : student.grades) json["grades"].push_back(grade_json(grade));
  json.update(delivery_json(student.delivery));
  const double spent = student.slip_days_before.most + student.slip_days.most;
  json.update({{"slip_days", student.slip_days.least},
               {"slip_days_at_most", student.slip_days.most},
               {"slip_days_left", std::max(0.0, book.slip_days - spent)},
               {"history", OrderedJson::array()}});
  for (const HistoryEntry& entry : student.history) {
    json["history"].push_back({{"time", entry.time},
                               {"change", entry.change},
                               {"reasons", entry.reasons},
                               {"note", entry.note}});
  }
  return json;
}

OrderedJson gradebook_json(const Gradebook& book) {
  OrderedJson json{{"format", gradebook_format},
                   {"title", book.title},
                   {"platform", book.platform},
                   {"settings", book.settings},
                   {"kit", book.kit},
                   {"seed", book.seed},
                   {"timing", book.timing},
                   {"counts_drafts", book.counts_drafts},
                   {"releases_hidden", book.releases_hidden},
                   {"devices", book.devices},
                   {"sandboxes", book.sandboxes},
                   {"weight", book.weight},
                   {"problems", book.problems},
                   {"changes", book.changes},
                   {"marks", dependency_json(book.marks)},
                   {"earlier", OrderedJson::array()},
                   {"slip_days", book.slip_days},
                   {"max_slip_days", book.max_slip_days},
                   {"exercises", OrderedJson::array()},
                   {"students", OrderedJson::array()}};
  for (const Column& column : book.columns) {
    json["exercises"].push_back({{"id", column.exercise},
                                 {"points", column.points},
                                 {"digest", column.digest},
                                 {"rubric", column.is_rubric},
                                 {"about", column.about}});
  }
  for (const Dependency& folder : book.earlier) json["earlier"].push_back(dependency_json(folder));
  for (const Student& student : book.students)
    json["students"].push_back(student_json(book, student));
  return json;
}

Gradebook gradebook_from(const OrderedJson& json) {
  Gradebook book{.title = json.at("title"),
                 .platform = json.at("platform"),
                 .settings = json.at("settings"),
                 .kit = json.at("kit"),
                 .seed = json.at("seed"),
                 .timing = json.at("timing"),
                 .counts_drafts = json.value("counts_drafts", false),
                 .releases_hidden = json.value("releases_hidden", false),
                 .devices = json.at("devices"),
                 .sandboxes = json.at("sandboxes"),
                 .weight = json.at("weight"),
                 .problems = json.at("problems"),
                 .changes = json.value("changes", std::vector<std::string>{}),
                 .slip_days = json.value("slip_days", 0.0),
                 .max_slip_days = json.value("max_slip_days", 0.0)};
  if (json.contains("marks")) book.marks = dependency_from(json["marks"]);
  for (const OrderedJson& folder : json.value("earlier", OrderedJson::array()))
    book.earlier.push_back(dependency_from(folder));
  for (const OrderedJson& column : json.at("exercises")) {
    book.columns.push_back({.exercise = column.at("id"),
                            .points = column.at("points"),
                            .digest = column.value("digest", ""),
                            .is_rubric = column.value("rubric", false),
                            .about = column.value("about", "")});
  }
  for (const OrderedJson& student : json.at("students")) {
    book.students.push_back(student_from(student));
    if (book.students.back().grades.size() != book.columns.size())
      throw Error("a grade is missing");
  }
  return book;
}

Gradebook parse_gradebook(const std::string& text, const std::string& name) {
  const OrderedJson json = OrderedJson::parse(text, nullptr, false);
  refuse_newer(json, gradebook_format, name);
  try {
    return gradebook_from(json);
  } catch (const std::exception&) {
    throw Error("{} is damaged. Delete it and run `cltutor grade` again; no result is lost.", name);
  }
}

}  // namespace cltutor
