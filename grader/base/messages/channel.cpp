#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>

#include "base/files.hpp"
#include "base/messages/message.hpp"

namespace cltutor {

void tell_grader(const Message& message) {
  static std::mutex mutex;
  const std::string line = encode(message) + '\n';
  const std::scoped_lock lock(mutex);
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t sent = send(channel_descriptor, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    if (sent > 0) rest.remove_prefix(sent);
  }
}

std::optional<Message> hear_grader() {
  // Requests are short and rare, and reading by the byte never reads past one.
  std::string line;
  for (char next = 0; next != '\n';) {
    const ssize_t size = read(channel_descriptor, &next, 1);
    if (size == 0 || (size < 0 && errno != EINTR)) return std::nullopt;
    if (size > 0) line += next;
  }
  return decode(line);
}

SharedFile& exchange_file() {
  static SharedFile file(exchange_descriptor);
  return file;
}

const Setup& child_setup() {
  // Never destroyed: a traced program may call OpenCL from its own static destructors.
  static const auto* setup = [] {
    const std::optional<Message> given = decode(environment(setup_variable));
    return new Setup(given ? std::get<Setup>(*given) : Setup{});
  }();
  return *setup;
}

}  // namespace cltutor
