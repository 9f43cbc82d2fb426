#include "course/template.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "course/gaps.hpp"
#include "course/placeholders.hpp"
#include "course/submission.hpp"
#include "course/toml_table.hpp"

namespace cltutor {
namespace {

constexpr const char* template_file = "template.toml";
constexpr const char* check_file = "check.cpp";
constexpr std::size_t max_template_files = 200;

bool is_plain_name(const std::string& name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_';
  });
}

std::vector<Template::Option> read_options(const TomlTable& choices, const std::string& choice) {
  std::vector<Template::Option> options;
  if (!choices.is_table(choice)) {
    for (const std::string& name : choices.scalars(choice)) options.push_back({{"", name}});
    return options;
  }
  const TomlTable table = choices.table(choice);
  const std::vector<std::string> names = table.keys();
  for (const std::string& name : names) {
    const TomlTable texts = table.table(name);
    if (const auto wanted = table.table(names.front()).keys(); texts.keys() != wanted) {
      table.refuse(name, fmt::format("must have the same keys as `{}`: {}", names.front(),
                                     join(wanted, ", ")));
    }
    Template::Option& option = options.emplace_back(Template::Option{{"", name}});
    for (const std::string& key : texts.keys()) option[key] = texts.scalar(key);
  }
  return options;
}

const std::string& name_of_option(const Template::Option& option) {
  return option.at("");
}

bool is_source_file(const std::string& name) {
  return name == host_file || name == kernel_file ||
         (!contains(name, "/") && (name.ends_with(".h") || name.ends_with(".hpp")));
}

/// The samples that students get are made from a few fixed calls.
void require_fit_for_samples(const Exercise& exercise, const fs::path& file) {
  if (!exercise.shapes.empty() || exercise.rate || exercise.has(Stage::timing)) {
    throw Error(
        "{}: a template cannot be timed, since students have only samples to check with. Set "
        "`stages = [\"safety\", \"results\", \"traffic\"]`, and teach the technique with "
        "[budgets].",
        file.string());
  }
}

}  // namespace

Template::Template(const fs::path& folder) : folder_(folder), id_(folder.filename()) {
  const TomlTable table = TomlTable::read(folder / template_file);
  lesson_ = table.text("lesson", "extra");
  if (!is_plain_name(lesson_)) table.refuse("lesson", "must be a folder's name, such as week-1");
  const TomlTable choices = table.table("choices");
  std::size_t most_options = 1;
  for (const std::string& choice : choices.keys()) {
    if (!is_plain_name(choice)) choices.refuse(choice, "needs a name of letters, digits, - and _");
    const std::vector<Option>& options = choices_[choice] = read_options(choices, choice);
    const std::set<Option> distinct(options.begin(), options.end());
    if (options.empty() || distinct.size() < options.size())
      choices.refuse(choice, "needs at least one option, and each only once");
    most_options = std::max(most_options, options.size());
  }
  table.finish();

  for (const char* const name :
       {"exercise.toml", "README.md", host_file, kernel_file, check_file}) {
    if (!fs::exists(folder / name)) throw Error("{} is missing", (folder / name).string());
  }
  for (const fs::path& file : files_below(folder)) {
    const std::string name = file.lexically_relative(folder);
    const bool is_used = is_source_file(file.filename()) || name == check_file ||
                         name == "driver.cpp" || name == "README.md" || name.ends_with(".toml");
    if (!is_used || name == template_file || file.filename().string().starts_with('.')) continue;
    if (files_.size() == max_template_files)
      throw Error("{} has more than the limit of {} files", folder.string(), max_template_files);
    files_[name] = read_source(file);
  }
  if (!contains(files_.at(host_file) + files_.at(kernel_file), gap_begins)) {
    throw Error("neither source of {} has a line `{}`, so students would get the answer",
                folder.string(), gap_begins);
  }
  // A typing error in the text of one option is met now, and not by the student who draws it.
  for (std::size_t turn = 0; turn < most_options; ++turn) {
    Draw draw;
    for (const auto& [choice, options] : choices_)
      draw[choice] = name_of_option(options[turn % options.size()]);
    static_cast<void>(task(draw));
  }
}

double Template::variants() const {
  double count = 1;
  for (const auto& [choice, options] : choices_) count *= static_cast<double>(options.size());
  return count;
}

Draw Template::draw(const std::array<std::uint64_t, 2>& key, const std::string& name) const {
  Draw draw;
  for (const auto& [choice, options] : choices_) {
    const std::uint64_t lot = keyed_hash(key, fmt::format("{}\n{}\n{}", id_, choice, name));
    draw[choice] = name_of_option(options[lot % options.size()]);
  }
  return draw;
}

bool Template::has(const Draw& draw) const {
  return draw.size() == choices_.size() && std::ranges::all_of(draw, [&](const auto& each) {
           return choices_.contains(each.first) &&
                  std::ranges::count(choices_.at(each.first), each.second, name_of_option) != 0;
         });
}

std::vector<Draw> Template::neighbours(const Draw& draw) const {
  std::vector<Draw> all;
  for (const auto& [choice, options] : choices_) {
    for (const Option& option : options) {
      if (name_of_option(option) == draw.at(choice)) continue;
      all.emplace_back(draw)[choice] = name_of_option(option);
    }
  }
  return all;
}

std::string Template::filled(const std::string& name, const Draw& draw) const {
  std::map<std::string, std::string> texts;
  for (const auto& [choice, options] : choices_) {
    for (const auto& [key, text] : *std::ranges::find(options, draw.at(choice), name_of_option))
      texts[key.empty() ? choice : fmt::format("{}.{}", choice, key)] = text;
  }
  return fill_placeholders(files_.at(name), texts, folder_ / name);
}

FileTexts Template::answer(const Draw& draw) const {
  FileTexts texts;
  for (const auto& [name, text] : files_) {
    if (is_source_file(name)) texts[name] = filled(name, draw);
  }
  return texts;
}

FileTexts Template::task(const Draw& draw) const {
  FileTexts texts = answer(draw);
  for (auto& [name, text] : texts) {
    std::optional<std::string> skeleton = with_empty_gaps(text);
    if (!skeleton) {
      throw Error("{}: `{}` and `{}` do not pair up; each stands alone on its line",
                  (folder_ / name).string(), gap_begins, gap_ends);
    }
    text = std::move(*skeleton);
  }
  for (const char* const name : {"README.md", "exercise.toml", "driver.cpp"}) {
    if (files_.contains(name)) texts[name] = filled(name, draw);
  }
  return texts;
}

Exercise Template::write_exercise(const Draw& draw, const fs::path& course) const {
  FileTexts texts = task(draw);
  // It asks for the choices as it runs, and so is compiled once for a whole class.
  texts[check_file] = files_.at(check_file);
  std::string& toml = texts.at("exercise.toml") += "\n[draw]\n";
  for (const auto& [choice, option] : draw)
    toml += fmt::format("{} = {}\n", choice, nlohmann::json(option).dump());
  const fs::path folder = course / "exercises" / lesson_ / id_;
  const fs::path solution = course / "solutions" / lesson_ / id_;
  for (const auto& [name, text] : texts) write_draft(folder / name, text);
  if (files_.contains(hidden_file)) write_draft(solution / hidden_file, filled(hidden_file, draw));
  try {
    Exercise exercise = read_exercise(folder);
    require_fit_for_samples(exercise, folder / "exercise.toml");
    return exercise;
  } catch (const Error& error) {
    throw Error("{}", replace_all(replace_all(error.what(), folder.string(), folder_.string()),
                                  solution.string(), folder_.string()));
  }
}

void Template::write_solution(const Draw& draw, const Exercise& exercise) const {
  for (const auto& [name, text] : files_) {
    if (is_source_file(name) || contains(name, "/") || name == "survivors.toml")
      write_draft(exercise.solution_folder / name, filled(name, draw));
  }
}

std::vector<fs::path> template_folders(const fs::path& course) {
  std::vector<fs::path> folders = subfolders(course / "solutions/templates");
  // A course may also have a lesson of that name.
  std::erase_if(folders, [&](const fs::path& each) {
    return fs::exists(course / "exercises/templates" / each.filename());
  });
  return folders;
}

std::optional<Template> find_template(const fs::path& course, const std::string& id) {
  for (const fs::path& folder : template_folders(course)) {
    if (lower_case(folder.filename().string()) == lower_case(trim(id))) return Template(folder);
  }
  return std::nullopt;
}

std::string describe(const Draw& draw) {
  std::vector<std::string> parts;
  parts.reserve(draw.size());
  for (const auto& [choice, option] : draw) parts.push_back(fmt::format("{} = {}", choice, option));
  return join(parts, ", ");
}

}  // namespace cltutor
