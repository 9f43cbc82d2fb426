#pragma once

#include <sys/types.h>

#include <string_view>

#include "base/files.hpp"

namespace cltutor {

/// A process that outlives us by a moment, and kills the process groups that we have left running.
/// `os::end_with_parent` is not enough after `kill -9`: it reaches no grandchild, and that of a
/// bubblewrap which is just starting would wait forever.
class Guardian {
 public:
  Guardian();
  Guardian(const Guardian&) = delete;
  Guardian& operator=(const Guardian&) = delete;
  ~Guardian();

  [[nodiscard]] pid_t id() const { return id_; }
  /// Allocates nothing, so a child may call it before exec.
  void watch(pid_t group) const { tell("watch", group); }
  void forget(pid_t group) const { tell("forget", group); }

 private:
  void tell(std::string_view verb, pid_t group) const;

  pid_t id_ = -1;
  Descriptor line_;
};

}  // namespace cltutor
