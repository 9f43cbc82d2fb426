#include "classroom/grading/documents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "base/text.hpp"
#include "classroom/intake/names.hpp"

namespace cltutor {
namespace {

constexpr std::size_t max_documents = 100;
constexpr std::uint64_t max_bytes_of_documents = 256 << 20;
constexpr std::size_t max_named_as_not_kept = 10;

/// A student may hand in a whole checkout of the kit, or what their build has made.
std::vector<const Entry*> written_by_student(std::span<const Entry> entries) {
  std::set<std::vector<std::string>> kits;
  for (const Entry& entry : entries) {
    const auto grader = std::find(entry.path.begin(), entry.path.end() - 1, "grader");
    if (grader != entry.path.end() - 1) kits.emplace(entry.path.begin(), grader);
  }
  const std::set<std::string> kit_folders{"benchmarks", "docs",      "grader",   "lessons", "site",
                                          "slides",     "solutions", "template", "tests"};
  std::vector<const Entry*> own;
  for (const Entry& entry : entries) {
    bool is_own = is_document_name(entry.path.back()) && !entry.path.back().starts_with("CMake");
    for (auto part = entry.path.begin(); is_own && part + 1 != entry.path.end(); ++part) {
      is_own = *part != "backups" && !((kit_folders.contains(*part) || *part == "build") &&
                                       kits.contains({entry.path.begin(), part}));
    }
    if (is_own) own.push_back(&entry);
  }
  // If there are too many, a report is more likely near the top.
  std::ranges::stable_sort(own, {}, [](const Entry* each) { return each->path.size(); });
  return own;
}

/// With its innermost folder, so that a report still finds the figures beside it.
std::string kept_name(const Entry& entry, const Documents& documents) {
  const fs::path name = entry.path.back();
  const std::string parent = entry.path.size() > 1 ? entry.path[entry.path.size() - 2] : "";
  const bool has_folder = !parent.empty() && kind_of_file(parent) != FileKind::archive;
  const std::string stem = (has_folder ? replace_all(safe_file_name(parent), ".", "_") + '/' : "") +
                           safe_file_name(name.stem());
  std::string kept = stem + name.extension().string();
  for (int copy = 2; documents.files.contains(kept); ++copy)
    kept = fmt::format("{}-{}{}", stem, copy, name.extension().string());
  return kept;
}

}  // namespace

DocumentShelf::DocumentShelf(const Store& store, std::span<const Exercise> assigned,
                             const Ledger& ledger)
    : root_(store.root()) {
  for (const Exercise& exercise : assigned) {
    if (exercise.is_question()) continue;
    for (const fs::path& file : files_below(exercise.folder)) {
      if (is_document_name(file.filename())) handed_out_.insert(digest(read_file(file)));
    }
  }
  for (const Receipt& receipt : ledger.receipts) stored_[receipt.name] = receipt.delivery.documents;
}

Documents DocumentShelf::select(std::span<const Entry> entries) const {
  Documents documents;
  // Of all that can be read, so that it does not change with the exercises that count.
  std::multiset<std::string> digests;
  std::uint64_t bytes = 0;
  for (const Entry* const entry : written_by_student(entries)) {
    const bool is_readable = !entry->document.empty() && std::ifstream(entry->document).good();
    const std::uint64_t size = is_readable ? fs::file_size(entry->document) : entry->bytes;
    std::string why;
    if (size > max_document_bytes) {
      why = "it is larger than the limit of 64 MiB for a document";
    } else if (!is_readable) {
      why = "it is damaged, is a link, or has a password";
    } else if (handed_out_.contains(*digests.insert(digest(read_file(entry->document))))) {
      continue;
    } else if (documents.files.size() == max_documents || bytes + size > max_bytes_of_documents) {
      why = "the hand-in is past the limit of 100 documents or 256 MiB";
    } else {
      bytes += size;
      documents.files.emplace(kept_name(*entry, documents), entry->document);
      continue;
    }
    if (documents.not_kept.size() < max_named_as_not_kept)
      documents.not_kept.push_back(fmt::format("`{}` is not kept: {}.", entry->shown(), why));
  }
  documents.digest = digest(join(std::vector(digests.begin(), digests.end()), ""));
  return documents;
}

void DocumentShelf::keep(const Documents& documents, Receipt& receipt) const {
  std::vector<std::string>& paths = receipt.delivery.documents;
  for (const auto& [name, file] : documents.files) {
    const fs::path target = root_ / paths.emplace_back("documents/" + receipt.name + '/' + name);
    const std::string content = read_file(file);
    if (!fs::exists(target) || read_file(target) != content) write_file(target, content);
  }
  receipt.delivery.not_kept = documents.not_kept;
  // Only what we put there goes: a marker may keep notes beside it.
  if (!stored_.contains(receipt.name)) return;
  for (const std::string& old : stored_.at(receipt.name)) {
    if (std::ranges::count(paths, old) == 0) fs::remove(root_ / old);
  }
}

}  // namespace cltutor
