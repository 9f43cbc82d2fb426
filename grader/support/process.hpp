#pragma once

#include <sys/types.h>

#include <cstddef>
#include <exception>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace cltutor {

struct Command {
  std::vector<std::string> words;
  std::map<std::string, std::string> environment{};  ///< Added to ours.
  fs::path folder{};
  std::vector<int> inherited{};  ///< The child gets these as descriptors 3, 4, ...
  int output = -1;               ///< Takes standard output and error; -1 leaves them ours.
  bool interactive = false;      ///< Stays in our session, with our terminal and standard input.
};

struct Exit {
  int status = 0;
  int signal = 0;
};

/// What a process and all that it started are using.
struct Usage {
  double cpu_seconds = 0;
  std::size_t resident_bytes = 0;
  std::size_t processes = 0;
};

/// A running program. It, and everything that it started, ends with this object.
/// It also ends with the thread that made it, which is what cleans up after `kill -9`.
class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// How the program ended, if it has. Does not block.
  [[nodiscard]] std::optional<Exit> exit() const;
  [[nodiscard]] Usage usage() const;
  void signal_main_thread(int signal) const;

 private:
  pid_t id_ = -1;
};

/// Thrown from waits after Ctrl-C, so that destructors end children and remove scratch files.
class Interrupted : public std::exception {};

void catch_interrupts();
void throw_if_interrupted();

/// The first executable file of this name on the PATH.
std::optional<fs::path> find_program(const std::string& name);

}  // namespace cltutor
