#include "course/edition.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "course/references.hpp"
#include "course/submission.hpp"

namespace cltutor {
namespace {

/// The kit's files that no other one names.
constexpr std::array kit_patterns{"*/CMakeLists.txt",
                                  "cmake/*.cmake",
                                  "docs/findings/*.md",
                                  "grader/*/*.[ch]pp",
                                  "grader/*/*/*.[ch]pp",
                                  "grader/*/*/*.hpp.in",
                                  "grader/*/*.toml",
                                  "hosted/*.sh",
                                  "hosted/*/*.py",
                                  "hosted/*/*.sh",
                                  "hosted/*/*.yml",
                                  "hosted/gradescope/run_autograder",
                                  "kernels/labs.cl",
                                  "kernels/probes.cl",
                                  "kernels/probes.toml",
                                  "labs/plots/*.svg",
                                  "labs/recorded/*/*.json",
                                  "lessons/README.md",
                                  "lessons/*/README.md",
                                  "lessons/*/playground.toml",
                                  "packaging/cltutor.1",
                                  "packaging/cltutor.*sh",
                                  "packaging/conda/packages.txt",
                                  "packaging/conda/recipe.yaml",
                                  "scripts/from-apt",
                                  "scripts/from-conda",
                                  "scripts/lint",
                                  "scripts/setup",
                                  "scripts/test",
                                  "site/*.py",
                                  "site/api.md",
                                  "site/front.md",
                                  "site/Doxyfile",
                                  "grader/simulator/entry_points.def",
                                  "grader/children/inspected/versions.map",
                                  "site/foreign.dox",
                                  "site/.gitignore",
                                  "site/*/*.css",
                                  "slides/theme/*.css",
                                  "site/*/*.js",
                                  "slides/theme/*.js",
                                  "*/theme/*.html",
                                  "site/theme/*.svg",
                                  "slides/*.py",
                                  "slides/README.md",
                                  "slides/[0-9]*.md",
                                  "slides/theme/*.lua",
                                  "template/.clang-tidy",
                                  "template/*/README.md",
                                  "template/*/host.cpp",
                                  "template/*/kernel.cl",
                                  "template/*/check.cpp",
                                  "template/*/*.toml",
                                  "template/*/*/*/variant.toml",
                                  "workbench/index.html",
                                  "workbench/*.css",
                                  "workbench/built/*.js",
                                  "workbench/built/licences.txt",
                                  "workbench/*.js",
                                  "workbench/*.json",
                                  "workbench/.npmrc",
                                  "workbench/src/*.ts",
                                  "workbench/src/*/*.ts",
                                  "packaging/jupyter_server_config.py",
                                  ".devcontainer/devcontainer.json"};

constexpr std::array exercise_files{"README.md", "host.cpp",   "kernel.cl",    "exercise.toml",
                                    "check.cpp", "driver.cpp", "recorded.toml"};

/// No link from a text takes a file out of these. The first three hold right answers.
constexpr std::array closed_folders{"solutions", "tests", "benchmarks", "workspace",
                                    "build",     ".git",  ".github",    ".."};

bool is_kit_file(const fs::path& name) {
  return std::ranges::count(name, "private") == 0 &&
         std::ranges::any_of(kit_patterns, [&](const char* pattern) {
           return fnmatch(pattern, name.c_str(), FNM_PATHNAME | FNM_PERIOD) == 0;
         });
}

class Collector {
 public:
  explicit Collector(std::span<const Exercise> exercises) : exercises_(exercises) {}

  void add_part(const fs::path& root, const std::string& part) {
    if (fs::is_regular_file(root / part)) return add(root, root / part);
    if (!fs::is_directory(root / part)) return;
    for (const fs::path& file : files_below(root / part)) {
      if (std::ranges::count(file.lexically_relative(root), "node_modules") != 0) continue;
      seen_[file.lexically_relative(root)] = file;
      if (is_kit_file(file.lexically_relative(root))) add(root, file);
    }
  }

  void add_exercise(const fs::path& root, const Exercise& exercise) {
    for (const fs::path& file : files_below(exercise.folder))
      seen_[file.lexically_relative(root)] = file;
    for (const char* const name : exercise_files) add(root, exercise.folder / name);
    if (!exercise.project) return;
    add(root, exercise.folder / report_file);
    for (const auto& [name, text] : read_submission(exercise.folder, exercise).files)
      add(root, exercise.folder / name);
  }

  [[nodiscard]] Edition edition() const {
    Edition edition{.files = files_, .left_out = {}};
    for (const auto& [name, file] : seen_) {
      if (!files_.contains(name) && !contains(name, "__pycache__"))
        edition.left_out.push_back(file);
    }
    return edition;
  }

 private:
  static bool is_closed(const fs::path& root, const fs::path& file) {
    const auto lies_in_one = [](const fs::path& name) {
      return std::ranges::count(closed_folders, name.begin()->string()) != 0;
    };
    // A symbolic link may lead anywhere but to the answers.
    const fs::path real = fs::canonical(file).lexically_relative(fs::canonical(root));
    return lies_in_one(file.lexically_relative(root)) ||
           (*real.begin() != ".." && lies_in_one(real));
  }

  /// Whether it belongs to an exercise that is not handed out.
  [[nodiscard]] bool is_held_back(const fs::path& file) const {
    for (fs::path at = file; at.has_relative_path(); at = at.parent_path()) {
      if (at.has_filename() && fs::exists(at / "exercise.toml"))
        return std::ranges::count(exercises_, at, &Exercise::folder) == 0;
    }
    return false;
  }

  void add(const fs::path& root, const fs::path& file) {
    if (!fs::is_regular_file(file)) return;
    if (is_closed(root, file)) {
      throw Error(
          "students would need {}, which is not among what they get; put a file of its "
          "own into the exercise's or the lesson's folder",
          file.string());
    }
    fs::path& known = files_[file.lexically_relative(root)];
    if (std::exchange(known, file) == file) return;

    const bool is_source =
        lower_case(file.extension().string()) != ".md" && file.filename() != "CMakeLists.txt";
    for (const fs::path& named : named_by(file)) {
      if (is_source) {
        add(root, named);
      } else if (!is_closed(root, named) && !is_held_back(named)) {
        // To name a folder is to name its text and its project.
        for (const fs::path& each : {named, named / "README.md", named / "CMakeLists.txt"})
          add(root, each);
      }
    }
    // A demo is a program and the kernels of the same name.
    const bool is_demo = *file.lexically_relative(root).begin() == "lessons" &&
                         (file.extension() == ".cpp" || file.extension() == ".cl");
    if (!is_demo) return;
    for (const char* const half : {"cpp", "cl"}) add(root, fs::path(file).replace_extension(half));
  }

  std::span<const Exercise> exercises_;
  std::map<std::string, fs::path> files_;
  std::map<std::string, fs::path> seen_;
};

}  // namespace

Edition list_edition(const fs::path& kit_root, std::span<const std::string> parts,
                     const Course& course, std::span<const Exercise> exercises) {
  const fs::path kit = fs::canonical(kit_root);
  Collector collector(exercises);
  for (const std::string& part : parts) collector.add_part(kit, part);
  if (course.root() != kit) collector.add_part(course.root(), "lessons");
  for (const Exercise& exercise : exercises) collector.add_exercise(course.root(), exercise);
  return collector.edition();
}

}  // namespace cltutor
