#include "classroom/grading/history.hpp"

#include "classroom/grades/marks_test.hpp"
#include "classroom/grades/pages.hpp"

using namespace cltutor;

namespace {

struct Recorded : Marks {
  Store store{scratch.path() / "out"};

  /// The first student's new entry; empty if nobody has one.
  std::string run(const std::string& toml = "", const std::string& note = "") {
    Gradebook grades = ruled(toml);
    if (History(store).record(grades, note) == 0) return "";
    const HistoryEntry entry = History(store).students().front().history.back();
    return entry.change + '\n' + explain_entry(entry);
  }
};

}  // namespace

TEST_CASE_METHOD(Recorded, "each change of a grade is recorded once, with its cause") {
  Student& ana = add("any", "1", "An\xE1");
  ana.submitted = parse_moment("2026-10-02T12:00:00Z");
  ana.delivery.digest = "a";
  book.columns[1].digest = "x";
  CHECK(run() == "vector-add 10, reduction 5, total 15\nThe hand-in was graded.");
  book.kit = "next";
  ana.delivery.digest = "a+documents";
  CHECK(run().empty());

  ana.delivery.digest = "a+others";
  CHECK(run() == "total stays 15\nA new hand-in replaced the earlier one.");
  book.columns[1].digest = "y";
  book.seed = 804611395027714466;
  ana.grades[1].earned = 10;
  CHECK(run("", "The check was wrong") ==
        "reduction 5 -> 10, total 15 -> 20\n"
        "reduction was checked again, with a changed exercise and another seed.\n"
        "The instructor: The check was wrong");
  book.columns[1].points = ana.grades[1].earned = 20;
  CHECK(run() ==
        "reduction 10 -> 20, full marks 20 -> 30, total 20 -> 30\n"
        "reduction is worth 20 points, and was worth 10.");
  CHECK(run("[[override]]\nstudent = '1'\nexercise = 'reduction'\npoints = 1\nreason = 'Copied'")
            .ends_with("total 30 -> 11\nThe instructor set reduction to 1: Copied"));
  CHECK(run().ends_with("\nThe ruling on reduction was withdrawn."));
  CHECK(contains(run(late), "total 30 -> 27\nThe days late went from 0 to 1."));
  CHECK(contains(run(late + "slip_days = 1"),
                 "total 27 -> 30\nThe slip days used here went from 0 to 1."));
  CHECK(run(late + "slip_days = 1").empty());
}

TEST_CASE_METHOD(Recorded, "a history outlasts the student's row") {
  const Student ana = add("any", "1", "Ana");
  run();
  book.students.clear();
  CHECK(run().starts_with("total 15 -> none"));
  CHECK(run().empty());
  book.students = {ana};
  run();
  CHECK(History(store).students().size() == 1);
  CHECK(History(store).students().front().history.size() == 3);
}

TEST_CASE_METHOD(Recorded, "two rows with one id keep a history each") {
  add("school", "1", "Ana");
  add("canvas", "1", "Ben");
  run();
  CHECK(run().empty());
}

TEST_CASE_METHOD(Recorded, "a damaged history is refused and left as it is") {
  add("any", "1", "Ana");
  const fs::path file = saved("out/history.json", R"({"format": 1, "gra)");
  CHECK_THROWS_AS(run(), Error);
  CHECK(read_file(file) == R"({"format": 1, "gra)");
}
