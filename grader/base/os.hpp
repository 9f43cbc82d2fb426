#pragma once

#include <spawn.h>
#include <sys/types.h>

#include <array>
#include <cstdint>
#include <set>

#include "base/files.hpp"

/// What the learner's commands need of an operating system beyond POSIX. linux.cpp is the one
/// implementation so far.
namespace cltutor::os {

fs::path own_executable();
/// As it was typed.
std::string own_name();

/// The addresses of our own executable in memory, and how far it was moved to get there.
struct LoadedExecutable {
  std::uintptr_t bias = 0;
  std::uintptr_t begin = UINTPTR_MAX;
  std::uintptr_t end = 0;
};
LoadedExecutable loaded_executable();

/// Before they are touched.
void prefer_large_pages(std::span<std::byte> mapping);
/// Gets the pages of a fresh mapping at once, which is quicker than a fault for each.
void take_pages(std::span<std::byte> mapping);

// No child inherits these descriptors, unless it is given them. They are empty on a failure.
Descriptor file_in_memory();
/// Nobody can make this one shorter, which would crash another who has mapped it.
Descriptor growing_file_in_memory();
/// The end to read from, and the one to write to.
std::array<Descriptor, 2> new_pipe();
std::array<Descriptor, 2> new_socket_pair();
/// By which the dynamic linker can open it.
fs::path path_of(const Descriptor& file);

// These two make system calls and nothing else, so a child may call them before exec.
void close_from(int first);
/// This process is killed when the thread that made it ends.
void end_with_parent();

void close_from(posix_spawn_file_actions_t& actions, int first);
/// Processes whose parent ends become our children.
void adopt_orphans();
void signal_main_thread(pid_t process, int signal);

struct ProcessStatus {
  pid_t id = 0;
  pid_t parent = 0;
  double cpu_seconds = 0;  ///< With those of the children that it has waited for.
  std::size_t resident_bytes = 0;
};
std::vector<pid_t> all_processes();
/// Nothing if it has ended.
std::optional<ProcessStatus> status_of(pid_t process);
/// Some thread wants a core, waits for a disk, or has been stopped.
bool has_thread_awake(pid_t process);
/// Paths that lead to each file that it has open.
std::vector<fs::path> open_files(pid_t process);
/// Those that own a running process.
std::set<uid_t> active_users();

/// Those that this process may use, which in a container are not all that it sees.
std::size_t usable_cores();
/// Of the whole machine, with the caller.
double runnable_threads();

}  // namespace cltutor::os
