#include "execute/run/sandbox.hpp"

#include <pwd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"

namespace cltutor {
namespace {

/// A user that has no account and no process. The name of a socket claims it, since the kernel
/// gives that back however we end.
uid_t claim_user(Descriptor& claim) {
  constexpr uid_t first = 52000;
  constexpr uid_t count = 8000;
  const std::set<uid_t> active = os::active_users();
  claim = Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  for (uid_t user = first; user < first + count; ++user) {
    if (active.contains(user) || getpwuid(user) != nullptr) continue;
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    fmt::format_to(&address.sun_path[1], "cltutor-user-{}", user);
    if (bind(claim.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0) return user;
  }
  throw Error("no user id from {} to {} is free for the sandbox", first, first + count - 1);
}

/// What compilers and drivers need of our environment. The rest may hold secrets.
bool is_passed_in(std::string_view variable) {
  constexpr auto starts = std::to_array<std::string_view>(
      {"PATH=", "LD_LIBRARY_PATH=", "OCL_ICD_", "OPENCL_VENDOR_PATH=", "POCL_", "RUSTICL_",
       "CUDA_VISIBLE_DEVICES=", "ROCR_VISIBLE_DEVICES=", "GPU_DEVICE_ORDINAL=",
       "ZE_AFFINITY_MASK="});
  return std::ranges::any_of(starts, [&](auto start) { return variable.starts_with(start); });
}

/// Landlock can only allow, so a folder with something hidden in it is allowed piece by piece.
void add_all_but(const fs::path& path, const std::vector<fs::path>& hidden,
                 std::vector<std::string>& words) {
  if (fs::is_symlink(path) ||
      std::ranges::any_of(hidden, [&](const fs::path& each) { return is_within(path, each); }))
    return;
  if (std::ranges::none_of(hidden, [&](const fs::path& each) { return is_within(each, path); })) {
    words.insert(words.end(), {"--read", path});
    return;
  }
  for (const auto& entry : fs::directory_iterator(path)) add_all_but(entry.path(), hidden, words);
}

}  // namespace

Sandbox::Sandbox(SandboxPolicy policy) : policy_(std::move(policy)) {
  if (policy_.own_user) {
    user_ = claim_user(user_claim_);
    if (chown(root_.path().c_str(), 0, user_) != 0) throw Error("there can be no second user here");
    fs::permissions(root_.path(), fs::perms::group_read | fs::perms::group_exec,
                    fs::perm_options::add);
  }
  driver_cache_ = new_folder();
  home_ = new_folder();
}

fs::path Sandbox::new_folder() const {
  fs::path folder = root_.path() / std::to_string(++folders_);
  std::error_code error;
  if (!fs::create_directory(folder, error)) {
    throw Error("cannot make {}: {}", folder.string(), error.message());
  }
  return folder;
}

Sandbox::Words Sandbox::bubblewrap_words(const std::vector<fs::path>& writable) const {
  Words words{"bwrap",
              "--die-with-parent",
              "--unshare-pid",
              "--unshare-net",
              "--unshare-ipc",
              "--unshare-uts",
              "--unshare-cgroup-try",
              "--cap-drop",
              "ALL"};
  const auto add = [&](const Words& more) { words.insert(words.end(), more.begin(), more.end()); };
  // For an ordinary user, bubblewrap makes a user namespace unless it is setuid and needs none.
  add(policy_.own_user ? Words{"--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"}
                       : Words{geteuid() == 0 ? "--unshare-user" : "--unshare-user-try"});
  add({"--proc", "/proc", "--dev", "/dev"});
  // Folders, so that they count as disk: not every bubblewrap can limit a tmpfs. They are new for
  // each command, since the mounts below must not meet what an earlier one has left there.
  for (const char* const scratch : {"/tmp", "/dev/shm"}) {
    const fs::path folder = new_folder();
    fs::permissions(folder, fs::perms::all | fs::perms::sticky_bit);
    add({"--bind", folder, scratch});
  }
  // Without --dir, the folders on the way to a mount would be closed to the sandbox's own user.
  const auto mount = [&](const char* how, const fs::path& path) {
    add({"--dir", path.parent_path(), how, path, path});
  };
  for (const fs::path& path : policy_.system) {
    // A second mount of /usr/lib, as /lib, would show what is hidden in the first.
    if (fs::is_symlink(path)) {
      add({"--dir", path.parent_path(), "--symlink", fs::canonical(path), path});
    } else {
      mount("--ro-bind", path);
    }
  }
  for (const fs::path& path : policy_.devices) mount("--dev-bind", path);

  Words sealed{"/", "/dev"};
  for (const fs::path& path : policy_.hidden) {
    const auto shows_it = [&](const fs::path& folder) { return is_within(path, folder); };
    if (std::ranges::none_of(policy_.system, shows_it)) continue;
    add(fs::is_directory(path) ? Words{"--tmpfs", path} : Words{"--ro-bind", "/dev/null", path});
    sealed.push_back(path);
  }
  for (const fs::path& path : policy_.kit) mount("--ro-bind", path);
  mount("--ro-bind", root_.path());
  for (const fs::path& path : writable) add({"--bind", path, path});
  for (const std::string& path : sealed) add({"--remount-ro", path});
  add({"--chdir", "/"});
  return words;
}

Sandbox::Words Sandbox::confine_words(const std::vector<fs::path>& writable) const {
  Words words{policy_.confine_program, "--in", writable.front()};
  if (policy_.own_user) words.insert(words.end(), {"--user", std::to_string(user_)});
  for (const fs::path& device : policy_.devices) words.insert(words.end(), {"--device", device});
  if (policy_.kind == SandboxPolicy::Kind::user) {
    words.insert(words.end(), {"--network", "none", "--read", root_.path()});
    for (const fs::path& path : policy_.system) add_all_but(path, policy_.hidden, words);
    for (const fs::path& path : policy_.kit) words.insert(words.end(), {"--read", path});
    for (const fs::path& path : writable) words.insert(words.end(), {"--write", path});
  }
  words.emplace_back("--");
  return words;
}

Command Sandbox::confine(Command command) const {
  if (command.folder.empty()) command.folder = home_;
  const std::vector<fs::path> writable{command.folder, driver_cache_, home_};
  for (const fs::path& folder : writable) {
    struct stat status {};
    if (!policy_.own_user || (lstat(folder.c_str(), &status) == 0 && status.st_uid == user_))
      continue;
    // The folder itself goes last: until then, nobody but us can change what is in it.
    std::vector<fs::path> paths(fs::recursive_directory_iterator(folder), {});
    paths.push_back(folder);
    for (const fs::path& path : paths) {
      if (lchown(path.c_str(), user_, user_) != 0)
        throw Error("cannot hand over {}", path.string());
    }
  }

  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const std::size_t equals = text.find('=');
    if (is_passed_in(text)) command.environment.emplace(text.substr(0, equals), &text[equals + 1]);
  }
  command.environment.insert({{"HOME", home_}, {"TMPDIR", home_}});

  const bool has_namespaces = policy_.kind == SandboxPolicy::Kind::bubblewrap;
  for (const Words& words :
       {confine_words(writable), has_namespaces ? bubblewrap_words(writable) : Words{}}) {
    command.words.insert(command.words.begin(), words.begin(), words.end());
  }
  // bubblewrap waits outside the namespaces, and once more inside, as their first process.
  command.confinement = {.folder = root_.path(), .wrappers = has_namespaces ? 2U : 0U};
  return command;
}

Command confined(Command command, const Sandbox* sandbox) {
  return sandbox == nullptr ? std::move(command) : sandbox->confine(std::move(command));
}

}  // namespace cltutor
