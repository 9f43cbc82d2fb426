#pragma once

#include <optional>
#include <string>
#include <vector>

#include "classroom/grades/json.hpp"
#include "classroom/grades/settings.hpp"

namespace cltutor {

/// A hand-in as it was read, before any roster or rule. Its sources are in the store.
struct Receipt {
  std::string name{};  ///< Of its folders in the store.
  std::vector<Person> people{};
  std::optional<bool> is_marked_late{};
  std::optional<Moment> submitted{};
  std::optional<Moment> extended_until{};
  std::uint64_t upload = 0;  ///< Larger for a later one; 0 where that is not known.
  std::string input{};       ///< The folder or zip that it came in.
  Delivery delivery{};
  std::vector<std::string> replaced{};  ///< The digests of those before it.
  std::vector<Grade> grades{};          ///< Each is waiting, missing or unclear.
  std::string tasks{};                  ///< As in `HandIn`.
};

/// What a folder of grades remembers from one run to the next.
struct Ledger {
  std::optional<std::uint64_t> seed{};
  std::string platform = "folders";
  std::string settings{};  ///< The file.
  Choices stated{};        ///< By that file, at the last run.
  Choices options{};       ///< Given on a command line.
  std::vector<Receipt> receipts{};
  std::string assignment{};  ///< Its fingerprint, if there is one.

  /// Drops the hand-in of the one who is meant. Throws if that is not just one.
  void forget(const std::string& student);
};

OrderedJson ledger_json(const Ledger& ledger);
/// `name` is for errors. A newer format is refused.
Ledger parse_ledger(const std::string& text, const std::string& name);

/// For a folder that has grades and no ledger.
Ledger ledger_from(const Gradebook& book);

}  // namespace cltutor
