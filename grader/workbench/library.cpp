#include "workbench/library.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "course/toml_table.hpp"
#include "quiz/question.hpp"
#include "render/page.hpp"

namespace cltutor::workbench {
namespace {

constexpr std::size_t max_file_bytes = 16 << 20;

/// Empty for a kind of file that is not served.
std::string type_of(const fs::path& file, bool is_our_own) {
  static const std::map<std::string, std::string> ours{
      {".html", "text/html"}, {".css", "text/css"}, {".js", "text/javascript"}};
  static const std::map<std::string, std::string> pictures{{".svg", "image/svg+xml"},
                                                           {".png", "image/png"},
                                                           {".jpg", "image/jpeg"},
                                                           {".jpeg", "image/jpeg"}};
  static const std::set<std::string> texts{".md", ".cl", ".clcpp", ".cpp", ".hpp",
                                           ".c",  ".h",  ".cu",    ".py",  ".comp"};
  const std::string extension = lower_case(file.extension().string());
  if (pictures.contains(extension)) return pictures.at(extension);
  if (is_our_own) return ours.contains(extension) ? ours.at(extension) + "; charset=utf-8" : "";
  return texts.contains(extension) ? "text/plain; charset=utf-8" : "";
}

/// Only if it really lies in `folder`, whatever links lead there.
std::optional<Reply> file_in(const fs::path& folder, const std::string& name, bool is_our_own) {
  std::error_code missing;
  const fs::path file = fs::canonical(folder / name, missing);
  const std::string type = type_of(file, is_our_own);
  if (missing || contains(name, std::string_view("\0", 1)) ||
      !is_within(file, fs::canonical(folder)) || !fs::is_regular_file(file) || type.empty() ||
      fs::file_size(file) > max_file_bytes)
    return std::nullopt;
  return Reply{.type = type, .body = read_file(file)};
}

/// An instructor's course may bring only its exercises, and leave the rest to the kit.
std::optional<Reply> course_file(const Setting& setting, const std::string& path) {
  const std::string top = path.substr(0, path.find('/'));
  if (top == path || (top != "lessons" && top != "exercises" && top != "docs" && top != "labs"))
    return std::nullopt;
  for (const fs::path& root : {setting.course.root(), setting.builder.kit().root}) {
    std::error_code missing;
    if (!is_within(fs::canonical(root / top, missing), fs::canonical(root))) continue;
    if (auto reply = file_in(root / top, path.substr(top.size() + 1), false)) return reply;
  }
  return std::nullopt;
}

OrderedJson examples_of(const fs::path& lesson) {
  OrderedJson all = OrderedJson::array();
  if (!fs::exists(lesson / "playground.toml")) return all;
  const TomlTable file = TomlTable::read(lesson / "playground.toml");
  for (const TomlTable& each : file.tables("example")) {
    std::map<std::string, std::string> arguments;
    if (each.has("arguments")) {
      const TomlTable given = each.table("arguments");
      for (const std::string& name : given.keys()) arguments[name] = given.scalar(name);
    }
    const OrderedJson shared{
        {"file", each.text("file")},           {"global", each.scalar("global")},
        {"local", each.scalar("local")},       {"options", each.text("options", "")},
        {"finding", each.text("finding", "")}, {"arguments", arguments}};
    for (const std::string& kernel : each.texts("kernels"))
      all.emplace_back(shared)["kernel"] = kernel;
  }
  file.finish();
  return all;
}

OrderedJson lesson_json(const Setting& setting, const Exercise& first) {
  const fs::path own = setting.course.root() / "lessons" / first.lesson;
  const fs::path folder =
      fs::exists(own) ? own : setting.builder.kit().root / "lessons" / first.lesson;
  const bool has_quiz = std::ranges::any_of(quiz::kinds(), [&](const quiz::Kind& kind) {
    return std::ranges::count(kind.lessons, first.lesson) != 0;
  });
  return {{"id", first.lesson},
          {"title", first.lesson_title.empty() ? first.lesson : first.lesson_title},
          {"has_text", fs::exists(folder / "README.md")},
          {"has_quiz", has_quiz},
          {"examples", examples_of(folder)},
          {"exercises", OrderedJson::array()}};
}

}  // namespace

Reply static_file(const Setting& setting, const std::string& path) {
  const Kit& kit = setting.builder.kit();
  if (path == "/palette.css") return {.type = "text/css", .body = std::string(palette)};
  const std::optional<Reply> reply =
      path.starts_with("/files/")     ? course_file(setting, path.substr(7))
      : path.starts_with("/figures/") ? file_in(kit.root / "site/figures", path.substr(9), true)
      : contains(path, "node_modules")
          ? std::nullopt
          : file_in(kit.workbench(), path == "/" ? "index.html" : path.substr(1), true);
  return reply.value_or(Reply{.status = 404, .body = "The course has no such page.\n"});
}

OrderedJson course_json(const Setting& setting) {
  Progress progress = setting.workspace.progress();
  OrderedJson lessons = OrderedJson::array();
  for (const Exercise& each : setting.course.exercises()) {
    if (lessons.empty() || lessons.back()["id"] != each.lesson)
      lessons.push_back(lesson_json(setting, each));
    lessons.back()["exercises"].push_back(
        {{"id", each.id},
         {"title", each.title},
         {"state", name_of(progress[each.id].state)},
         {"sheet", (each.folder / "README.md").lexically_relative(setting.course.root())},
         {"hints", each.hints.size()},
         {"has_solution", fs::exists(each.solution_folder / kernel_file)}});
  }
  return {{"workspace", fs::weakly_canonical(setting.workspace.root())}, {"lessons", lessons}};
}

}  // namespace cltutor::workbench
