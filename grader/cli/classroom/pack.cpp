#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/assigning/answers.hpp"
#include "classroom/exports/bundles.hpp"
#include "classroom/intake/names.hpp"
#include "cli/classroom/common.hpp"
#include "cli/outputs.hpp"

namespace cltutor::cli {
namespace {

void say_paths(Context& context, const char* heading, const std::vector<fs::path>& paths) {
  constexpr std::size_t most = 20;
  if (paths.empty()) return;
  std::string text = fmt::format("{}\n", heading);
  for (const fs::path& path : std::span(paths).first(std::min(most, paths.size())))
    text += fmt::format("  {}\n", printable(shown_path(path)));
  if (paths.size() > most) text += fmt::format("  and {} more\n", paths.size() - most);
  context.say(text);
}

/// What a student may have put there, sorted by name. `zip` is the one that is being written.
std::vector<fs::path> things_in(const fs::path& folder, const fs::path& zip) {
  std::vector<fs::path> paths;
  for (const auto& entry : fs::directory_iterator(folder)) {
    std::error_code missing;
    if (!is_leftover(entry.path().filename()) && !fs::equivalent(entry, zip, missing))
      paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

/// A report, or a figure or a table for one. `grade` would take kernel.cl.txt for a source.
bool is_document(const fs::path& file) {
  return is_document_name(file.filename()) && fs::is_regular_file(file) &&
         fs::file_size(file) <= max_document_bytes;
}

bool is_as_handed_out(const ExerciseProgress& progress, const std::string& name,
                      const std::string& text) {
  const auto handed = progress.handed_out.find(name);
  return handed != progress.handed_out.end() && handed->second == source_digest(text);
}

/// No verdict is told of other code than that which is handed in.
std::string standing(const ExerciseProgress& progress, const Submission& submission) {
  if (progress.state == ExerciseProgress::State::open) return "never checked";
  if (progress.checked.empty()) return "may have changed since its last check; check it again";
  if (progress.checked != submission.fingerprint())
    return "changed since its last check; check it again";
  return name_of(progress.state) + " at its last check";
}

/// The answers to an assignment's questions always go along. Returns a line on each.
std::string pack_answers(const fs::path& course, Bundle& bundle) {
  if (!fs::exists(course / assignment_mark)) return "";
  std::string lines;
  for (const fs::path& folder : subfolders(course / "questions")) {
    const std::string id = folder.filename();
    std::vector<Entry> entries;
    for (const fs::path& file : things_in(folder, {})) {
      if (!is_document(file)) continue;
      // The sheet goes along too, since only `grade` can tell whether the answer was typed into it.
      bundle[id / file.filename()] = {read_file(file)};
      if (file.filename() != "README.md")
        entries.push_back({.path = {id, file.filename()}, .document = file});
    }
    const Placement answer = place_answer(entries, id, "");
    lines += fmt::format("  {:<20} {}\n", id,
                         answer.state == Placement::State::found ? "answered"
                         : answer.state == Placement::State::missing
                             ? "NOT ANSWERED"
                             : "UNCLEAR: " + one_line(answer.cause));
  }
  return lines;
}

struct Handout {
  std::string folder;
  SettingsOptions chosen;
  std::optional<std::size_t> kept_hints;

  void declare(Options& options) {
    declare_exercises(options, chosen.exercises);
    options.app.add_option("DIR", folder)->required();
    declare_hints(options, kept_hints);
  }

  int run(Context& context) const {
    const std::vector<Exercise> exercises =
        chosen.exercises.empty() ? context.course().exercises()
                                 : assigned_exercises(chosen.over(context, ""), context.course());
    require_empty(folder);
    const Edition edition = edition_of(context.kit(), context.course(), exercises);
    write_bundle(students_edition(edition, kept_hints), folder);
    say_paths(context, "Left out, since no sheet, chapter or source names them:", edition.left_out);
    const std::string hints = !kept_hints        ? "all their hints"
                              : *kept_hints == 0 ? "no hints"
                                                 : "up to " + counted(*kept_hints, "hint");
    context.say(
        fmt::format("{} has {} with {}, and no solutions. Students start with ./cltutor in it.\n",
                    folder, counted(exercises.size(), "exercise"), hints));
    return passed;
  }
};

struct Submit {
  std::vector<std::string> ids;
  std::vector<std::string> listed;
  std::string zip = "submission.zip";

  void declare(Options& options) {
    declare_exercises(options, listed);
    options.app.add_option("ID", ids, "By default, all that you have edited");
    options.output("--out", zip, {Format::zip}, "The zip; submission.zip by default");
  }

  int run(Context& context) const {
    std::vector<std::string> named = ids;
    named.insert(named.end(), listed.begin(), listed.end());
    std::erase_if(named, [&](const std::string& id) {
      return fs::exists(context.course().root() / "questions" / id / "README.md");
    });
    const Workspace workspace = context.workspace();
    // All tasks of an assignment count, so each is packed and named, even if it is untouched.
    if (named.empty() && fs::exists(context.course().root() / assignment_mark)) {
      std::ranges::transform(context.course().exercises(), std::back_inserter(named),
                             &Exercise::id);
      if (!named.empty()) context.fill(workspace);
    }
    Progress progress = workspace.progress();
    Bundle bundle;
    std::string lines;
    std::vector<fs::path> left_out;
    for (const Exercise& exercise :
         named.empty() ? context.course().exercises()
                       : assigned_exercises({.exercises = named}, context.course())) {
      const fs::path folder = workspace.folder_of(exercise);
      if (named.empty() && !fs::exists(folder)) continue;
      const Submission submission = read_submission(folder, exercise);
      const ExerciseProgress& own = progress[exercise.id];
      std::map<std::string, std::string> documents;
      for (const fs::path& path : things_in(folder, zip)) {
        const std::string name = path.filename();
        if (submission.files.contains(name)) continue;
        if (!is_document(path)) {
          left_out.push_back(path);
        } else if (std::string text = read_file(path); !is_as_handed_out(own, name, text)) {
          documents[name] = std::move(text);
        }
      }
      const bool is_untouched = std::ranges::all_of(submission.files, [&](const auto& file) {
        return is_as_handed_out(own, file.first, file.second);
      });
      if (named.empty() && is_untouched && documents.empty()) continue;
      lines += fmt::format("  {:<20} {}\n", exercise.id,
                           is_untouched && own.state != ExerciseProgress::State::passed
                               ? "untouched"
                               : standing(own, submission));
      for (const auto& [name, text] : submission.files) bundle[exercise.id + '/' + name] = {text};
      for (const auto& [name, text] : documents) {
        bundle[exercise.id + '/' + name] = {text};
        lines += fmt::format("    with {}\n", printable(name));
      }
    }
    lines += pack_answers(context.course().root(), bundle);
    // The workspace may be any folder of the student's, so what lies at its top may be private.
    if (workspace.exists())
      std::ranges::copy_if(things_in(workspace.root(), zip), std::back_inserter(left_out),
                           is_document);
    say_paths(context,
              "Not packed; only sources, and documents directly beside them, go along:", left_out);
    if (bundle.empty())
      throw Error("you have edited nothing in {}, so there is nothing to hand in",
                  workspace.root().string());
    deliver(zip, make_zip(bundle));
    context.say(fmt::format("Packed:\n{}\nUpload {}.\n", lines, zip));
    return passed;
  }
};

}  // namespace

void add_pack_commands(CommandLine& line) {
  line.add<Submit>("submit", class_commands.at("submit"));
  line.add<Handout>("handout", class_commands.at("handout"));
}

}  // namespace cltutor::cli
