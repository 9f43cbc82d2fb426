#include "classroom/intake/hand_ins.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/intake/names.hpp"
#include "classroom/platforms/platform.hpp"

namespace cltutor {
namespace {

constexpr std::size_t max_archive_depth = 4;

/// The entries by the first part of their path. Those of a folder have lost that part.
struct Top {
  bool is_folder = false;
  std::vector<Entry> entries{};
};
using Tops = std::map<std::string, Top>;

/// Stands for all of a hand-in that was not read.
Entry refused(const Error& error) {
  return {.path = {"the hand-in"}, .problem = error.what()};
}

bool has_leftover_in_path(const Entry& entry) {
  return std::ranges::any_of(entry.path, is_leftover);
}

/// A name such as `.x` or `x~` is a student's if there is work under it.
void drop_leftovers(Tops& tops) {
  std::erase_if(tops, [](const auto& each) {
    const Top& top = each.second;
    return is_leftover(each.first) && std::ranges::none_of(top.entries, [&](const Entry& entry) {
             const FileKind kind = kind_of_file(entry.path.back());
             return top.is_folder ? kind != FileKind::other && !has_leftover_in_path(entry)
                                  : kind == FileKind::archive;
           });
  });
}

Tops by_first_part(std::vector<Entry> entries) {
  Tops tops;
  for (Entry& entry : entries) {
    Top& top = tops[entry.path.front()];
    if (entry.path.size() > 1) {
      top.is_folder = true;
      entry.path.erase(entry.path.begin());
    }
    if (!entry.path.front().empty()) top.entries.push_back(std::move(entry));
  }
  drop_leftovers(tops);
  return tops;
}

/// Each folder is read under its own limits, so that one student cannot stop the class.
Tops tops_of_folder(const fs::path& folder, const fs::path& left_out) {
  Tops tops;
  for (const auto& each : fs::directory_iterator(folder)) {
    const std::string name = valid_utf8(each.path().filename().string());
    std::error_code differs;
    if (is_litter(name) || fs::equivalent(each, left_out, differs)) continue;
    Entry file{.path = {name}, .content = each.path()};
    if (is_document_name(name)) file.document = each.path();
    if (each.is_symlink() || !each.is_regular_file()) {
      file = {.path = {name}, .problem = "it is a link, and links are not followed"};
    }
    tops[name] =
        each.is_directory() ? Top{true, read_student_folder(each, left_out)} : Top{false, {file}};
  }
  drop_leftovers(tops);
  return tops;
}

std::string platform_of(const Tops& tops) {
  for (const Platform& each : all_platforms()) {
    const auto named = static_cast<std::size_t>(std::ranges::count_if(tops, [&](const auto& top) {
      return each.parse_name != nullptr && (each.has_telling_names || !top.second.is_folder) &&
             each.parse_name(top.first);
    }));
    const bool has_its_names = named > 0 && (each.has_telling_names || 2 * named >= tops.size());
    if (has_its_names ||
        (each.read_metadata != nullptr && tops.contains(std::string(each.metadata_file))))
      return std::string(each.name);
  }
  return "folders";
}

/// Whether these are students' folders or archives, and not the exercises of a single student.
bool looks_like_class(const Tops& tops) {
  const auto holds_folders = [](const auto& top) {
    return std::ranges::any_of(top.second.entries, [](const Entry& entry) {
      return entry.path.size() > 1 || kind_of_file(entry.path.back()) == FileKind::archive;
    });
  };
  return platform_of(tops) != "folders" || std::ranges::count_if(tops, holds_folders) > 1;
}

void add_entries(HandIn& hand_in, std::vector<Entry> entries, const PlatformName& name) {
  for (Entry& entry : entries) {
    entry.upload = name.upload;
    if (!name.file.empty() && entry.path.size() == 1) entry.path = {name.file};
    hand_in.entries.push_back(std::move(entry));
  }
}

class Sorter {
 public:
  explicit Sorter(Tops tops) : tops_(std::move(tops)), intake_{.platform = platform_of(tops_)} {}

  Intake sort() {
    if (platform_.read_metadata != nullptr) {
      by_id_ = platform_.read_metadata(
          tops_.extract(std::string(platform_.metadata_file)).mapped().entries.at(0).content);
    }
    for (auto& [name, top] : tops_) add(name, std::move(top));
    for (auto& [id, hand_in] : by_id_) {
      try {
        require_within_limits(hand_in.entries);
      } catch (const Error& error) {
        hand_in.entries = {refused(error)};
      }
      intake_.hand_ins.push_back(std::move(hand_in));
    }
    return std::move(intake_);
  }

 private:
  void add(const std::string& text, Top top) {
    std::optional<PlatformName> name =
        platform_.parse_name == nullptr ? std::nullopt : platform_.parse_name(text);
    if (!name && !top.is_folder && kind_of_file(text) != FileKind::archive) {
      intake_.problems.push_back(fmt::format(
          "`{}` belongs to no student: it is no folder or archive, and its name has no id.",
          one_line(text)));
      return;
    }
    if (name) by_id_[name->id].uploads.push_back(text);
    if (!name) {
      // Also among a platform's: the instructor may have added what came by mail.
      const std::string id = top.is_folder ? text : without_extension(text);
      name = {.id = id, .name = id};
    }
    if (top.is_folder) name->file.clear();

    HandIn& hand_in = by_id_[name->id];
    if (hand_in.people.empty()) {
      hand_in.people = {{.id = name->id, .name = name->name, .keys = {{name->issuer, name->id}}}};
      if (platform_.read_metadata != nullptr) {
        intake_.problems.push_back(
            fmt::format("`{}` is not in {}, so it is graded under that name.", one_line(text),
                        platform_.metadata_file));
      }
    }
    if (name->is_late)
      hand_in.is_marked_late = hand_in.is_marked_late.value_or(false) || *name->is_late;
    if (top.is_folder) std::erase_if(top.entries, has_leftover_in_path);
    add_entries(hand_in, std::move(top.entries), *name);
  }

  static std::string without_extension(const std::string& name) {
    const fs::path stem = fs::path(name).stem();
    return lower_case(stem.extension().string()) == ".tar" ? stem.stem() : stem;
  }

  Tops tops_;
  Intake intake_;
  const Platform& platform_ = platform_named(intake_.platform);
  std::map<std::string, HandIn> by_id_;
};

void open_into(Entry entry, Unpacker& unpacker, std::size_t depth, std::vector<Entry>& opened) {
  if (entry.path.back().empty()) return;  // A folder's own entry.
  if (kind_of_file(entry.path.back()) != FileKind::archive || !entry.problem.empty()) {
    opened.push_back(std::move(entry));
    return;
  }
  std::vector<Entry> inside;
  try {
    if (depth == max_archive_depth) {
      throw Error("it is past the limit of {} archives within archives", max_archive_depth);
    }
    inside = unpacker.unpack(entry.content);
    std::erase_if(inside, has_leftover_in_path);
    require_within_limits(inside);
  } catch (const Error& error) {
    inside.clear();
    entry.problem = error.what();
    opened.push_back(entry);
  }
  for (Entry& each : inside) {
    each.path.insert(each.path.begin(), entry.path.begin(), entry.path.end());
    each.upload = entry.upload;
    open_into(std::move(each), unpacker, depth + 1, opened);
  }
}

}  // namespace

std::vector<Entry> read_student_folder(const fs::path& folder, const fs::path& left_out) {
  try {
    return Unpacker(student_allowance).list(folder, left_out);
  } catch (const Error& error) {
    return {refused(error)};
  }
}

Intake read_class(const fs::path& input, Unpacker& unpacker, const fs::path& left_out) {
  if (!fs::exists(input))
    throw Error("there is no {}; name the class's folder or zip", input.string());
  const auto unpack = [&](const fs::path& archive) {
    try {
      return by_first_part(unpacker.unpack(archive));
    } catch (const Error& error) {
      throw Error("{} was not read: {}", input.string(), error.what());
    }
  };
  const bool is_folder = fs::is_directory(input);
  Tops tops = is_folder ? tops_of_folder(input, left_out) : unpack(input);

  // One folder or one zip may wrap the whole class.
  for (std::size_t depth = 0;
       depth < max_archive_depth && tops.size() == 1 && platform_of(tops) == "folders"; ++depth) {
    const auto& [name, top] = *tops.begin();
    Tops inner;
    if (top.is_folder) {
      inner = by_first_part(top.entries);
    } else if (kind_of_file(name) == FileKind::archive && top.entries.at(0).problem.empty()) {
      inner = unpack(top.entries[0].content);
    }
    // In a folder, what lies at the top is a student unless a platform's names say otherwise.
    Tops core = inner;
    while (core.size() == 1 && core.begin()->second.is_folder && platform_of(core) == "folders") {
      core = by_first_part(core.begin()->second.entries);
    }
    if (is_folder && top.is_folder ? platform_of(core) == "folders" : !looks_like_class(core))
      break;
    tops = std::move(core);
  }

  Intake intake = Sorter(std::move(tops)).sort();
  if (intake.hand_ins.empty()) {
    throw Error(
        "{} holds no student. It should hold a folder or a zip for each, as in "
        "STUDENT/EXERCISE/host.cpp, or be the zip of all submissions that a platform offers.",
        input.string());
  }
  return intake;
}

std::vector<Entry> open_archives(std::vector<Entry> entries, Unpacker& unpacker) {
  std::vector<Entry> opened;
  for (Entry& entry : entries) open_into(std::move(entry), unpacker, 0, opened);
  return opened;
}

}  // namespace cltutor
