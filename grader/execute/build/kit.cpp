#include "execute/build/kit.hpp"

#include "base/error.hpp"
#include "base/os.hpp"
#include "base/text.hpp"
#include "kit_config.hpp"

namespace cltutor {
namespace {

fs::path cache_folder() {
  if (const std::string own = environment("CLTUTOR_CACHE"); !own.empty()) return fs::absolute(own);
  if (const fs::path xdg = environment("XDG_CACHE_HOME"); xdg.is_absolute()) return xdg / "cltutor";
  if (const fs::path home = environment("HOME"); !home.empty()) return home / ".cache/cltutor";
  throw Error("HOME is not set; set it, or set CLTUTOR_CACHE to a folder for compiled files");
}

}  // namespace

std::string Kit::simulator_problem() const {
  if (clang.empty()) return "cltutor was built without Clang and LLVM";
  if (!fs::exists(clang)) return clang + " is no longer installed";
  return "";
}

Kit locate_kit() {
  // Programs lie in PREFIX/bin, installed or not. Only an installed PREFIX holds the course.
  const fs::path prefix = os::own_executable().parent_path().parent_path();
  const fs::path installed = prefix / "share/cltutor";
  const fs::path root = fs::exists(installed) ? installed : config::source_folder;
  Kit kit{.prefix = prefix,
          .root = root,
          .parts = prefix / "lib/cltutor",
          .include = root / "grader/sdk",
          .cache = cache_folder(),
          .compiler = config::compiler,
          .include_flags = {},
          .checker_libraries = split(config::checker_libraries, ';'),
          .opencl_library = config::opencl_library,
          .clang = config::clang};
  // Where the compiler is not the system's, its linker, its tools and the time zones lie beside it.
  const fs::path tools = fs::path(kit.compiler).parent_path();
  if (std::ranges::count(split(environment("PATH"), ':'), tools.string()) == 0)
    setenv("PATH", (environment("PATH") + ':' + tools.string()).c_str(), 1);
  if (const fs::path zones = tools / "../share/zoneinfo";
      !fs::exists("/usr/share/zoneinfo/zone.tab") && fs::exists(zones))
    setenv("TZDIR", zones.c_str(), 0);
  std::erase(kit.checker_libraries, "");
  for (const std::string& folder : split(config::include_folders, ';')) {
    if (!folder.empty()) kit.include_flags.insert(kit.include_flags.end(), {"-idirafter", folder});
  }
  return kit;
}

std::string version() {
  return config::version;
}

}  // namespace cltutor
