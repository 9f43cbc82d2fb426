#include "base/guardian.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <string>

#include "base/error.hpp"
#include "base/os.hpp"

namespace cltutor {
namespace {

/// Its input ends when we do, however that happens.
constexpr const char* script = R"(
while read -r verb group; do
  case $groups in *" $group "*) groups=${groups%% $group *}${groups#* $group } ;; esac
  if [ "$verb" = watch ]; then groups="$groups $group "; fi
done
for group in $groups; do kill -s KILL -- "-$group"; done)";

}  // namespace

Guardian::Guardian() {
  Descriptor their_end;
  std::tie(line_, their_end) = socket_pair("/bin/sh");

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, their_end.get(), STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  os::close_from(actions, STDERR_FILENO + 1);
  // In a session of its own, it survives a signal to our whole group.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  std::array<std::string, 3> words{"/bin/sh", "-c", script};
  const std::array<char*, 4> argv{words[0].data(), words[1].data(), words[2].data(), nullptr};
  const std::array<char*, 1> no_environment{};
  const int error =
      posix_spawn(&id_, argv[0], &actions, &attributes, argv.data(), no_environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Error("cannot start /bin/sh: {}", std::strerror(error));
}

Guardian::~Guardian() {
  line_ = Descriptor();
  waitpid(id_, nullptr, 0);
}

void Guardian::tell(std::string_view verb, pid_t group) const {
  std::array<char, 32> line{};
  char* end = std::ranges::copy(verb, line.data()).out;
  *end++ = ' ';
  end = std::to_chars(end, &line.back(), group).ptr;
  *end++ = '\n';
  send(line_.get(), line.data(), end - line.data(), MSG_NOSIGNAL);
}

}  // namespace cltutor
