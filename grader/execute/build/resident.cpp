#include "execute/build/resident.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <fstream>

#include "base/messages/resident.hpp"
#include "base/text.hpp"
#include "execute/run/runner.hpp"

namespace cltutor {
namespace {

/// All that makes one compiler differ from another. A home folder may be shared between machines.
std::string resident_key(const Kit& kit, const Device& device) {
  utsname machine{};
  uname(&machine);
  std::string key = fmt::format("{} {} {} {} {}", machine.nodename, device.index, device.name,
                                device.driver, kit.parts.string());
  for (const fs::path& part : {kit.probe_program(), kit.child_library()})
    key += std::to_string(fs::last_write_time(part).time_since_epoch().count());
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string_view variable = *each;
    if (variable.starts_with("OCL_") || variable.starts_with("LD_") ||
        variable.starts_with("POCL_"))
      key += variable;
  }
  return digest(key);
}

/// The end to write to. The compiler is started if nobody reads from the other.
Descriptor requests_to(const Kit& kit, const Device& device, const fs::path& home) {
  const fs::path pipe = home / resident::pipe_name;
  mkfifo(pipe.c_str(), S_IRUSR | S_IWUSR);
  const auto opened = [&](int way) {
    return Descriptor(open(pipe.c_str(), way | O_NONBLOCK | O_CLOEXEC));
  };
  if (Descriptor ours = opened(O_WRONLY)) return ours;
  const Descriptor theirs = opened(O_RDWR);
  if (!theirs) return {};
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  Command command{.words = {kit.probe_program(), resident::argument},
                  .environment = tracer_environment({.device = device.index}),
                  .folder = home,
                  .inherited = {theirs.get()},
                  .output = nowhere.get()};
  command.environment["POCL_CACHE_DIR"] = home / "cache";
  command.environment["TMPDIR"] = home;
  leave_running(std::move(command));
  return opened(O_WRONLY);
}

bool hears_success(const Descriptor& requests, const Descriptor& answer) {
  constexpr int most_looks = 400;
  for (int look = 0; look < most_looks; ++look) {
    throw_if_interrupted();
    std::array<pollfd, 2> ends{{{answer.get(), POLLIN, 0}, {requests.get(), 0, 0}}};
    char word = 0;
    if (poll(ends.data(), ends.size(), 30) > 0)
      return read(answer.get(), &word, 1) == 1 && word == '1';
  }
  return false;
}

}  // namespace

bool build_with_resident(const Kit& kit, const Device& device, const Features& features,
                         const std::string& kernel) {
  // Other drivers do not survive a fork, and what a kernel includes does not go along.
  if (!device.is_pocl() || device.device_class != DeviceClass::cpu || contains(kernel, "include") ||
      !environment("CLTUTOR_NO_RESIDENT").empty() || !cramping_limit().empty())
    return false;
  const Cache::Lease target = driver_cache_for(kit, kernel, nullptr);
  const std::string key = resident_key(kit, device);
  const fs::path mark = target.folder / digest(key + language_for(features));
  if (fs::exists(mark)) return true;

  const fs::path home = Cache(kit.cache).shelf("residents") / key;
  mkdir(home.c_str(), S_IRWXU);
  const std::optional<Descriptor> turn = try_lock_file(home / "turn");
  const Descriptor requests = turn ? requests_to(kit, device, home) : Descriptor();
  if (!requests) return false;
  remove_abandoned_scratch(home);
  const ScratchFolder folder(home);
  write_draft(folder.path() / resident::source, kernel);
  write_draft(folder.path() / resident::setup, encode(Setup{.features = features}));
  const fs::path pipe = folder.path() / resident::answer;
  mkfifo(pipe.c_str(), S_IRUSR | S_IWUSR);
  const Descriptor answer(open(pipe.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  const std::string line = folder.path().filename().string() + '\n';
  if (!answer || write(requests.get(), line.data(), line.size()) < 0 ||
      !hears_success(requests, answer))
    return false;

  return copy_builds(folder.path() / resident::product, target,
                     fs::copy_options::overwrite_existing) &&
         std::ofstream(mark);
}

}  // namespace cltutor
