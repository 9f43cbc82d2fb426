#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/exports/bundles.hpp"
#include "classroom/exports/reports.hpp"
#include "classroom/grading/term.hpp"
#include "classroom/platforms/platform.hpp"
#include "cli/classroom/common.hpp"

namespace cltutor::cli {
namespace {

constexpr std::string_view feedback_suffix = "-feedback";

std::vector<std::string> export_formats() {
  std::vector<std::string> names{"totals", "junit", "jplag"};
  for (const Platform& each : all_platforms()) {
    if (each.fill_sheet != nullptr || each.make_grader != nullptr) names.emplace_back(each.name);
    if (each.pack_feedback != nullptr)
      names.push_back(fmt::format("{}{}", each.name, feedback_suffix));
  }
  std::ranges::sort(names);
  return names;
}

int hand_out(Context& context, const Exported& exported, const std::string& file) {
  deliver(file, exported.text);
  if (!is_standard_output(file)) context.say(fmt::format("Wrote {}.\n", file));
  for (const std::string& remark : exported.remarks) context.say(one_line(remark) + '\n');
  say_list(context, "Grades that it changes", exported.changes);
  for (const std::string& line : exported.left_out) context.warn("left out: " + one_line(line));
  return exported.left_out.empty() ? passed : incomplete;
}

struct Export {
  std::string format;
  std::vector<std::string> folders;
  SettingsOptions chosen;
  std::string sheet;
  std::string column;
  bool comments = false;
  std::string comment_column;
  std::string kit;
  std::string out;

  void declare(Options& options) {
    using enum Format;
    chosen.declare(options);
    CLI::App& app = options.app;
    app.add_option("FORMAT", format, "One of " + join(export_formats(), ", "))->required();
    app.add_option("DIR", folders, "What `grade` wrote; several are added up");
    app.add_option("--sheet", sheet, "The gradebook or worksheet to fill in");
    app.add_option("--column", column, "The title of its column for this grade");
    app.add_flag("--comments", comments, "Fill in Moodle's column of feedback comments too");
    app.add_option("--comment-column", comment_column,
                   "The title of that column, if it is not found");
    app.add_option("--kit", kit, "For a workflow: OWNER/NAME@REF of the students' edition");
    options.output("--out", out, {csv, json, xml, zip}, "The file or folder to write");
  }

  int run(Context& context) const {
    const std::string name = lower_case(format);
    const Platform& platform = platform_named(name);
    if (wants_comments() && platform.fill_sheet_and_comments == nullptr)
      throw Error("only Moodle's worksheet has a column for comments");
    if (name != "jplag") {
      for (const std::string& folder : folders)
        require_up_to_date(finished_gradebook(folder), Store(folder));
    }
    if (name.ends_with(feedback_suffix)) {
      const auto pack = platform_named(name.substr(0, name.rfind('-'))).pack_feedback;
      if (pack != nullptr) {
        const Gradebook book = only_book();
        return hand_out(context, pack(book, Store(folders.front())), target(name + ".zip"));
      }
    }
    if (platform.fill_sheet != nullptr) return write_sheet(context, platform);
    if (platform.make_grader != nullptr) return write_grader(context, platform);
    if (name == "totals") return hand_out(context, totals_sheet(books()), target("totals.csv"));
    if (name == "junit") return write_junit(context);
    if (name == "jplag") return write_jplag(context);
    throw Error("there is no format `{}`; choose from {}", format, join(export_formats(), ", "));
  }

  [[nodiscard]] bool wants_comments() const { return comments || !comment_column.empty(); }

  [[nodiscard]] std::string target(const std::string& usual) const {
    return out.empty() ? usual : out;
  }

  [[nodiscard]] std::vector<Gradebook> books() const {
    if (folders.empty()) throw Error("name the folder that `grade --out` wrote");
    std::vector<Gradebook> all;
    std::ranges::transform(folders, std::back_inserter(all), finished_gradebook);
    return all;
  }

  [[nodiscard]] Gradebook only_book() const {
    if (folders.size() > 1) throw Error("this format takes one folder of grades");
    return books().front();
  }

  int write_sheet(Context& context, const Platform& platform) const {
    if (sheet.empty()) throw Error("name the CSV file that you downloaded, with --sheet");
    const fs::path file = sheet;
    return hand_out(context,
                    wants_comments()
                        ? platform.fill_sheet_and_comments(file, column, comment_column, books())
                        : platform.fill_sheet(file, column, books()),
                    target(file.parent_path() / (file.stem().string() + "-graded.csv")));
  }

  int write_grader(Context& context, const Platform& platform) const {
    if (!folders.empty())
      throw Error(
          "this format takes no folder of grades; it writes a grader, which the service runs");
    chosen.enter_assignment(context);
    const Settings settings = chosen.over(context, chosen.file);
    (void)assigned_exercises(settings, context.course());
    if (settings.seed) context.say("The seed is left out: each submission gets one of its own.\n");
    const HostedGrader grader =
        platform.make_grader({context.kit(), context.course(), settings, kit});
    if (grader.target.ends_with(".zip"))
      return hand_out(context, {.text = make_zip(grader.files), .remarks = {grader.remark}},
                      target(grader.target));
    const fs::path folder = target(grader.target);
    write_bundle(grader.files, folder);
    for (const auto& [name, file] : grader.files)
      context.say(fmt::format("Wrote {}.\n", (folder / name).string()));
    if (!grader.remark.empty()) context.say(grader.remark + '\n');
    return passed;
  }

  int write_junit(Context& context) const {
    const Gradebook book = only_book();
    Exported exported{.text = to_junit(book, Store(folders.front()))};
    const bool is_final = std::ranges::all_of(book.students, &Student::is_final);
    if (!is_final) exported.remarks.emplace_back("Grades that are not final are in it as errors.");
    hand_out(context, exported, target("junit.xml"));
    return is_final ? passed : incomplete;
  }

  int write_jplag(Context& context) const {
    const Gradebook book = only_book();
    const fs::path folder = target("jplag");
    require_empty(folder);
    chosen.enter_assignment(context, Store(folders.front()).ledger().options);
    write_jplag_folders(book, Store(folders.front()), context.course(), folder);
    context.say("Compare them with:\n");
    for (const Column& each : book.columns) {
      if (each.is_rubric || context.course().find(each.exercise).is_question()) continue;
      if (subfolders(folder / each.exercise / "submissions").size() < 2) {
        context.say(fmt::format("  # {} has fewer than two submissions.\n", each.exercise));
        continue;
      }
      context.say(fmt::format("  java -jar jplag.jar -l cpp -bc {} {}\n",
                              shell_quote((folder / each.exercise / "skeleton").string()),
                              shell_quote((folder / each.exercise / "submissions").string())));
    }
    return passed;
  }
};

}  // namespace

void add_export_command(CommandLine& line) {
  line.add<Export>("export", class_commands.at("export"));
}

}  // namespace cltutor::cli
