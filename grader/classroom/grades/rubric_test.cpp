#include "classroom/grades/marks.hpp"
#include "classroom/grades/marks_test.hpp"

using namespace cltutor;

namespace {

const std::string report = "[[rubric]]\nname = 'Report'\npoints = 5\n";

struct Marked : Marks {
  std::vector<Student> known;

  Gradebook marked(const std::string& toml = report) {
    static const Course course(locate_kit().root);
    const Settings settings = read_settings(saved("grading.toml", toml), course);
    Gradebook copy = book;
    apply_roster(copy, settings);
    add_rubric(copy, settings);
    review_rulings(copy, settings);
    enter_marks(copy, settings.rubric, scratch.path(), known);
    apply_rules(copy, settings);
    return parse_gradebook(json_text(gradebook_json(copy)), "");
  }

  /// Each student's total, after the markers have saved this sheet.
  std::string totals(const std::string& sheet, const std::string& toml = report) {
    saved("marks.csv", sheet);
    const Gradebook grades = marked(toml);
    std::vector<std::string> all;
    all.reserve(grades.students.size());
    for (const Student& student : grades.students) all.push_back(shown_total(grades, student));
    return join(all, " ");
  }

  std::string complaint(const std::string& sheet, const std::string& toml = report) {
    try {
      return "accepted: " + totals(sheet, toml);
    } catch (const Error& error) {
      CHECK(this->sheet() == sheet);
      return error.what();
    }
  }

  [[nodiscard]] std::string sheet() const { return read_file(scratch.path() / "marks.csv"); }
};

}  // namespace

TEST_CASE_METHOD(Marked, "a blank mark is open for one who handed in, and 0 for one who did not") {
  add("any", "1", "=Ana").delivery.digest = "aaaaaaaa+bbbbbbbb";
  saved("r.csv", "ID\n1\n2\n3\n");
  const std::string toml = "roster = 'r.csv'\n" + report;
  const Gradebook grades = marked(toml);
  CHECK(grades.weight == 25);
  CHECK(to_csv(grades).ends_with("10,5,,,unmarked\n2,,0,0,0,0,missing\n3,,0,0,0,0,missing\n"));
  CHECK(sheet() ==
        "\xEF\xBB\xBFstudent,name,group,Report,Report comment,hand-in\n"
        "1,'=Ana,,,,vaaaaaabbbbbb\n2,,,,,none\n3,,,,,none\n");
  CHECK(totals("student,Report\n1,0\n2,3.5\n", toml) == "15 3.5 0");
  CHECK(marked(toml).students[1].has_record());
}

TEST_CASE_METHOD(Marked, "a sheet keeps what was typed when it gains rows and columns") {
  add("any", "007", "Ana");
  add("any", "8", "Ben");
  CHECK(totals("Lab 1\r\nID;Notes;REPORT (max. 5);Report comments\r\n7;x;4,5;\"a;\r\nb\"") ==
        "19.5 open");
  CHECK(sheet() ==
        "Lab 1\r\nID;Notes;REPORT (max. 5);Report comments;hand-in\r\n"
        "7;x;4,5;\"a;\r\nb\";v\r\n8;;;;v\r\n");
  CHECK(marked().students[0].grades[2].comment == "a;\nb");
}

TEST_CASE_METHOD(Marked, "a bad cell is refused with its row and its cause") {
  add("any", "1", "Ana");
  add("any", "2", "Ben");
  const std::string head = "student,name,Report,Report comment,hand-in\n";
  for (const std::string cell : {"four", "4/5", "1 2", "-1", "1.2.3", "04. Mai", "1e", "nan"})
    CHECK(contains(complaint(fmt::format("{}1,,{}", head, cell)),
                   fmt::format("marks.csv:2: `{}` is no mark", cell)));
  CHECK(contains(complaint(head + "1,,5\n2,,5.5"), "marks.csv:3: 5.5 is above the 5 points"));
  CHECK(contains(complaint(head + "3,,1"), "marks.csv:2: `3` handed nothing in"));
  CHECK(contains(complaint(head + ",,1"), "names no student"));
  CHECK(contains(complaint(head + "1,,1\nAna,,2"), "marks.csv:3: 1 (Ana) has marks at"));
  CHECK(contains(complaint(head + "1,Ben,1"), "is another student's"));
  CHECK(contains(complaint(head + "1,,4,5,,v"), "more cells than the header"));
  CHECK(contains(complaint(head + "1,,4,sch\xF6n"), "not UTF-8"));
  CHECK(contains(complaint("student,Report,report\n1,1,2"), "two columns"));

  known = {{.person = {.id = "3"}}};
  CHECK(totals(head + "3,,1\n1,,\n1,,2\nnobody,,\n") == "17 open");
  CHECK(contains(marked().problems.at(0), "`3` is no longer listed"));

  known = marked().students;
  CHECK(contains(complaint(""), "is gone or empty"));
  CHECK(totals("student\n") == "open open");
  CHECK(totals(head + "1,,5E+00\n2,,.5") == "20 15.5");
}

TEST_CASE_METHOD(Marked,
                 "a mark for an earlier hand-in counts, and is pointed out until confirmed") {
  add("any", "1", "Ana").delivery.digest = "aaaaaa+cccccc";
  add("any", "2", "Ben").delivery.digest = "aaaaaa+dddddd";
  const std::string head = "student,Report,Report comment,hand-in\n";
  CHECK(totals(head + "1,4,,vaaaaaabbbbbb\n2,,,vaaaaaabbbbbb\n") == "19 open");
  CHECK(sheet() == head + "1,4,,vaaaaaabbbbbb\n2,,,vaaaaaadddddd\n");
  CHECK(contains(marked().problems.at(0), "1 (Ana) was marked before"));
  saved("marks.csv", head + "1,4,,\n");
  CHECK(marked().problems.empty());
  CHECK(contains(sheet(), "1,4,,vaaaaaacccccc"));
}

TEST_CASE_METHOD(Marked, "one member's mark holds for the group, unless it is individual") {
  add("moodle", "77", "Owls");
  saved("r.csv", "ID,Name,Group\n1,Ana,Owls\n2,Ben,Owls\n3,Cy,Owls\n");
  const std::string toml = "roster = 'r.csv'\n" + report;
  CHECK(totals("student,Report,Report comment\n2,4,Good\n", toml) == "19 19 19");
  CHECK(marked(toml).students[0].grades[2].comment == "Good");
  CHECK(totals("student,Report\n77,3\n", toml) == "18 18 18");
  CHECK(totals("student,Report\nowls,3\n2,1\n", toml) == "open 16 open");
  CHECK(totals("student,Report\n2,4\n", toml + "individual = true") == "open 19 open");

  add("moodle", "78", "Bats");
  saved("r.csv", "ID,Name,Group\n1,Ana,Owls\n77,Ben,Bats\n");
  CHECK(totals("student,name,Report\n77,Owls,3\n", toml) == "18 open");
}

TEST_CASE_METHOD(Marked, "lateness and rulings hold for marks as for exercises") {
  add("any", "1", "Ana").submitted = parse_moment("2026-10-02T12:00:00Z");
  const std::string rule = "student = '1'\nexercise = 'report'\nreason = 'x'\n";
  CHECK(totals("student,Report\n1,5\n", report + late) == "18");
  CHECK(totals("", report + late + "[[override]]\npoints = 5\n" + rule) == "18.5");
  CHECK(totals("", report + "[[excusal]]\n" + rule) == "18.75");
  CHECK(totals("", report + "[[excusal]]\nstudent = '1'\nreason = 'x'") == "excused");
  CHECK(contains(refusal(report + "[[override]]\npoints = 6\n" + rule), "Report has only 5"));
}

TEST_CASE_METHOD(Marked, "an item needs a name of its own") {
  CHECK(contains(refusal(report + report), "too like the title of another column"));
  CHECK(contains(refusal("[[rubric]]\nname = 'Total'\npoints = 1"), "too like"));
  CHECK(contains(refusal("marks = 'm.csv'"), "there is no [[rubric]]"));
  CHECK(contains(complaint("", "[[rubric]]\nname = 'Reduction'\npoints = 1"), "of an exercise"));
}
