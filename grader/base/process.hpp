#pragma once

#include <sys/types.h>

#include <cstddef>
#include <exception>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/os.hpp"

namespace cltutor {

/// What supervising a sandboxed program needs to know.
struct Confinement {
  fs::path folder;           ///< Holds all that it can write.
  std::size_t wrappers = 0;  ///< Processes between us and the program itself.
};

struct Command {
  std::vector<std::string> words;
  std::map<std::string, std::string> environment{};  ///< Added to ours.
  fs::path folder{};
  std::vector<int> inherited{};  ///< The child gets these as descriptors 3, 4, ...
  int output = -1;               ///< Takes standard output and error; -1 leaves them ours.
  bool interactive = false;      ///< Stays in our session, with our terminal and standard input.
  /// A confined program gets neither our environment nor any descriptor that is not named here.
  std::optional<Confinement> confinement{};
  bool stays = false;  ///< Set by `leave_running`.
};

struct Exit {
  int status = 0;
  int signal = 0;
};

/// What a process and all that it started are using.
struct Consumption {
  double cpu_seconds = 0;
  std::size_t resident_bytes = 0;
  std::size_t processes = 0;
  std::size_t disk_bytes = 0;  ///< Of a confined program only.
  /// Some thread wants a core, waits for a disk, or has been stopped. Otherwise all of them sleep.
  bool is_awake = false;
};

/// A running program. It, and everything that it started, ends with this object.
/// It also ends with the thread that made it, and after `kill -9` its process group ends with us.
class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// How the program ended, if it has. Does not block.
  [[nodiscard]] std::optional<Exit> exit() const;
  [[nodiscard]] Consumption usage() const;
  void signal_main_thread(int signal) const;
  /// Signals the program, and all that it started.
  void signal_all(int signal) const;

 private:
  pid_t id_ = -1;
  std::optional<Confinement> confinement_;
};

/// Starts a program that outlives us, and has to end by itself.
void leave_running(Command command);

/// Thrown from waits after Ctrl-C, so that destructors end children and remove scratch files.
class Interrupted : public std::exception {};

/// A closed pipe counts as Ctrl-C, and a limit on the size of files as a failed write.
void catch_interrupts();
void throw_if_interrupted();
/// From now on, a request to stop counts as Ctrl-C in the calling thread.
void interrupt_thread_on(std::stop_token stop);
/// For a command that answers Ctrl-C by telling what it has. A second one ends that too.
void forget_interrupt();
/// Does what Ctrl-C does.
void raise_interrupt();

/// Raises our own limit on open files to `count`, as far as the hard limit lets us.
void allow_open_files(std::size_t count);

/// A limit of ours, such as "ulimit -v 500000", that is too low for a driver or a compiler and that
/// they would inherit. Empty if there is none.
std::string cramping_limit();

/// The first executable file of this name on the PATH.
std::optional<fs::path> find_program(const std::string& name);

}  // namespace cltutor
