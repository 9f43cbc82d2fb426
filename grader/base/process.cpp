#include "base/process.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <limits>
#include <mutex>
#include <set>

#include "base/error.hpp"
#include "base/guardian.hpp"
#include "base/text.hpp"

namespace cltutor {
namespace {

constexpr rlim_t usual_stack_bytes = 8 << 20;

std::atomic<bool> interrupted = false;
thread_local std::stop_token thread_stop;

// Any other child of ours is an orphan that we adopted from a program that we ran.
std::mutex children_mutex;
std::set<pid_t> children;

const Guardian& guardian() {
  static const Guardian only;
  return only;
}

/// `leader`, and the others of its session. Asking for a session is far quicker than for a status.
std::vector<os::ProcessStatus> session_of(pid_t leader) {
  std::vector<os::ProcessStatus> processes;
  for (const pid_t id : os::all_processes()) {
    if (id != leader && getsid(id) != leader) continue;
    if (const auto status = os::status_of(id)) processes.push_back(*status);
  }
  return processes;
}

bool is_our_child(pid_t id) {
  siginfo_t info{};
  return waitid(P_PID, id, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/// Ends what a finished program left running, even in a session of its own.
void end_orphans() {
  for (bool found = true; found;) {
    found = false;
    for (const pid_t id : os::all_processes()) {
      if (children.contains(id) || !is_our_child(id)) continue;
      if (children.contains(getsid(id))) continue;  // Its program is still running.
      kill(id, SIGKILL);
      waitpid(id, nullptr, 0);
      found = true;
    }
  }
}

std::size_t bytes_on_disk(const struct stat& status) {
  return static_cast<std::size_t>(status.st_blocks) * 512;
}

/// A folder that cannot be read, or that holds very many files, counts as larger than any limit.
std::size_t folder_bytes(const fs::path& folder) {
  constexpr std::size_t too_much = std::numeric_limits<std::size_t>::max();
  constexpr std::size_t max_entries = 20'000;
  std::size_t bytes = 0;
  std::size_t entries = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error), end; at != end; at.increment(error)) {
    struct stat status {};
    if (lstat(at->path().c_str(), &status) == 0) bytes += bytes_on_disk(status);
    if (++entries > max_entries) return too_much;
  }
  return !error || error == std::errc::no_such_file_or_directory ? bytes : too_much;
}

/// Open files with no name, such as those in memory, show up in no other count.
void add_nameless_files(pid_t process, std::map<ino_t, std::size_t>& files) {
  for (const fs::path& file : os::open_files(process)) {
    struct stat status {};
    if (stat(file.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 0) {
      files[status.st_ino] = bytes_on_disk(status);
    }
  }
}

std::vector<std::string> merged_environment(const Command& command) {
  const std::map<std::string, std::string>& added = command.environment;
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr && !command.confinement; ++entry) {
    const std::string text = *entry;
    if (!added.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : added) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> as_c_array(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Runs before exec in our own memory, so it makes system calls and nothing else. `copies` has room
/// for a number for each inherited descriptor. Returns whether it worked.
bool prepare_child(const Command& command, std::span<int> copies) {
  if (!command.stays) os::end_with_parent();
  const rlimit no_core_files{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_files);
  if (!command.interactive) {
    setsid();
    if (!command.stays) guardian().watch(getpid());
    if (dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) < 0) return false;
    // What fits on the stack must not depend on the shell that we were started from.
    rlimit stack{};
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = std::min(stack.rlim_max, usual_stack_bytes);
    setrlimit(RLIMIT_STACK, &stack);
  }
  if (command.output >= 0) {
    dup2(command.output, STDOUT_FILENO);
    dup2(command.output, STDERR_FILENO);
  }
  // By way of higher numbers, since a source may be another one's target.
  const int count = static_cast<int>(copies.size());
  for (int i = 0; i < count; ++i) {
    copies[i] = fcntl(command.inherited[i], F_DUPFD_CLOEXEC, 3 + count);
    if (copies[i] < 0) return false;
  }
  for (int i = 0; i < count; ++i) dup2(copies[i], 3 + i);
  // The HTTP library does not keep its connections from children.
  if (!command.interactive || command.confinement) os::close_from(3 + count);
  return command.folder.empty() || chdir(command.folder.c_str()) == 0;
}

/// posix_spawn cannot tie a child's life to ours, and fork would copy all our page tables.
pid_t start_child(const Command& command, std::span<int> copies, const char* program,
                  char* const* argv, char* const* envp, volatile int& error) {
  const pid_t id = vfork();
  if (id != 0) return id;
  if (prepare_child(command, copies)) execve(program, argv, envp);
  error = errno;
  _exit(127);
}

pid_t spawn(const Command& command) {
  throw_if_interrupted();
  const std::optional<fs::path> program = find_program(command.words.at(0));
  if (!program) throw Error("cannot run {}: there is no such program", command.words[0]);
  std::vector<std::string> words = command.words;
  std::vector<std::string> variables = merged_environment(command);
  const std::vector<char*> argv = as_c_array(words);
  const std::vector<char*> envp = as_c_array(variables);

  os::adopt_orphans();
  const std::scoped_lock lock(children_mutex);
  children.insert(guardian().id());
  std::vector<int> copies(command.inherited.size());
  volatile int error = 0;
  const pid_t id = start_child(command, copies, program->c_str(), argv.data(), envp.data(), error);
  if (id < 0) throw Error("cannot start {}: the system is out of processes", command.words[0]);
  if (error != 0) {
    guardian().forget(id);
    waitpid(id, nullptr, 0);
    throw Error("cannot start {}: {}", command.words[0], std::strerror(error));
  }
  children.insert(id);
  return id;
}

}  // namespace

void leave_running(Command command) {
  command.stays = true;
  spawn(command);
}

Process::Process(const Command& command) : id_(spawn(command)), confinement_(command.confinement) {}

Process::~Process() {
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);
  guardian().forget(id_);
  // A GPU's driver takes a while to let go, and other threads need not wait for that.
  siginfo_t ended{};
  waitid(P_PID, id_, &ended, WEXITED | WNOWAIT);
  const std::scoped_lock lock(children_mutex);
  waitpid(id_, nullptr, 0);
  children.erase(id_);
  end_orphans();
}

std::optional<Exit> Process::exit() const {
  // WNOWAIT keeps the id ours until the destructor has signalled its group.
  siginfo_t info{};
  waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT);
  if (info.si_pid == 0) return std::nullopt;
  if (info.si_code != CLD_EXITED) return Exit{.signal = info.si_status};
  // A wrapper passes a signal on as a shell does.
  const int signal = info.si_status - 128;
  const bool is_wrapped = confinement_ && confinement_->wrappers > 0;
  if (is_wrapped && signal > 0 && signal <= SIGSYS) return Exit{.signal = signal};
  return Exit{.status = info.si_status};
}

Consumption Process::usage() const {
  Consumption usage;
  std::map<ino_t, std::size_t> nameless;
  for (const os::ProcessStatus& process : session_of(id_)) {
    usage.cpu_seconds += process.cpu_seconds;
    usage.resident_bytes += process.resident_bytes;
    ++usage.processes;
    usage.is_awake = usage.is_awake || os::has_thread_awake(process.id);
    if (confinement_) add_nameless_files(process.id, nameless);
  }
  if (!confinement_) return usage;
  for (const auto& [file, bytes] : nameless) usage.resident_bytes += bytes;
  usage.processes -= std::min(usage.processes, confinement_->wrappers);
  usage.disk_bytes = folder_bytes(confinement_->folder);
  return usage;
}

void Process::signal_main_thread(int signal) const {
  pid_t program = id_;
  for (std::size_t depth = confinement_ ? confinement_->wrappers : 0; depth > 0; --depth) {
    const std::vector<os::ProcessStatus> processes = session_of(id_);
    const auto child = std::ranges::find(processes, program, &os::ProcessStatus::parent);
    if (child == processes.end()) return;
    program = child->id;
  }
  os::signal_main_thread(program, signal);
}

void Process::signal_all(int signal) const {
  for (const os::ProcessStatus& process : session_of(id_)) kill(process.id, signal);
}

void catch_interrupts() {
  const auto interrupt = [](int) { interrupted = true; };
  for (const int signal : {SIGINT, SIGTERM, SIGQUIT, SIGPIPE}) std::signal(signal, interrupt);
  if (std::signal(SIGHUP, interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // Under nohup.
  // Children would go on ignoring it, but they do not inherit a handler.
  std::signal(SIGXFSZ, [](int) {});
  std::signal(SIGCHLD, SIG_DFL);  // If it is ignored, nobody learns how a child has ended.
}

void throw_if_interrupted() {
  if (interrupted || thread_stop.stop_requested()) throw Interrupted();
}

void interrupt_thread_on(std::stop_token stop) {
  thread_stop = std::move(stop);
}

void raise_interrupt() {
  interrupted = true;
}

void forget_interrupt() {
  interrupted = false;
}

void allow_open_files(std::size_t count) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::clamp<rlim_t>(count, limit.rlim_cur, limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &limit);
}

std::string cramping_limit() {
  struct Need {
    decltype(RLIMIT_AS) resource;
    char option;
    rlim_t least;
    rlim_t unit;  ///< In which bash counts it.
  };
  constexpr rlim_t gibibyte = rlim_t{1} << 30;
  for (const auto& [resource, option, least, unit] :
       {Need{RLIMIT_FSIZE, 'f', gibibyte, 1024}, Need{RLIMIT_AS, 'v', 16 * gibibyte, 1024},
        Need{RLIMIT_DATA, 'd', 16 * gibibyte, 1024}, Need{RLIMIT_NOFILE, 'n', 64, 1},
        Need{RLIMIT_NPROC, 'u', 1024, 1}, Need{RLIMIT_CPU, 't', 600, 1},
        Need{RLIMIT_STACK, 's', usual_stack_bytes, 1024}}) {
    rlimit limit{};
    getrlimit(resource, &limit);
    const rlim_t inherited = resource == RLIMIT_STACK ? limit.rlim_max : limit.rlim_cur;
    if (inherited < least) return fmt::format("ulimit -{} {}", option, inherited / unit);
  }
  return "";
}

std::optional<fs::path> find_program(const std::string& name) {
  const std::vector<std::string> folders =
      contains(name, "/") ? std::vector<std::string>{""} : split(environment("PATH"), ':');
  for (const std::string& folder : folders) {
    const fs::path candidate = fs::path(folder) / name;
    if (access(candidate.c_str(), X_OK) == 0 && !fs::is_directory(candidate)) {
      return fs::absolute(candidate);
    }
  }
  return std::nullopt;
}

}  // namespace cltutor
