#include "classroom/grading/venue.hpp"

#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <future>

#include "base/error.hpp"
#include "base/text.hpp"
#include "execute/run/devices.hpp"
#include "execute/run/prober.hpp"

namespace cltutor {
namespace {

using Paths = std::vector<fs::path>;
using SandboxKind = SandboxPolicy::Kind;

Paths matching(std::initializer_list<const char*> patterns) {
  Paths paths;
  for (const char* const pattern : patterns) {
    glob_t found{};
    if (glob(pattern, 0, nullptr, &found) == 0)
      paths.insert(paths.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
  }
  std::erase_if(paths, [](const fs::path& path) { return !fs::exists(path); });
  return paths;
}

/// Adds those that exist, and that are not within one that is there already.
void add_outermost(Paths& paths, Paths more) {
  std::erase_if(more, [](const fs::path& path) {
    std::error_code closed;
    return !path.is_absolute() || !fs::exists(path, closed);
  });
  for (fs::path& path : more) path = fs::canonical(path);
  std::sort(more.begin(), more.end());
  for (const fs::path& path : more) {
    const auto holds_it = [&](const fs::path& folder) { return is_within(path, folder); };
    if (path.has_relative_path() && std::ranges::none_of(paths, holds_it)) paths.push_back(path);
  }
}

/// Where compilers, libraries and drivers are.
Paths system_paths(const Kit& kit) {
  Paths paths = matching({"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/sys",
                          "/etc/OpenCL", "/etc/alternatives", "/etc/ld.so.cache", "/opt/rocm*",
                          "/opt/amdgpu*", "/opt/intel"});
  Paths more{fs::path(kit.compiler).parent_path().parent_path(),
             fs::path(kit.opencl_library).parent_path(),
             fs::path(kit.clang).parent_path().parent_path(), environment("OCL_ICD_VENDORS")};
  for (const fs::path library : kit.checker_libraries) more.push_back(library.parent_path());
  more.insert(more.end(), kit.include_flags.begin(), kit.include_flags.end());
  for (const std::string& folder : split(environment("LD_LIBRARY_PATH"), ':'))
    more.emplace_back(folder);
  for (const fs::path& file : matching({"/etc/OpenCL/vendors/*.icd"})) {
    more.push_back(fs::path(trim(read_file(file))).parent_path());
  }
  add_outermost(paths, more);
  return paths;
}

ToolResult run_shell(const SandboxPolicy& policy, const std::string& script, const Paths& paths) {
  Command command{.words = {"sh", "-c", script, "sh"}};
  command.words.insert(command.words.end(), paths.begin(), paths.end());
  return run_tool(Sandbox(policy).confine(command));
}

/// Why nothing runs under this policy; empty if it does.
std::string problem_with(const SandboxPolicy& policy) {
  try {
    const ToolResult result = run_shell(policy, "true", {});
    return result.succeeded() ? "" : "it fails: " + excerpt(trim(result.output), 2);
  } catch (const Error& error) {
    return error.what();
  }
}

/// A file that stands for the whole folder.
fs::path sample_of(const fs::path& path) {
  std::error_code error;
  for (fs::recursive_directory_iterator at(path, error), end; at != end; at.increment(error)) {
    if (fs::is_regular_file(at->symlink_status()) && at->file_size(error) > 0) return at->path();
  }
  return path;
}

}  // namespace

Paths secrets_of(const Kit& kit, const fs::path& course) {
  Paths paths{kit.cache / "runners", kit.cache / "kernels"};
  for (const fs::path& root :
       {kit.root, course, fs::path("/usr/share/cltutor"), fs::path("/usr/local/share/cltutor")}) {
    for (const char* const name :
         {"solutions", "tests", "benchmarks", "workspace", ".git", "build/site"}) {
      paths.push_back(root / name);
    }
  }
  return paths;
}

Venue::Venue(const Kit& kit, const std::string& device_selector, const Paths& hidden,
             bool no_sandbox)
    : policy_{.confine_program = kit.parts / "cltutor-confine"},
      // NVIDIA's driver makes its nodes on first use, which it cannot do in a sandbox.
      device_(choose_device(list_devices(kit).devices, device_selector)) {
  use(kit);
  if (no_sandbox) return;
  policy_.system = system_paths(kit);
  policy_.devices =
      matching({"/dev/nvidia[0-9]*", "/dev/nvidiactl", "/dev/nvidia-uvm*", "/dev/nvidia-modeset",
                "/dev/nvidia-caps/*", "/dev/dri/renderD*", "/dev/kfd", "/dev/dxg"});
  add_outermost(policy_.hidden, hidden);
  choose_sandbox(kit);
  require_hidden();
}

void Venue::use(const Kit& kit) {
  builder_.emplace(kit);
  policy_.confine_program = kit.parts / "cltutor-confine";
  policy_.kit = builder_->shared_folders();
  for (const fs::path& folder : policy_.kit) fs::permissions(folder, static_cast<fs::perms>(0755));
  policy_.kit.insert(policy_.kit.end(), {kit.parts, kit.include});
}

void Venue::choose_sandbox(const Kit& kit) {
  const bool is_root = geteuid() == 0;
  const auto works = [&](SandboxKind kind, bool own_user) {
    policy_.kind = kind;
    policy_.own_user = own_user;
    const std::string problem = problem_with(policy_);
    if (kind == SandboxKind::bubblewrap) why_not_bubblewrap_ = problem;
    return problem.empty();
  };
  if (!(is_root && works(SandboxKind::bubblewrap, true)) &&
      !works(SandboxKind::bubblewrap, false) && !(is_root && works(SandboxKind::user, true))) {
    throw Error(
        "there is no sandbox for students' code here. bubblewrap does not work ({}), and {}. "
        "Install bubblewrap and allow user namespaces, as docs/sandbox.md describes. If you trust "
        "every submission, pass --no-sandbox.",
        why_not_bubblewrap_,
        is_root ? "there can be no second user" : "only root can switch to a separate user");
  }

  Paths needed = policy_.kit;
  needed.insert(needed.end(), {kit.child_library(), kit.include / "cltutor/lab.hpp"});
  if (run_shell(policy_, R"(for path; do test -r "$path" || exit 1; done)", needed).succeeded())
    return;
  // The kit or the cache is closed to other users, as it is in root's home.
  Kit copy = kit;
  copy.cache = open_copy_.emplace().path();
  fs::copy(kit.parts, copy.parts = copy.cache / "parts", fs::copy_options::recursive);
  fs::copy(kit.include, copy.include = copy.cache / "include", fs::copy_options::recursive);
  open_to_all(copy.cache);
  use(copy);
}

void Venue::require_hidden() const {
  Paths samples = policy_.hidden;
  for (fs::path& path : samples) path = sample_of(path);
  const std::vector<std::string> seen = lines_of(
      run_shell(
          policy_,
          R"(for path; do if test -f "$path" && head -c 0 "$path" 2>/dev/null; then echo "$path"; fi; done)",
          samples)
          .output);
  std::string open;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (std::ranges::count(seen, samples[i].string()) != 0)
      open += ' ' + shell_quote(policy_.hidden[i].string());
  }
  if (open.empty()) return;
  throw Error(
      "students' code could read what it must not. Close that to other users first:\n  chmod o={}",
      open);
}

std::string Venue::sandbox_name() const {
  return policy_.kind == SandboxKind::bubblewrap ? "bubblewrap"
         : policy_.kind == SandboxKind::user     ? "user"
                                                 : "none";
}

std::string Venue::caveat() const {
  if (policy_.kind == SandboxKind::none)
    return "There is no sandbox: students' code runs with your rights.";
  if (policy_.kind == SandboxKind::bubblewrap) return "";
  return fmt::format(
      "bubblewrap does not work here ({}), so each submission runs as a separate unprivileged "
      "user.",
      why_not_bubblewrap_);
}

void Venue::prove(const Exercise& exercise, WarmCompiler* compiler) const {
  const Kit& kit = builder_->kit();
  require_room(kit.cache);
  require_room(fs::temp_directory_path());
  auto compiled = std::async(std::launch::async, [&] {
    const Sandbox own(policy_);
    (void)builder_->runner(exercise, read_submission(exercise.folder, exercise),
                           Builder::Flavour::plain, &own);
  });
  const Sandbox sandbox(policy_);
  ProbeSet probes = read_probes(kit.root / "kernels/probes.toml");
  const std::string kernels = read_file(probes.kernels);
  if (compiler != nullptr)
    compiler->build({.folder = {}, .files = {{kernel_file, kernels}}}, sandbox);
  try {
    const std::vector<Device> inside = list_devices(kit, &sandbox).devices;
    const auto same = std::ranges::find(inside, device_.index, &Device::index);
    if (same == inside.end() || same->name != device_.name) throw Error("The device is not there.");
    write_file(probes.kernels = sandbox.new_folder() / "probes.cl", kernels);
    Prober(kit, probes, Setup{.device = device_.index, .profiling = true}, &sandbox)
        .time(probes.probe("copy"), 1024);
    if (kit.simulator_problem().empty()) {
      Prober(kit, probes, Setup{.simulator = kit.kernel_compiler()}, &sandbox)
          .run(probes.probe("copy"), 1024, Mode::traffic);
    }
    compiled.get();
  } catch (const CompileFailure& failure) {
    throw Error("the skeleton of {} does not compile in the sandbox:\n{}", exercise.id,
                excerpt(failure.tool.output, 10));
  } catch (const Error& error) {
    throw Error(
        "{} does not work in the sandbox ({}), so grading stops. {} See docs/sandbox.md, or choose "
        "another --device.",
        device_.name, sandbox_name(), error.what());
  }
}

}  // namespace cltutor
