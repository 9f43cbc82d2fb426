#include "classroom/grades/slip_days.hpp"

#include "classroom/grades/marks_test.hpp"

using namespace cltutor;

namespace {

struct Slipping : Marks {
  Student& add_late(const std::string& id, int days, SlipDays before = {}) {
    Student& student = add("any", id, "");
    student.submitted = parse_moment(fmt::format("2026-10-{:02}T12:00:00Z", 1 + days));
    student.slip_days_before = before;
    student.slip_doubt = "Unknown.";
    return student;
  }

  /// Such as "15/2" for each student: the total, and the days that are spent.
  std::string outcome(const std::string& toml) {
    const Gradebook grades = ruled(toml);
    std::vector<std::string> all;
    for (const Student& student : grades.students) {
      const auto [least, most] = student.slip_days;
      all.push_back(fmt::format("{}/{}{}", shown_total(grades, student), least,
                                least == most ? "" : fmt::format("-{}", most)));
    }
    return join(all, " ");
  }
};

std::string spent(const std::vector<Person>& people, const Spendings& earlier) {
  std::vector<std::string> all;
  for (const Balance& each : balances_of(people, {&earlier, 1})) {
    all.push_back(fmt::format("{}-{}", each.spent.least, each.spent.most));
    CHECK(each.doubt.empty() == (each.spent.least == each.spent.most));
  }
  return join(all, " ");
}

Person known_as(const std::string& name, const std::string& issuer, const std::string& id) {
  return {.id = id, .name = name, .keys = {{issuer, id}}};
}

}  // namespace

TEST_CASE_METHOD(Slipping, "slip days are spent before a penalty, as far as there are any") {
  add_late("a", 0);
  add_late("b", 1);
  add_late("c", 3);
  add_late("d", 2, {2, 2});
  add_late("e", 1, {4, 4});
  const std::string toml = late + "slip_days = 3\nmax_slip_days = 2\n";
  CHECK(outcome(toml) == "15/0 15/1 13.5/2 13.5/1 13.5/0");
  CHECK(ruled(toml).students[2].remarks.back() ==
        "It is 3 days late, which after slip days costs 10%. Slip days: 2 used here, 1 of 3 left.");
  CHECK(outcome(toml + "[[extension]]\nstudent = 'c'\ndays = 2") == "15/0 15/1 15/1 13.5/1 13.5/0");
}

TEST_CASE_METHOD(Slipping, "no slip day is spent where it saves nothing") {
  add_late("a", 2);
  add_late("b", 9);
  add_late("c", 2);
  for (Grade& grade : add_late("d", 2).grades) grade = {.exercise = grade.exercise};
  const std::string excusal = "[[excusal]]\nstudent = 'c'\nreason = 'Ill'\n";
  CHECK(outcome(late + "slip_days = 3\nmax_percent = 50\n" + excusal) ==
        "15/2 7.5/0 excused/0 0/0");
  CHECK(outcome("[late]\ndue = 2026-10-01T23:59:00Z\nzero_after_days = 1\nslip_days = 3\n") ==
        "15/1 0/0 15/1 0/0");
  CHECK(contains(refusal("[late]\nslip_days = 3"), "would never be spent"));
  CHECK(contains(refusal(late + "slip_days = 1.5"), "whole number"));
  CHECK(contains(refusal(late + "earlier = ['lab1']"), "needs `slip_days`"));
}

TEST_CASE_METHOD(Slipping, "an unknown balance leaves a grade open only where it matters") {
  add_late("a", 0, {0, 3});
  add_late("b", 1, {0, 2});
  add_late("c", 2, {0, 2});
  add_late("d", 1).submitted.reset();
  add_late("e", 1).is_draft = true;
  CHECK(outcome(late + "slip_days = 3") == "15/0 15/1 open/1-2 open/0-3 open/0-1");
}

TEST_CASE("slip days follow the student, and not a number of one assignment") {
  Spendings moodle{
      .people = {known_as("Ana Ruiz", "moodle", "1"), known_as("Ben Ok", "moodle", "2")},
      .days = {{2, 2}, {0, 0}}};
  const std::vector now{known_as("Ben Ok", "moodle", "1"), known_as("Ana Ruiz", "moodle", "2"),
                        known_as("Cy", "moodle", "3")};
  CHECK(spent(now, moodle) == "0-0 2-2 0-0");
  moodle.people[0].name = "Participant";
  CHECK(spent(now, moodle) == "0-0 0-2 0-2");
  moodle.unsettled = 3;
  CHECK(spent(now, moodle) == "0-3 0-3 0-3");

  const Spendings mail{.people = {known_as("Ana Ruiz", "mail", "ana@example.edu")},
                       .days = {{1, 1}}};
  CHECK(spent({known_as("A. R.", "mail", "ANA@example.edu")}, mail) == "1-1");
  CHECK(spent({known_as("Ben Ok", "mail", "ben@example.edu")}, mail) == "0-0");
  CHECK(spent({known_as("Ana Ruiz", "mail", "other@example.edu")}, mail) == "0-1");

  const Spendings team{.people = {known_as("owls", "canvas", "1")}, .days = {{1, 1}}};
  CHECK(spent({known_as("ruizana", "canvas", "1"), known_as("okben", "canvas", "2")}, team) ==
        "1-1 0-1");
}
