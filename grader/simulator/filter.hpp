#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/os.hpp"

namespace cltutor::simulator {

inline Descriptor file_in_memory(std::string_view content = {}) {
  Descriptor file = os::file_in_memory();
  if (!file) throw Error("cannot make a file in memory: too many files are open");
  write_at(file.get(), 0, std::as_bytes(std::span(content)));
  return file;
}

inline std::string content_of(int file) {
  std::string content(lseek(file, 0, SEEK_END), '\0');
  read_at(file, 0, std::as_writable_bytes(std::span(content)));
  return content;
}

struct Filtered {
  int status = 0;  ///< As `waitpid` gives it.
  std::string output{};
  std::string messages{};
};

/// Runs a tool to its end. It is within the limits of the process that starts it, which may be
/// anybody's program, so this installs no handler and starts no thread.
inline Filtered run_filter(std::vector<std::string> words, std::string_view input) {
  const std::array files{file_in_memory(input), file_in_memory(), file_in_memory()};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, files.at(i).get(), i);
  os::close_from(actions, 3);

  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  std::vector<char*> variables;
  for (char** each = environ; *each != nullptr; ++each) {
    if (!std::string_view(*each).starts_with("LD_PRELOAD=")) variables.push_back(*each);
  }
  variables.push_back(nullptr);
  pid_t child = 0;
  const int error =
      posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), variables.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Error("cannot start {}: {}", words[0], std::strerror(error));
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return {status, content_of(files[1].get()), content_of(files[2].get())};
}

}  // namespace cltutor::simulator
