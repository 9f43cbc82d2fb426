#include <cltutor/catch.hpp>
#include <fmt/core.h>

#include "build/kit.hpp"
#include "classroom/exports/sheets.hpp"
#include "classroom/grades/json.hpp"
#include "classroom/grades/roster.hpp"
#include "classroom/grades/rules.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

using namespace cltutor;

namespace {

struct Marks {
  ScratchFolder scratch;
  Gradebook book{
      .title = "Lab 1", .weight = 20, .columns = {{"vector-add", 10}, {"reduction", 10}}};

  Student& add(const std::string& issuer, const std::string& id, const std::string& name,
               double second = 5) {
    return book.students.emplace_back(Student{
        .person = {.id = id, .name = name, .keys = {{issuer, id}}},
        .hand_in = id,
        .grades = {
            {.exercise = "vector-add", .state = Grade::State::pass, .earned = 10, .points = 10},
            {.exercise = "reduction",
             .state = Grade::State::fail,
             .earned = second,
             .points = second}}});
  }

  fs::path saved(const std::string& name, const std::string& text) {
    write_file(scratch.path() / name, text);
    return scratch.path() / name;
  }

  /// The rows of grades.csv under these settings.
  std::string graded(const std::string& toml) {
    static const Course course(locate_kit().root);
    const Settings settings = read_settings(saved("grading.toml", toml), course);
    Gradebook copy = book;
    apply_roster(copy, settings);
    review_rulings(copy, settings);
    apply_rules(copy, settings);
    const std::string csv = to_csv(parse_gradebook(json_text(gradebook_json(copy)), ""));
    return csv.substr(csv.find('\n') + 1) + join(copy.problems, "\n");
  }
};

const std::string late =
    "[late]\ndue = 2026-10-01T23:59:00+02:00\ngrace_minutes = 10\npercent_per_day = 10\n";

}  // namespace

TEST_CASE("where timing does not count, every exercise loses that stage and no other") {
  const Course course(locate_kit().root);
  for (const Exercise& whole : course.exercises()) {
    const Exercise untimed =
        assigned_exercises({.exercises = {whole.id}, .timing = false}, course).at(0);
    INFO(whole.id);
    CHECK_FALSE(untimed.has(Stage::timing));
    for (const Stage stage : {Stage::build, Stage::safety, Stage::results, Stage::traffic}) {
      CHECK(untimed.has(stage) == whole.has(stage));
    }
  }
  Exercise only_timed = course.find("reduction");
  only_timed.stages = {Stage::timing};
  CHECK_THROWS_AS(only_timed.leave_out(Stage::timing), Error);
}

TEST_CASE_METHOD(Marks, "lateness counts the days that have begun") {
  Student& student = add("any", "a", "Ana");
  const auto at = [&](const char* time, const std::string& more = "") {
    student.submitted = parse_moment(time);
    return graded(late + more);
  };
  CHECK(at("2026-10-01 22:09:00Z") == "a,Ana,10,5,15,ok\n");
  CHECK(at("2026-10-01 22:09:01Z") == "a,Ana,9,4.5,13.5,late\n");
  CHECK(at("2026-10-02 21:59:01Z") == "a,Ana,8,4,12,late\n");
  CHECK(at("2026-10-09 12:00Z", "max_percent = 50") == "a,Ana,5,2.5,7.5,late\n");
  CHECK(at("2026-10-09 12:00Z", "max_percent = 50\nzero_after_days = 7") == "a,Ana,0,0,0,late\n");
  CHECK(at("2026-10-03 12:00Z", "[[extension]]\nstudent = 'ana'\ndays = 2") ==
        "a,Ana,10,5,15,ok\n");
  CHECK(at("2026-10-03 12:00Z", "[[extension]]\nstudent = 'a'\nuntil = 2026-10-03T08:00:00Z") ==
        "a,Ana,9,4.5,13.5,late\n");
  CHECK(at("2026-10-03 12:00Z",
           "[[override]]\nstudent = 'a'\nexercise = 'reduction'\npoints = 7\nreason = 'r'") ==
        "a,Ana,8,7,15,late overridden\n");
}

TEST_CASE_METHOD(Marks, "what is excused is made up for, and a ruling on nobody is not lost") {
  add("any", "ana", "Ana");
  CHECK(graded("[[excusal]]\nstudent = 'ana'\nexercise = 'reduction'\nreason = 'ill'") ==
        "ana,Ana,10,EX,20,excused\n");
  CHECK(contains(graded("[[excusal]]\nstudent = 'anna'\nreason = 'ill'"),
                 "anna,anna,EX,EX,EX,excused\nThe settings name `anna`"));
  for (const char* const wrong : {"[[excusal]]\nstudent = 'ana'", "[late]\ndue = 2026-10-01",
                                  "[late]\npercent = 5", "[points]\nvectoradd = 5", "seed = -1"}) {
    CHECK_THROWS(graded(wrong));
  }
}

TEST_CASE_METHOD(Marks, "a roster adds the absent, the members of groups, and times") {
  add("canvas", "7", "team1");
  add("canvas", "9", "strayer");
  saved("roster.csv",
        "Class list\n\nID;Name;Group;Submitted\n8;Ben;Team 1;02.10.2026 08:00\n7;Ana;Team "
        "1;\n;;;\n6;Cy;;-\n");
  CHECK(graded("roster = 'roster.csv'\n" + late) ==
        "8,Ben,9,4.5,13.5,late\n7,Ana,10,5,15,ok\n6,Cy,0,0,0,missing\n9,strayer,10,5,15,ok\n"
        "9 (strayer) handed in, but is not on the roster.");
}

TEST_CASE_METHOD(Marks, "a Moodle worksheet changes only in its grades") {
  add("moodle", "31337", "Ana Ruiz");
  add("moodle", "31338", "Team B", 0);
  add("moodle", "31340", "Di").grades[0].state = Grade::State::incomplete;
  const auto sheet = [](const char* ana, const char* team) {
    return fmt::format(
        "Identifier,\"Full name\",Group,Grade,\"Maximum Grade\",\"Feedback comments\"\n"
        "\"Participant 31337\",\"Ana Ruiz\",,{0},100.00,\"two\nlines, \"\"quoted\"\"\"\n"
        "\"Participant 31338\",Ben,Team A,,100.00,\n"
        "\"Participant 31339\",Cy,Team B,{1},100.00,5\" disk\n"
        "\"Participant 31340\",Di,,1.00,100.00,",
        ana, team);
  };
  const Exported exported = fill_moodle_worksheet(saved("w.csv", sheet("", "")), "", {&book, 1});
  CHECK(exported.text == sheet("75.00", "50.00"));
  REQUIRE(exported.left_out.size() == 1);
  CHECK(contains(exported.left_out[0], "no final grade"));

  const std::string german =
      "ID;Name;Bewertung;Bestwertung\r\nTeilnehmer/in31337;Ana Ruiz;{};10,00\r\n";
  const fs::path file = saved("w.csv", replace_all(german, "{}", ""));
  CHECK_THROWS(fill_moodle_worksheet(file, "", {&book, 1}));
  CHECK(fill_moodle_worksheet(file, "Bewertung", {&book, 1}).text ==
        replace_all(german, "{}", "7,50"));
}

TEST_CASE_METHOD(Marks, "totals span assignments by their weights") {
  add("moodle", "1", "Ana Ruiz");
  add("moodle", "2", "=Ben");
  std::vector books{book};
  book = {.title = "Lab 2", .weight = 60, .columns = book.columns};
  add("moodle", "3", "Ana Ruiz", 10);
  books.push_back(book);
  CHECK(totals_sheet(books).text ==
        "student,name,Lab 1,Lab 2,total,status\n1,Ana Ruiz,15,60,75,ok\n2,\"'=Ben\",15,0,15,ok\n");
  const fs::path sheet =
      saved("c.csv", "Student,ID,Section,A (1),B (2)\n\"Ruiz, Ana\",4711,x,1,2\n");
  CHECK_THROWS(fill_canvas_gradebook(sheet, "", books));
  CHECK(contains(fill_canvas_gradebook(sheet, "b", books).text, "x,1,75.00\n"));
}

TEST_CASE_METHOD(Marks, "a sheet that cannot be read says where") {
  const auto error_in = [&](const std::string& text) -> std::string {
    try {
      roster_of(read_roster_sheet(saved("r.csv", text)));
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "";
  };
  CHECK(contains(error_in("ID,Name\r\n1,A\r\n2,\"B\r\n3,C"), "r.csv:3: a quote"));
  CHECK(contains(error_in("ID,Name\n1,Ruiz, Ana\n"), "r.csv:2: the row has more cells"));
  CHECK(contains(error_in("ID,Name\n1,A\n1,B\n"), "r.csv:3: `1` is at"));
  CHECK(contains(error_in(std::string("I\0D\0", 4)), "UTF-16"));
  CHECK(contains(error_in("a,b\n"), "no header row"));
}
