#include "cli/context.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "execute/build/inputs.hpp"
#include "execute/run/devices.hpp"
#include "render/json.hpp"

namespace cltutor::cli {
namespace {

void put(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

/// The files of a student's assignment that are no longer as they came, and that the workspace has
/// a copy of.
std::vector<fs::path> edited_handouts(const fs::path& root) {
  if (!fs::exists(root / assignment_mark)) return {};
  const OrderedJson mark = OrderedJson::parse(read_file(root / assignment_mark), nullptr, false);
  std::vector<fs::path> edited;
  if (!mark.contains("sources")) return edited;
  for (const auto& [name, known] : mark["sources"].items()) {
    const fs::path file = root / name;
    if (fs::is_regular_file(file) && known != source_digest(read_file(file)))
      edited.push_back(file);
  }
  return edited;
}

}  // namespace

ExitStatus exit_status(Verdict verdict) {
  return verdict == Verdict::pass ? passed : verdict == Verdict::fail ? not_passed : incomplete;
}

std::string shown_path(const fs::path& path) {
  const std::string relative = path.lexically_proximate(fs::current_path());
  return relative.starts_with("..") ? path.string() : relative;
}

Context::Context(GlobalOptions globals, bool output_is_taken)
    : globals_(std::move(globals)),
      for_people_(output_is_taken ? stderr : stdout),
      kit_(locate_kit()),
      style_(Style::for_descriptor(fileno(for_people_))) {}

fs::path Context::course_root() const {
  if (!globals_.course.empty()) return fs::absolute(globals_.course);
  for (fs::path at = fs::current_path(); at.has_relative_path(); at = at.parent_path()) {
    std::error_code unreadable;
    if (fs::exists(at / assignment_mark, unreadable)) return at;
  }
  return kit_.root;
}

const Course& Context::course() {
  if (course_) return *course_;
  const fs::path root = course_root();
  // An assignment may have only questions.
  if (fs::exists(root / assignment_mark) && !Course::has_exercises(root))
    return course_.emplace(root, std::vector<Exercise>{});
  course_.emplace(root);
  std::ranges::for_each(course_->exercises(), require_known_budgets);
  for (const fs::path& file : edited_handouts(root)) {
    warn(fmt::format(
        "{} has been edited, but only the files in {} are checked and handed in. Make your changes "
        "there.",
        shown_path(file), shown_path(workspace().root() / file.parent_path().filename())));
  }
  return *course_;
}

const Builder& Context::builder() {
  if (!builder_) builder_.emplace(kit_);
  return *builder_;
}

Workspace Context::workspace_at(const fs::path& root) {
  return {root, [this](const std::string& text) { warn(text); }};
}

Workspace Context::workspace() {
  if (!globals_.workspace.empty()) return workspace_at(globals_.workspace);
  if (const auto around = Workspace::around(fs::current_path())) return workspace_at(*around);
  // An installed course is not the student's to write to.
  const bool is_installed = is_within(course().root(), kit_.prefix / "share");
  return workspace_at(is_installed ? fs::path(environment("HOME")) / "cltutor-workspace"
                                   : course().root() / "workspace");
}

void Context::fill(const Workspace& workspace) {
  workspace.add_missing(course());
  OrderedJson commands = OrderedJson::array();
  for (const Exercise& each : course().exercises()) {
    const fs::path folder = workspace.folder_of(each);
    const Submission skeleton = each.project ? read_submission(each.folder, each) : Submission{};
    for (const std::string& source : host_files(skeleton, ".cpp")) {
      commands.push_back({{"directory", folder},
                          {"file", folder / source},
                          {"arguments", builder().host_command(source)}});
    }
  }
  workspace.offer("compile_commands.json", json_text(commands));
}

const Exercise* Context::next_exercise() {
  Progress progress = workspace().progress();
  const auto next = std::ranges::find_if(
      course().exercises(), [&](const Exercise& each) { return !progress[each.id].is_done(); });
  return next == course().exercises().end() ? nullptr : &*next;
}

const Exercise* Context::exercise_of_folder(const std::string& from) {
  const fs::path folder = fs::weakly_canonical(fs::current_path() / from);
  const Workspace own = workspace();
  const bool is_in_workspace = from.empty() && is_within(folder, own.root());
  for (fs::path at = folder; at.has_relative_path(); at = at.parent_path()) {
    // Elsewhere, a folder further up may have an exercise's name by chance.
    const bool goes_by_name =
        !is_in_workspace &&
        (at / "" == folder / "" || fs::exists(at / host_file) || fs::exists(at / kernel_file));
    for (const Exercise& each : course().exercises()) {
      if (goes_by_name && each.id == at.filename()) return &each;
      std::error_code missing;
      if (fs::equivalent(at, own.folder_of(each), missing)) return &each;
    }
  }
  return nullptr;
}

const Exercise& Context::exercise(const std::string& id, const std::string& from) {
  if (!id.empty()) return course().find(id);
  if (const Exercise* const here = exercise_of_folder(from)) return *here;
  if (!from.empty()) {
    throw Error("say which exercise {} answers, as in `cltutor check ID --from {}`", from,
                shell_quote(from));
  }
  const Exercise* const next = next_exercise();
  if (next == nullptr)
    throw Error("every exercise is done; name one, as `cltutor list` shows them");
  return *next;
}

std::unique_ptr<Supervised> Context::settle_device(const std::string& selector) {
  if (device_) return nullptr;
  Listing listing = list_devices(kit_);
  device_ = choose_device(listing.devices, selector);
  return device_->device_class == DeviceClass::cpu ? nullptr : std::move(listing.lister);
}

CheckOptions Context::check_options(const std::string& device) {
  settle_device(device);
  return {.device = *device_, .on_step = [this](const std::string& step) { show_step(step); }};
}

void Context::show_step(const std::string& step) {
  if (isatty(STDERR_FILENO) == 0 || environment("TERM") == "dumb") return;
  const std::scoped_lock lock(step_mutex_);
  const std::string blank(step_is_shown_ ? style_.width : 0, ' ');
  if (step_is_shown_) put(stderr, '\r' + blank + '\r');
  step_is_shown_ = !step.empty();
  if (step_is_shown_) put(stderr, ("  " + step + " ...").substr(0, style_.width));
}

void Context::say(std::string_view text) {
  const std::scoped_lock lock(step_mutex_);
  show_step("");
  put(for_people_, text);
}

void Context::warn(std::string_view text) {
  show_step("");
  put(stderr, fmt::format("cltutor: {}\n", printable(text)));
}

bool is_standard_output(const std::string& target) {
  return target == "-" || target == "/dev/stdout";
}

void deliver(const std::string& target, const std::string& content) {
  if (target.empty()) return;
  if (is_standard_output(target)) {
    put(stdout, content);
  } else if (fs::is_regular_file(target) || !fs::exists(target)) {
    write_file(target, content);
  } else if (!(std::ofstream(target) << content << std::flush)) {  // A pipe or a device.
    throw Error("cannot write to {}; name a file", target);
  }
}

}  // namespace cltutor::cli
