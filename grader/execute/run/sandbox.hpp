#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "base/process.hpp"

namespace cltutor {

/// How students' code is kept from the machine. docs/sandbox.md has the promises.
struct SandboxPolicy {
  enum class Kind { bubblewrap, user, none };

  Kind kind = Kind::none;
  bool own_user = false;  ///< Each submission runs as a user of its own. That takes root.
  fs::path confine_program{};
  std::vector<fs::path> system{};   ///< To be read, except for what is hidden.
  std::vector<fs::path> hidden{};   ///< Solutions, the seed, other students.
  std::vector<fs::path> kit{};      ///< To be read, even below what is hidden.
  std::vector<fs::path> devices{};  ///< The GPUs' nodes.
};

/// All that one submission's programs can write, and the rules that they run under.
class Sandbox {
 public:
  explicit Sandbox(SandboxPolicy policy);

  [[nodiscard]] const SandboxPolicy& policy() const { return policy_; }

  /// An empty folder. Fill it before a command gets it, and trust nothing in it afterwards.
  [[nodiscard]] fs::path new_folder() const;

  /// The OpenCL driver's cache. Other submissions must never get what this one leaves there.
  [[nodiscard]] const fs::path& driver_cache() const { return driver_cache_; }

  /// `command` as it runs inside. It can write to its own folder and to the driver's cache.
  [[nodiscard]] Command confine(Command command) const;

 private:
  using Words = std::vector<std::string>;

  [[nodiscard]] Words bubblewrap_words(const std::vector<fs::path>& writable) const;
  [[nodiscard]] Words confine_words(const std::vector<fs::path>& writable) const;

  SandboxPolicy policy_;
  Descriptor user_claim_;
  uid_t user_ = 0;
  ScratchFolder root_;
  mutable std::atomic<int> folders_ = 0;
  fs::path driver_cache_;
  fs::path home_;
};

/// `command` in the sandbox, if there is one.
Command confined(Command command, const Sandbox* sandbox);

}  // namespace cltutor
