#include "classroom/exports/moodle_feedback.hpp"
#include "classroom/grades/marks_test.hpp"

using namespace cltutor;

TEST_CASE("a comment replaces only what an earlier export wrote") {
  const std::vector<std::string> first{"5 of 10", R"(a <b> "c" \ [end 1])"};
  const std::vector<std::string> second{"7 of 10"};
  const std::string cell = with_comment("See me.", first);
  CHECK(cell.starts_with(
      "See me.<p>[cltutor]<br>5 of 10<br>a &lt;b&gt; &quot;c&quot; &#92; &#91;end 1]<br>[end "));
  CHECK(with_comment(cell, first) == cell);
  CHECK(with_comment(cell + "Later.", second) == with_comment("See me.", second) + "Later.");
  // So an editor saves it.
  CHECK(with_comment(replace_all(replace_all(cell, "<br>", "<br />\n"), "&quot;", "\""), second) ==
        with_comment("See me.", second));

  const std::string edited = replace_all(cell, "5 of 10", "5 of 10, well done");
  CHECK(with_comment(edited, first) == edited);
  CHECK(with_comment(edited, second) == edited + with_comment("", second));
}

TEST_CASE_METHOD(Marks, "the column of comments is found by its place, in any language") {
  add("moodle", "123451", "Ana");
  const auto filled = [&](const std::string& last_title, const std::string& last_cell) {
    const fs::path file = saved(
        "w.csv", "ID;Name;Status;Bewertung;Bestwertung;Abgabe;Online-Text;Geändert" + last_title +
                     "\nTeilnehmer/in123451;Ana;x;;20,00;Freitag, 2. Oktober 2026, 14:00;;-" +
                     last_cell + "\nTeilnehmer/in123452;Ben;x;;20,00;-;;-" + last_cell + '\n');
    return platform_named("moodle").fill_sheet_and_comments(file, "", "", {&book, 1}).text;
  };
  const std::string text = filled(";Feedback als Kommentar", ";Gut");
  CHECK(contains(
      text, "15,00;20,00;Freitag, 2. Oktober 2026, 14:00;;-;Gut<p>[cltutor]<br>Lab 1: 15 of 20"));
  CHECK(text.ends_with("Ben;x;;20,00;-;;-;Gut\n"));
  CHECK_THROWS_AS(filled("", ""), Error);
}
