#include "children/probe/resident.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/messages/message.hpp"
#include "base/messages/resident.hpp"
#include "base/os.hpp"
#include "children/student/devices.hpp"
#include "children/student/lab_program.hpp"

namespace cltutor::probe {
namespace {

constexpr int idle_seconds = 600;

/// Nothing after too long a wait, or once the cache has been deleted.
std::optional<std::string> next_request() {
  std::string name;
  for (int waited = 0; waited < idle_seconds && fs::exists(resident::pipe_name);) {
    pollfd requests{channel_descriptor, POLLIN, 0};
    char next = 0;
    if (poll(&requests, 1, 1000) <= 0 || read(channel_descriptor, &next, 1) != 1) {
      ++waited;
    } else if (next == '\n') {
      return name;
    } else {
      name += next;
    }
  }
  return std::nullopt;
}

/// Whatever needs more than this gets the usual build, with its limits and its verdict.
[[noreturn]] void build_as_copy(const cl::Context& context, const fs::path& folder) {
  os::end_with_parent();
  const rlimit seconds{5, 5};
  const rlimit bytes{rlim_t{1} << 30, rlim_t{1} << 30};
  setrlimit(RLIMIT_CPU, &seconds);
  setrlimit(RLIMIT_DATA, &bytes);
  try {
    const Setup asked = std::get<Setup>(decode(read_file(folder / resident::setup)).value());
    runner::build_lab_program(context, runner::read_kernel(folder / resident::source),
                              asked.features);
  } catch (const std::exception&) {
    _exit(EXIT_FAILURE);
  }
  _exit(EXIT_SUCCESS);
}

void build_for(const cl::Context& context, const fs::path& folder) {
  const Descriptor answer(open((folder / resident::answer).c_str(), O_WRONLY | O_NONBLOCK));
  if (!answer) return;
  const fs::path cache = environment("POCL_CACHE_DIR");
  fs::remove_all(cache);
  fs::create_directory(cache);
  std::array alive = os::new_pipe();
  const pid_t copy = fork();
  if (copy == 0) build_as_copy(context, folder);
  if (copy < 0) return;
  alive[1] = Descriptor();
  // Until the copy ends, or the check that has asked.
  std::array<pollfd, 2> ends{{{alive[0].get(), 0, 0}, {answer.get(), 0, 0}}};
  poll(ends.data(), ends.size(), -1);
  if (ends[0].revents == 0) kill(copy, SIGKILL);
  int status = 1;
  waitpid(copy, &status, 0);
  std::error_code error;
  if (status == 0) fs::rename(cache, folder / resident::product, error);
  [[maybe_unused]] const ssize_t sent = write(answer.get(), status == 0 && !error ? "1" : "0", 1);
}

}  // namespace

int stay_resident() {
  std::signal(SIGPIPE, SIG_IGN);
  // What an earlier one has left would spare this build its work.
  for (const fs::path& each : subfolders(environment("POCL_CACHE_DIR"))) fs::remove_all(each);
  const cl::Context context(runner::all_devices().at(child_setup().device));
  const cl::Program loads_the_library =
      runner::build_lab_program(context, "__kernel void one(__global float* x) { x[0] = 1; }");
  while (const std::optional<std::string> folder = next_request()) build_for(context, *folder);
  _exit(EXIT_SUCCESS);
}

}  // namespace cltutor::probe
