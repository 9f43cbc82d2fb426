#include <fcntl.h>
#include <fmt/format.h>
#include <link.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>

#include "base/os.hpp"
#include "base/text.hpp"

namespace cltutor::os {
namespace {

/// proc(5) counts fields from 1, and only the name, field 2, can hold blanks. These are from 3 on.
std::vector<std::string> status_fields(const fs::path& folder) {
  std::string line;
  if (!std::getline(std::ifstream(folder / "stat"), line, '\0')) return {};
  return split(line.substr(line.rfind(')') + 2), ' ');
}

/// The process may end at any time.
std::vector<fs::path> entries_of(pid_t process, const char* folder) {
  std::vector<fs::path> entries;
  std::error_code gone;
  for (fs::directory_iterator at(fmt::format("/proc/{}/{}", process, folder), gone), end; at != end;
       at.increment(gone))
    entries.push_back(*at);
  return entries;
}

}  // namespace

fs::path own_executable() {
  return fs::read_symlink("/proc/self/exe");
}

std::string own_name() {
  return program_invocation_name;
}

LoadedExecutable loaded_executable() {
  LoadedExecutable range;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* result) {
        auto& found = *static_cast<LoadedExecutable*>(result);
        found.bias = object->dlpi_addr;
        for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
          if (segment.p_type != PT_LOAD) continue;
          found.begin = std::min(found.begin, found.bias + segment.p_vaddr);
          found.end = std::max(found.end, found.bias + segment.p_vaddr + segment.p_memsz);
        }
        return 1;  // The executable comes first.
      },
      &range);
  return range;
}

void prefer_large_pages(std::span<std::byte> mapping) {
  madvise(mapping.data(), mapping.size(), MADV_HUGEPAGE);
}

void take_pages(std::span<std::byte> mapping) {
  constexpr int populate_write = 23;  // Since Linux 5.14. An older one ignores it.
  madvise(mapping.data(), mapping.size(), populate_write);
}

Descriptor file_in_memory() {
  return Descriptor(memfd_create("cltutor", MFD_CLOEXEC));
}

Descriptor growing_file_in_memory() {
  Descriptor file(memfd_create("cltutor", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL) != 0) return {};
  return file;
}

std::array<Descriptor, 2> new_pipe() {
  std::array ends{-1, -1};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return {};
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::array<Descriptor, 2> new_socket_pair() {
  std::array ends{-1, -1};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return {};
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

fs::path path_of(const Descriptor& file) {
  return fmt::format("/proc/self/fd/{}", file.get());
}

void close_from(int first) {
  closefrom(first);
}

void end_with_parent() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void close_from(posix_spawn_file_actions_t& actions, int first) {
  posix_spawn_file_actions_addclosefrom_np(&actions, first);
}

void adopt_orphans() {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void signal_main_thread(pid_t process, int signal) {
  tgkill(process, process, signal);
}

std::vector<pid_t> all_processes() {
  std::vector<pid_t> ids;
  for (const auto& entry : fs::directory_iterator("/proc")) {
    const pid_t id = std::atoi(entry.path().c_str() + std::strlen("/proc/"));
    if (id > 0) ids.push_back(id);
  }
  return ids;
}

std::optional<ProcessStatus> status_of(pid_t process) {
  const std::vector<std::string> fields = status_fields(fmt::format("/proc/{}", process));
  if (fields.empty()) return std::nullopt;
  const auto field = [&](std::size_t number) { return std::stoull(fields.at(number - 3)); };
  const auto ticks = static_cast<double>(field(14) + field(15) + field(16) + field(17));
  return ProcessStatus{.id = process,
                       .parent = static_cast<pid_t>(field(4)),
                       .cpu_seconds = ticks / static_cast<double>(sysconf(_SC_CLK_TCK)),
                       .resident_bytes = field(24) * getpagesize()};
}

bool has_thread_awake(pid_t process) {
  return std::ranges::any_of(entries_of(process, "task"), [](const fs::path& thread) {
    const std::vector<std::string> fields = status_fields(thread);
    return !fields.empty() && contains("RDTt", fields.front());
  });
}

std::vector<fs::path> open_files(pid_t process) {
  return entries_of(process, "fd");
}

std::set<uid_t> active_users() {
  std::set<uid_t> users;
  for (const auto& entry : fs::directory_iterator("/proc")) {
    struct stat status {};
    if (stat(entry.path().c_str(), &status) == 0) users.insert(status.st_uid);
  }
  return users;
}

std::size_t usable_cores() {
  cpu_set_t allowed;
  long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  long quota = 0;
  long period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0) {
    cores = std::min(cores, (quota + period - 1) / period);
  }
  return static_cast<std::size_t>(cores);
}

double runnable_threads() {
  std::string averages;
  double runnable = 1;  // The fourth field is "runnable/all".
  std::ifstream("/proc/loadavg") >> averages >> averages >> averages >> runnable;
  return runnable;
}

}  // namespace cltutor::os
