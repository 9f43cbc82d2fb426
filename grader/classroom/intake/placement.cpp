#include "classroom/intake/placement.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "classroom/intake/names.hpp"

namespace cltutor {
namespace {

using Path = std::vector<std::string>;

struct File {
  const Entry* entry = nullptr;
  FileKind kind = FileKind::other;
  std::string exercise{};  ///< The one that its path names, if any does.

  [[nodiscard]] Path folder() const { return {entry->path.begin(), entry->path.end() - 1}; }
  [[nodiscard]] const std::string& name() const { return entry->path.back(); }

  /// Throws if it cannot be a source file.
  [[nodiscard]] std::string text() const {
    if (!entry->problem.empty()) throw Error("`{}`: {}.", entry->shown(), entry->problem);
    try {
      return read_source(entry->content);
    } catch (const Error& error) {
      throw Error("{}",
                  replace_all(error.what(), entry->content.string(), '`' + entry->shown() + '`'));
    }
  }
};
using Files = std::vector<File>;

template <typename Holds>
Files those(const Files& files, const Holds& holds) {
  Files kept;
  std::ranges::copy_if(files, std::back_inserter(kept), holds);
  return kept;
}

/// Narrows the choice, unless nothing would be left.
template <typename Holds>
void prefer(Files& files, const Holds& holds) {
  if (Files kept = those(files, holds); !kept.empty()) files = std::move(kept);
}

std::string listed(const Files& files) {
  constexpr std::size_t most = 4;
  std::vector<std::string> names;
  for (const File& file : std::span(files).first(std::min(most, files.size()))) {
    names.push_back('`' + file.entry->shown() + '`');
  }
  return join(names, ", ") +
         (files.size() > most ? fmt::format(" and {} more", files.size() - most) : "");
}

/// A build copies the kernel to where the program runs, and that copy may be old.
bool lies_in_build_folder(const File& file) {
  const std::set<std::string> words{"build", "bin", "out", "debug", "release"};
  return std::ranges::any_of(file.folder(), [&](const std::string& folder) {
    return words.contains(folded(folder)) || folder.starts_with("cmake-build-") ||
           folder.starts_with("build-");
  });
}

bool is_word_letter(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

bool defines_function(const File& file, const Exercise& exercise) {
  const std::string text = file.text();
  const std::string name = exercise.function_name();
  const bool takes_lab = contains(exercise.function, "Lab&");
  for (std::size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
    const std::string after = trim(text.substr(at + name.size(), 60));
    const bool starts_word = at == 0 || !is_word_letter(text[at - 1]);
    if (starts_word && after.starts_with('(') && (!takes_lab || contains(after, "Lab")))
      return true;
  }
  return false;
}

/// Whether the host code has, in quotes, the name of a function of the kernel file.
bool launches_from(const std::string& host, const File& kernel) {
  const std::string text = kernel.text();
  for (std::size_t at = text.find("void"); at != std::string::npos;
       at = text.find("void", at + 1)) {
    const std::string after = text.substr(at + 4, 100);
    if (contains(host, '"' + trim(after.substr(0, after.find('('))) + '"')) return true;
  }
  return false;
}

/// Knows the exercises by their names, as in "Vector_Add", "02-vector-add" or "vectoradd (1)".
class ExerciseNames {
 public:
  explicit ExerciseNames(const Course& course) {
    for (const Exercise& each : course.exercises()) ids_[folded(each.id)] = each.id;
  }

  /// The innermost folder decides, and the file's own name only if no folder does.
  [[nodiscard]] std::string in_path(const Path& path) const {
    for (auto folder = path.rbegin() + 1; folder != path.rend(); ++folder) {
      if (std::string id = in_name(*folder); !id.empty()) return id;
    }
    return in_name(path.back());
  }

 private:
  [[nodiscard]] std::string in_name(const std::string& name) const {
    constexpr std::size_t max_words = 6;
    const std::vector<std::string> words = folded_words(name);
    std::set<std::string> found;
    for (std::size_t first = 0; first < words.size(); ++first) {
      std::string run;
      for (std::size_t last = first; last < std::min(words.size(), first + max_words); ++last) {
        if (ids_.contains(run += words[last])) found.insert(run);
      }
    }
    if (found.empty()) return "";
    const std::string longest = std::ranges::max(found, {}, &std::string::size);
    const bool is_only =
        std::ranges::all_of(found, [&](const auto& each) { return contains(longest, each); });
    return is_only ? ids_.at(longest) : "";
  }

  std::map<std::string, std::string> ids_;
};

/// A student may hand in a whole checkout. What the kit itself has in there is not their work.
Files own_files(const std::vector<Entry>& entries, const Course& course) {
  std::set<Path> kits;
  for (const Entry& entry : entries) {
    const auto grader = std::find(entry.path.begin(), entry.path.end() - 1, "grader");
    if (grader != entry.path.end() - 1) kits.emplace(entry.path.begin(), grader);
  }
  const std::set<std::string> kit_folders{"benchmarks", "build",     "grader",   "kernels",
                                          "lessons",    "solutions", "template", "tests"};
  const ExerciseNames names(course);
  Files files;
  for (const Entry& entry : entries) {
    bool is_own = true;
    for (auto part = entry.path.begin(); part + 1 != entry.path.end(); ++part) {
      is_own &= *part != "backups" &&
                !(kit_folders.contains(*part) && kits.contains({entry.path.begin(), part}));
    }
    if (is_own)
      files.push_back({&entry, kind_of_file(entry.path.back()), names.in_path(entry.path)});
  }
  return files;
}

class Placer {
 public:
  Placer(const Files& files, std::span<const Exercise> assigned, const Exercise& exercise)
      : files_(files),
        assigned_(assigned),
        exercise_(exercise),
        skeleton_(read_submission(exercise.folder, exercise)) {}

  Placement place() {
    try {
      if (exercise_.project) return place_project();
      const std::optional<File> host = choose(host_candidates(), host_file);
      kernel = choose(kernel_candidates(host), kernel_file);
      require_nothing_unread(host);
      if (!host && !kernel) return missing(what_there_is());
      for (const auto& [name, file] : {std::pair(host_file, host), {kernel_file, kernel}}) {
        if (file) {
          result_.submission.files[name] = file->text();
          add_headers_beside(*file);
        } else if (contains(skeleton_.files.at(name), "BEGIN YOUR CODE")) {
          return missing(fmt::format("There is `{}`, but no {}.",
                                     (host ? host : kernel)->entry->shown(), name));
        } else {
          result_.submission.files[name] = skeleton_.files.at(name);
          result_.remarks.push_back(
              fmt::format("There is no {}, so the one that was handed out is used.", name));
        }
      }
      result_.state = Placement::State::found;
      return result_;
    } catch (const Error& error) {
      return {.state = Placement::State::unclear, .cause = error.what()};
    }
  }

  std::optional<File> kernel;

 private:
  static Placement missing(std::string cause) { return {.cause = std::move(cause)}; }

  /// A project is the folder that has its host.cpp. No other source can stand in for a file of it.
  Placement place_project() {
    const auto is_named = [](const char* name) {
      return [name](const File& file) { return plain_file_name(file.name()) == name; };
    };
    const Files candidates = host_candidates();
    const std::optional<File> host = choose(those(candidates, is_named(host_file)), host_file);
    const Files beside =
        those(files_, [&](const File& file) { return host && file.folder() == host->folder(); });
    kernel = choose(those(beside, is_named(kernel_file)), kernel_file);
    require_nothing_unread(host);
    if (candidates.empty()) return missing(what_there_is());
    if (!host || !kernel) {
      throw Error("A project has {} and {} in one folder, but there is only {}.", host_file,
                  kernel_file, listed(host ? beside : candidates));
    }
    // An untouched host.cpp may lie in several folders, each with other kernels.
    for (const File& other : those(candidates, is_named(host_file))) {
      if (other.folder() != host->folder() && !lies_in_build_folder(other) &&
          other.entry->upload == host->entry->upload && other.text() == host->text())
        throw Error("{} are alike, and each could be the project's.", listed({*host, other}));
    }
    result_.submission.files = {{host_file, host->text()}, {kernel_file, kernel->text()}};
    add_headers_beside(*host);
    add_project_files(beside);
    result_.state = Placement::State::found;
    return result_;
  }

  void add_project_files(Files beside) {
    std::ranges::stable_sort(beside, {}, [](const File& file) { return file.entry->upload; });
    std::map<std::string, File> chosen;
    for (const File& file : beside) {
      // A platform may call a second blur.cl blur-1.cl. Within one upload, that is a file's name.
      const std::string plain = plain_file_name(file.name());
      const auto namesake = std::ranges::find(beside, plain, &File::name);
      const bool is_renamed = namesake == beside.end()
                                  ? skeleton_.files.contains(plain)
                                  : namesake->entry->upload < file.entry->upload;
      const std::string name = is_renamed ? plain : file.name();
      const bool is_chosen = plain == host_file || plain == kernel_file;
      if (is_chosen || !is_project_file(name) || name.starts_with('.')) continue;
      const auto earlier = chosen.find(name);
      if (earlier != chosen.end() && earlier->second.entry->upload == file.entry->upload &&
          earlier->second.text() != file.text())
        throw Error("{} differ, and each could be the {}.", listed({earlier->second, file}), name);
      chosen.insert_or_assign(name, file);
    }
    for (const auto& [name, file] : chosen) {
      require_plain_name(name);
      try {
        result_.submission.files.insert_or_assign(name, file.text());
      } catch (const Error& error) {
        if (name != prediction_file) throw;
        result_.remarks.emplace_back(error.what());  // No points rest on it.
      }
      if (name != file.name())
        result_.remarks.push_back(fmt::format("`{}` is graded as {}.", file.entry->shown(), name));
    }
    if (result_.submission.files.size() > max_source_files)
      throw Error("There are more than {} source files.", max_source_files);
  }

  [[nodiscard]] Files of_kind(FileKind kind, const std::string& exercise) const {
    return those(files_,
                 [&](const File& file) { return file.kind == kind && file.exercise == exercise; });
  }

  [[nodiscard]] bool answers_another(const File& host) const {
    return std::ranges::any_of(assigned_, [&](const Exercise& other) {
      return other.id != exercise_.id && of_kind(FileKind::host, other.id).empty() &&
             defines_function(host, other);
    });
  }

  [[nodiscard]] Files host_candidates() const {
    if (Files named = of_kind(FileKind::host, exercise_.id); !named.empty()) return named;
    const Files loose = of_kind(FileKind::host, "");
    Files fitting =
        those(loose, [&](const File& file) { return defines_function(file, exercise_); });
    if (std::ranges::any_of(fitting, [&](const File& file) { return answers_another(file); })) {
      throw Error("{} would fit more than one exercise, and no folder says which is meant.",
                  listed(fitting));
    }
    if (!fitting.empty() || assigned_.size() == 1) return fitting.empty() ? loose : fitting;
    const Files strays = those(loose, [&](const File& file) { return !answers_another(file); });
    if (strays.empty() || !of_kind(FileKind::kernel, exercise_.id).empty()) return {};
    throw Error("{} may be meant for it, but no folder says so, and it does not define `{}`.",
                listed(strays), exercise_.function_name());
  }

  [[nodiscard]] Files kernel_candidates(const std::optional<File>& host) const {
    if (Files named = of_kind(FileKind::kernel, exercise_.id); !named.empty()) return named;
    Files loose = of_kind(FileKind::kernel, "");
    if (host) {
      // The same host file may lie in several folders, each with another kernel.
      std::set<Path> folders;
      for (const File& each : host_candidates()) {
        if (each.text() == host->text()) folders.insert(each.folder());
      }
      prefer(loose, [&](const File& file) { return folders.contains(file.folder()); });
    }
    if (assigned_.size() == 1 || loose.empty()) return loose;
    const std::string text = host ? host->text() : skeleton_.files.at(host_file);
    const bool may_lack_host = !contains(skeleton_.files.at(host_file), "BEGIN YOUR CODE");
    if (!host && !may_lack_host) return {};
    const Files hosts_beside = those(files_, [&](const File& file) {
      return host && file.kind == FileKind::host && file.folder() == loose.front().folder();
    });
    Files launched = those(loose, [&](const File& file) { return launches_from(text, file); });
    if (!launched.empty() || !host) return launched;
    if (hosts_beside.size() == 1 && hosts_beside.front().entry == host->entry) return loose;
    if (!contains(skeleton_.files.at(kernel_file), "BEGIN YOUR CODE")) return {};
    throw Error("`{}` names no kernel of {}, and no folder says which belongs to it.",
                host->entry->shown(), listed(loose));
  }

  /// An untouched skeleton gives way, but not to a stray copy if it is right as it is.
  void prefer_edited(Files& candidates, const std::string& wanted) {
    const std::string& skeleton = skeleton_.files.at(wanted);
    const Files edited =
        those(candidates, [&](const File& file) { return file.text() != skeleton; });
    if (edited.empty() || edited.size() == candidates.size()) return;
    const auto is_named_so = [&](const File& file) { return lower_case(file.name()) == wanted; };
    if (contains(skeleton, "BEGIN YOUR CODE") || std::ranges::any_of(edited, is_named_so)) {
      candidates = edited;
      return;
    }
    candidates = those(candidates, [&](const File& file) { return file.text() == skeleton; });
    prefer(candidates, is_named_so);
    result_.doubt = fmt::format("It fails with the untouched `{}`, and {} may have been meant.",
                                candidates.front().entry->shown(), listed(edited));
  }

  std::optional<File> choose(Files candidates, const std::string& wanted) {
    if (candidates.empty()) return std::nullopt;
    const Files all = candidates;
    prefer(candidates, [&](const File& file) { return plain_file_name(file.name()) == wanted; });
    prefer(candidates, [](const File& file) { return !lies_in_build_folder(file); });
    if (wanted == host_file && candidates.size() > 1) {
      prefer(candidates, [&](const File& file) { return defines_function(file, exercise_); });
    }
    const auto upload_of = [](const File& file) { return file.entry->upload; };
    const std::uint64_t last = upload_of(std::ranges::max(candidates, {}, upload_of));
    prefer(candidates, [&](const File& file) { return upload_of(file) == last; });
    prefer_edited(candidates, wanted);
    const File chosen = candidates.front();
    const std::string text = chosen.text();
    if (std::ranges::any_of(candidates, [&](const File& file) { return file.text() != text; })) {
      throw Error("{} differ, and each could be the {}.", listed(candidates), wanted);
    }
    if (all.size() > 1) {
      result_.remarks.push_back(
          fmt::format("Of {}, `{}` is graded.", listed(all), chosen.entry->shown()));
    } else if (chosen.name() != wanted) {
      result_.remarks.push_back(
          fmt::format("`{}` is graded as {}.", chosen.entry->shown(), wanted));
    }
    return chosen;
  }

  /// An archive that does not open may hold the missing file, or a later version.
  void require_nothing_unread(const std::optional<File>& host) {
    for (const File& file : files_) {
      const bool is_source = file.kind != FileKind::archive && file.kind != FileKind::other;
      if (file.entry->problem.empty() || is_source) continue;
      if (!file.exercise.empty() && file.exercise != exercise_.id) continue;
      const std::string why = fmt::format("`{}`: {}.", file.entry->shown(), file.entry->problem);
      if (!host || !kernel || file.entry->upload > host->entry->upload) throw Error("{}", why);
      result_.remarks.push_back(why);
    }
  }

  void add_headers_beside(const File& source) {
    const std::string text = source.text();
    // One that cannot be read makes the hand-in unclear, unless nothing needs it.
    Files headers = those(files_, [&](const File& file) {
      return file.kind == FileKind::header && file.folder() == source.folder() &&
             (file.entry->problem.empty() || contains(text, "#include \""));
    });
    std::ranges::stable_sort(headers, {}, [](const File& file) { return file.entry->upload; });
    auto& files = result_.submission.files;
    for (const File& header : headers) {
      // A platform may call a second util.h util-1.h.
      const std::string plain = plain_file_name(header.name());
      const bool is_renamed = !contains(text, header.name()) && contains(text, '"' + plain + '"');
      const std::string name = is_renamed ? plain : header.name();
      if (name != safe_file_name(name) || (!name.ends_with(".h") && !name.ends_with(".hpp")))
        continue;
      files[name] = header.text();
      if (files.size() >= max_source_files)
        throw Error("There are more than {} source files.", max_source_files);
    }
  }

  [[nodiscard]] std::string what_there_is() const {
    if (files_.empty()) return "Nothing was handed in.";
    return fmt::format("No source for it is among {}.", listed(files_));
  }

  const Files& files_;
  std::span<const Exercise> assigned_;
  const Exercise& exercise_;
  Submission skeleton_;
  Placement result_;
};

}  // namespace

std::map<std::string, Placement> place_files(const std::vector<Entry>& entries,
                                             const Course& course,
                                             std::span<const Exercise> assigned) {
  constexpr std::size_t max_sources = 2000;
  const Files files = own_files(entries, course);
  const bool has_too_many = those(files, [](const File& file) {
                              return file.kind < FileKind::archive;
                            }).size() > max_sources;
  std::map<std::string, Placement> placements;
  std::map<const Entry*, std::vector<std::string>> users_of_kernel;
  for (const Exercise& exercise : assigned) {
    if (has_too_many) {
      placements[exercise.id] = {
          .state = Placement::State::unclear,
          .cause = fmt::format("The hand-in is past the limit of {} source files.", max_sources)};
      continue;
    }
    Placer placer(files, assigned, exercise);
    placements[exercise.id] = placer.place();
    if (placer.kernel) users_of_kernel[placer.kernel->entry].push_back(exercise.id);
  }
  // One file may serve two exercises, but not if another could have been meant for one of them.
  const auto is_loose_kernel = [](const File& file) {
    return file.kind == FileKind::kernel && file.exercise.empty();
  };
  for (const auto& [kernel, users] : users_of_kernel) {
    if (users.size() == 1 || those(files, is_loose_kernel).size() == 1) continue;
    for (const std::string& id : users) {
      placements[id] = {
          .state = Placement::State::unclear,
          .cause = fmt::format("{} would each fit {}, and no folder says which is meant.",
                               listed(those(files, is_loose_kernel)), join(users, " and "))};
    }
  }
  return placements;
}

}  // namespace cltutor
