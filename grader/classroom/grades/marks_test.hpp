#pragma once

#include <cltutor/catch.hpp>
#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/grades/json.hpp"
#include "classroom/grades/roster.hpp"
#include "classroom/grades/rules.hpp"
#include "classroom/platforms/platform.hpp"
#include "execute/build/kit.hpp"

namespace cltutor {

/// A gradebook of two exercises, for the tests of rules and sheets.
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

  Gradebook ruled(const std::string& toml) {
    static const Course course(locate_kit().root);
    const Settings settings = read_settings(saved("grading.toml", toml), course);
    Gradebook copy = book;
    apply_roster(copy, settings);
    review_rulings(copy, settings);
    apply_rules(copy, settings);
    return parse_gradebook(json_text(gradebook_json(copy)), "");
  }

  /// The rows of grades.csv under these settings.
  std::string graded(const std::string& toml) {
    const Gradebook copy = ruled(toml);
    const std::string csv = to_csv(copy);
    return csv.substr(csv.find('\n') + 1) + join(copy.problems, "\n");
  }

  std::string attention(const std::string& toml) { return join(ruled(toml).attention(), "\n"); }

  std::string refusal(const std::string& toml) {
    try {
      ruled(toml);
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  }
};

inline const std::string late =
    "[late]\ndue = 2026-10-01T23:59:00+02:00\ngrace_minutes = 10\npercent_per_day = 10\n";

}  // namespace cltutor
