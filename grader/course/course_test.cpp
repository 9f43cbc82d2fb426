#include "course/course.hpp"

#include <cltutor/catch.hpp>

#include "base/text.hpp"
#include "course/submission.hpp"
#include "course/workspace.hpp"

using namespace cltutor;

namespace {

const std::string definition = R"toml(format = 1
title = "One"
order = 1
points = 4
function = "cl_uint one(cltutor::Lab& lab)"
skeleton_finding = "wrong-result"
[cases]
sizes = ["rows", "cols", "steps"]
grows = ["rows", "cols"]
small = [[3, 5, 2]]
large = [30, 50, 2]
)toml";

/// A course of one exercise, and a workspace.
struct Tiny {
  ScratchFolder root;
  fs::path folder = root.path() / "exercises/01-start/one";
  std::vector<std::string> warnings;
  Workspace workspace{root.path() / "mine", [this](const auto& text) { warnings.push_back(text); }};
  fs::path own = workspace.root() / "one";
  fs::path progress_file = workspace.root() / ".cltutor/progress.json";

  Tiny() {
    write_file(folder / "exercise.toml", definition);
    for (const char* name : {"README.md", host_file, kernel_file})
      write_file(folder / name, "first\n");
  }
  [[nodiscard]] Course course() const { return Course(root.path()); }
};

}  // namespace

TEST_CASE_METHOD(Tiny, "a mistake in exercise.toml is given with its line and key") {
  const auto refused = [&](const std::string& from, const std::string& to, const char* message) {
    write_file(folder / "exercise.toml", replace_all(definition, from, to));
    CHECK_THROWS_WITH(course(), ContainsSubstring(message));
  };
  refused("order = 1", "order = 1\nhnits = []",
          ":4: `hnits` is not a key here; did you mean `hints`?");
  refused("points = 4", "points = \"4\"", ":4: `points` must be a number");
  refused("wrong-result", "wrong", ":6: `skeleton_finding` cannot be \"wrong\"");
  refused("[3, 5, 2]", "[3, 5]", ":10: `small` needs one number for each of `sizes`");
  refused("title = \"One\"", "title = One", ":2: this is not TOML");
  refused("format = 1", "format = 2", "from a newer cltutor");
}

TEST_CASE_METHOD(Tiny, "exercise.toml reads the same with a byte-order mark and CRLF") {
  write_file(folder / "exercise.toml", "\xEF\xBB\xBF" + replace_all(definition, "\n", "\r\n"));
  CHECK(course().find("One/").function_name() == "one");
}

TEST_CASE_METHOD(Tiny, "--size sets the sizes that grow, or all of them") {
  const Exercise exercise = course().find("one");
  CHECK(as_option(parse_sizes(exercise, "7")) == "7x7x2");
  CHECK(as_option(parse_sizes(exercise, "7X9x0")) == "7x9x0");
  for (const char* wrong : {"", "0", "-3", "7x9", "1e3", "big", "99999x99999x1"}) {
    CHECK_THROWS_WITH(parse_sizes(exercise, wrong), ContainsSubstring("3x5x2"));
  }
}

TEST_CASE_METHOD(Tiny, "sources read the same however their lines end") {
  write_file(folder / host_file, "\xEF\xBB\xBFone\r\ntwo\rthree\n");
  CHECK(read_submission(folder).files.at(host_file) == "one\ntwo\nthree\n");
  write_file(folder / host_file, std::string("\xFF\xFEo\0n\0", 6));
  CHECK_THROWS_WITH(read_submission(folder), ContainsSubstring("Save it again as UTF-8"));
  fs::rename(folder / host_file, folder / "Host.CPP");
  CHECK_THROWS_WITH(read_submission(folder), ContainsSubstring("`Host.CPP`"));
}

TEST_CASE_METHOD(Tiny, "update refreshes only what the student has not touched") {
  workspace.add_missing(course());
  write_file(own / host_file, "mine\n");
  write_file(own / kernel_file, "first\r\n");
  fs::remove(own / "README.md");
  for (const char* name : {host_file, kernel_file}) write_file(folder / name, "second\n");

  const Workspace::Changes changes = workspace.update(course());
  CHECK(changes.kept == std::vector<std::string>{"one/host.cpp"});
  CHECK(read_file(own / host_file) == "mine\n");
  CHECK(read_file(own / kernel_file) == "second\n");
  CHECK(read_file(own / "README.md") == "first\n");
}

TEST_CASE_METHOD(Tiny, "update does not part a host from the kernels that it launches") {
  write_file(folder / host_file, "launch(\"old\");\n");
  write_file(folder / kernel_file, "__kernel void old() {}\n");
  workspace.add_missing(course());
  const std::string edited = GENERATE(host_file, kernel_file);
  const std::string other = edited == host_file ? kernel_file : host_file;
  write_file(own / edited, read_file(own / edited) + "// mine\n");
  write_file(folder / host_file, "launch(\"fresh\");\n");
  write_file(folder / kernel_file, "__kernel void fresh() {}\n");
  CHECK(workspace.update(course()).held == std::vector{"one/" + other});
  CHECK_THAT(read_file(own / other), ContainsSubstring("old"));
}

TEST_CASE_METHOD(Tiny, "the spare copy stands in for a missing progress file") {
  workspace.change_progress([](Progress& all) { all["one"].hints_shown = 2; });
  fs::remove(progress_file);
  workspace.add_missing(course());
  fs::remove(progress_file);
  CHECK(workspace.progress().at("one").hints_shown == 2);
}

TEST_CASE_METHOD(Tiny, "a workspace gets a skeleton's headers, and sees its sheet's pictures") {
  write_file(folder / host_file, "#include \"given.h\"\n");
  write_file(folder / "README.md", "![a](a.png) [b](given.h) f[0](x)\n");
  for (const char* name : {"given.h", "answer.h", "a.png"}) write_file(folder / name, "");
  workspace.add_missing(course());
  CHECK(fs::exists(own / "given.h"));
  CHECK_FALSE(fs::exists(own / "answer.h"));
  CHECK(read_file(own / "README.md") ==
        "![a](../../exercises/01-start/one/a.png) [b](given.h) f[0](x)\n");
}

TEST_CASE_METHOD(Tiny, "every reset keeps a backup of its own") {
  workspace.add_missing(course());
  CHECK_FALSE(workspace.reset(course().find("one")));
  std::vector<fs::path> backups;
  for (const char* attempt : {"a", "b"}) {
    write_file(own / host_file, attempt);
    backups.push_back(workspace.reset(course().find("one")).value());
  }
  CHECK(read_file(backups[0] / host_file) == "a");
  CHECK(read_file(backups[1] / host_file) == "b");
  CHECK(read_file(own / host_file) == "first\n");
}

TEST_CASE_METHOD(Tiny, "a damaged progress file is kept, reported once, and costs no work") {
  workspace.add_missing(course());
  write_file(own / host_file, "mine\n");
  workspace.change_progress([](Progress& all) { all["one"].hints_shown = 2; });
  const std::string cut_short = R"({"format": 1, "exerc)";
  write_file(progress_file, cut_short);
  const bool has_spare = GENERATE(true, false);
  if (!has_spare) fs::remove(progress_file.parent_path() / "progress.spare");
  CHECK(workspace.update(course()).refreshed.empty());
  CHECK(workspace.progress().at("one").hints_shown == (has_spare ? 2U : 0U));
  REQUIRE(warnings.size() == 1);
  CHECK(read_file(progress_file.parent_path() / "progress.damaged-1") == cut_short);
  CHECK(read_file(own / host_file) == "mine\n");
}

TEST_CASE_METHOD(Tiny, "progress of format 1 opens whole, and a newer format is left alone") {
  const std::string stored = R"({"format": 1, "exercises": {"gone": {"state": "provisional",
      "hints_shown": 2, "handed_out": {"host.cpp": "0123456789abcdef"}}}})";
  write_file(progress_file, stored);
  workspace.add_missing(course());
  const ExerciseProgress gone = workspace.progress().at("gone");
  CHECK(gone.state == ExerciseProgress::State::provisional);
  CHECK(gone.hints_shown == 2);
  CHECK(gone.handed_out.at("host.cpp") == "0123456789abcdef");

  write_file(progress_file, R"({"format": 2})");
  CHECK_THROWS_WITH(workspace.update(course()), ContainsSubstring("newer cltutor"));
  CHECK(read_file(progress_file) == R"({"format": 2})");
}

TEST_CASE_METHOD(Tiny, "a task sheet's links lead to the course from a workspace too") {
  write_file(folder / "README.md", "[a](../../../lessons/a.md#top), [b](https://example.org)\n");
  workspace.add_missing(course());
  CHECK(read_file(own / "README.md") == "[a](../../lessons/a.md#top), [b](https://example.org)\n");
  CHECK(workspace.update(course()).kept.empty());
  CHECK_FALSE(workspace.reset(course().find("one")));
}

TEST_CASE_METHOD(Tiny, "steps must rise, and stay below the exercise's points") {
  const auto with_steps = [&](int first, int second) {
    write_file(folder / "exercise.toml",
               definition + "[[steps]]\ntitle = 'a'\npoints = " + std::to_string(first) +
                   "\n[[steps]]\ntitle = 'b'\npoints = " + std::to_string(second));
    return read_exercise(folder);
  };
  CHECK(with_steps(1, 3).steps.size() == 2);
  CHECK_THROWS_WITH(with_steps(2, 2), ContainsSubstring("more than the last step's"));
  CHECK_THROWS_WITH(with_steps(1, 4), ContainsSubstring("less than the exercise's"));
}

TEST_CASE_METHOD(Tiny, "only a project takes further sources along") {
  for (const char* name : {"more.cpp", "more.cl", "check.cpp", prediction_file, report_file})
    write_file(folder / name, "first\n");
  CHECK(read_submission(folder, course().find("one")).files.size() == 2);

  const std::string project = std::string(definition) + "[project]\nslow_microseconds = 9\n";
  write_file(folder / "exercise.toml", project + "fast_microseconds = 9\n");
  CHECK_THROWS_WITH(course(), ContainsSubstring("less than `slow_microseconds`"));
  write_file(folder / "exercise.toml", project + "fast_microseconds = 3\n");
  workspace.add_missing(course());
  CHECK(fs::exists(own / report_file));
  CHECK(!fs::exists(own / "check.cpp"));
  CHECK(read_submission(own, course().find("one")).files.size() == 5);

  // A newer skeleton's file is not mixed into code that has been begun.
  write_file(own / "more.cl", "mine\n");
  write_file(folder / "more.cpp", "second\n");
  CHECK(workspace.update(course()).held == std::vector<std::string>{"one/more.cpp"});
  write_file(own / "added.cpp", "mine\n");
  CHECK(read_file(workspace.reset(course().find("one")).value() / "added.cpp") == "mine\n");
  CHECK(!fs::exists(own / "added.cpp"));
  CHECK(read_file(own / "more.cl") + read_file(own / "more.cpp") == "first\nsecond\n");

  write_file(own / "-o.cpp", "");
  CHECK_THROWS_WITH(read_submission(own, course().find("one")), ContainsSubstring("Rename it"));
}
