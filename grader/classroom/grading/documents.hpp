#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "classroom/grading/store.hpp"
#include "classroom/intake/archive.hpp"
#include "course/exercise.hpp"

namespace cltutor {

/// The reports and figures of one hand-in.
struct Documents {
  std::map<std::string, fs::path> files{};  ///< By the names that they are kept under.
  std::vector<std::string> not_kept{};      ///< Each with the reason.
  std::string digest{};
};

/// The folder documents/ of a store, in which markers find what they are to read.
class DocumentShelf {
 public:
  /// `ledger` is as the last run left it.
  DocumentShelf(const Store& store, std::span<const Exercise> assigned, const Ledger& ledger);

  /// Those that the student wrote, within the limits of docs/marking.md.
  [[nodiscard]] Documents select(std::span<const Entry> entries) const;

  /// Puts them in the place of those of the hand-in before, and lists them in `receipt`.
  void keep(const Documents& documents, Receipt& receipt) const;

 private:
  fs::path root_;
  std::set<std::string> handed_out_;  ///< The digests of task sheets and the like.
  std::map<std::string, std::vector<std::string>> stored_;  ///< By the name of the hand-in.
};

}  // namespace cltutor
