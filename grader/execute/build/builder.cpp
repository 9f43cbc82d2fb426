#include "execute/build/builder.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <chrono>
#include <future>

#include "base/error.hpp"
#include "base/no_verdict.hpp"
#include "base/text.hpp"
#include "execute/build/inputs.hpp"

namespace cltutor {
namespace {

using Words = std::vector<std::string>;

// Host code only enqueues work, so optimising it would just make the student wait.
// The assertions turn an index past the end of a span or vector into a crash at that line.
const Words host_flags{"-O0", "-g1", "-D_GLIBCXX_ASSERTIONS", "-Werror=return-type"};

// What is unused is as a rule a skeleton's.
const Words host_warning_flags{"-Wall", "-Wno-unused", "-Wunused-value", "-Wno-sign-compare",
                               "-Wno-unknown-pragmas"};

Words flags_for(Builder::Flavour flavour) {
  if (flavour == Builder::Flavour::debug) return {"-g"};
  if (flavour == Builder::Flavour::plain) return {};
  return {"-fsanitize=address,undefined", "-fno-sanitize-recover=all"};
}

std::string stamp(const fs::path& file) {
  std::error_code missing;
  // The layers of a container image keep only whole seconds.
  const auto seconds = std::chrono::floor<std::chrono::seconds>(fs::last_write_time(file, missing));
  return fmt::format("{} {} {}\n", file.string(), fs::file_size(file, missing),
                     seconds.time_since_epoch().count());
}

/// Whether a failed compiler names a mistake in the source, and not just its own trouble.
bool blames_source(const std::string& output) {
  return std::ranges::any_of(lines_of(output), [](const std::string& line) {
    if (contains(line, "fatal error: ")) {
      constexpr auto bad_includes =
          std::to_array<std::string_view>({"No such file or directory", "Permission denied",
                                           "file not found", "instantiation depth"});
      return !line.starts_with("cc1plus") && !contains(line, "cannot execute") &&
             std::ranges::any_of(bad_includes, [&](auto why) { return contains(line, why); });
    }
    const std::size_t label = std::min(line.find(": error: "), line.find(": Error: "));
    const bool has_place = label != std::string::npos && label > 0 &&
                           std::isdigit(static_cast<unsigned char>(line[label - 1])) != 0;
    return has_place || contains(line, "undefined reference") ||
           contains(line, "relocation truncated");
  });
}

/// A student's code is blamed only for what a compiler says of it, or for the limits that it meets.
void rule_out_compiler_mishap(const ToolResult& tool) {
  if (const std::string mishap = tool.ending.mishap(); !mishap.empty()) {
    give_no_verdict("the compiler " + mishap, "");
  }
  if (tool.ending.cause == Ending::Cause::exited && !blames_source(tool.output)) {
    give_no_verdict("the compiler failed without naming a mistake", tool.output);
  }
}

std::string declaration_of(const Exercise& exercise) {
  return fmt::format("#include <cltutor/lab.hpp>\n#line 1 \"the task\"\n{};\n", exercise.function);
}

std::string driver_source(const Exercise& exercise) {
  const fs::path own = exercise.folder / "driver.cpp";
  const std::string call =
      fs::exists(own) ? "#line 1 \"driver.cpp\"\n" + read_source(own)
                      : fmt::format(
                            "#include <cltutor/driver.hpp>\n"
                            "void cltutor::driver::call_student(Invocation& invocation) {{\n"
                            "  invocation.pass_to(::{});\n}}\n",
                            exercise.function_name());
  return declaration_of(exercise) + call +
         "\nint main() { cltutor::driver::serve(cltutor::driver::call_student); }\n";
}

}  // namespace

Builder::Builder(Kit kit) : kit_(std::move(kit)), cache_(kit_.cache) {
  kit_.include_flags.insert(kit_.include_flags.begin(), {"-isystem", kit_.include});
  toolchain_ = stamp(kit_.compiler) + stamp(kit_.opencl_library) + kit_.parts.string() +
               join(host_flags, " ") + join(kit_.include_flags, " ");
  for (const char* const header :
       {"lab.hpp", "driver.hpp", "check.hpp", "catch.hpp", "conduct.hpp", "stand_in.hpp"}) {
    toolchain_ += read_file(kit_.include / "cltutor" / header);
  }
}

ToolResult Builder::compile(const fs::path& folder, const std::vector<Words>& parts,
                            const Sandbox* sandbox) const {
  Command command{.words = {kit_.compiler, "-std=c++20", "-fdiagnostics-color=never", "-pipe",
                            "-pthread", "-fdebug-prefix-map=" + folder.string() + "=."},
                  .environment = {{"LC_ALL", "C"}, {"PWD", folder}, {"TMPDIR", folder}},
                  .folder = folder};
  command.words.insert(command.words.end(), kit_.include_flags.begin(), kit_.include_flags.end());
  for (const Words& part : parts)
    command.words.insert(command.words.end(), part.begin(), part.end());
  ToolResult result = run_tool(confined(command, sandbox), compiler_limits);
  // A compiler removes what it could not finish, so the disk may no longer look full.
  if (!result.succeeded() && contains(result.output, "No space left on device") &&
      fs::space(folder).available < 512 * mebibyte) {
    throw Error("the disk that holds {} is full; free some room and run this again",
                folder.parent_path().string());
  }
  return result;
}

void Builder::compile_own(const fs::path& folder, const std::vector<Words>& parts) const {
  const ToolResult result = compile(folder, parts);
  if (result.succeeded()) return;
  if (tells_of_shortage(result.output) || !result.ending.mishap().empty()) {
    rule_out_compiler_mishap(result);
  }
  throw Error(
      "the course's own code does not compile; this is not about your answer. "
      "`cltutor doctor` looks for missing parts.\n{}",
      excerpt(result.output, 20));
}

fs::path Builder::checker(const Exercise& exercise) const {
  const fs::path source =
      exercise.has_samples ? kit_.include / "samples.cpp" : exercise.folder / "check.cpp";
  const Words libraries{kit_.parts / "libcltutor_checker.a", kit_.parts / "libcltutor_base.a"};
  const std::string key =
      toolchain_ + stamp(libraries[0]) + stamp(libraries[1]) + read_file(source);
  const auto make = [&](const fs::path& folder) {
    Words search_paths;
    for (const fs::path library : kit_.checker_libraries) {
      search_paths.insert(search_paths.end(),
                          {"-Xlinker", "-rpath", "-Xlinker", library.parent_path()});
    }
    // Fused multiply-adds would make the reference differ between machines.
    compile_own(folder, {{"-O2", "-ffp-contract=off", source, "-o", "checker"},
                         libraries,
                         kit_.checker_libraries,
                         search_paths});
  };
  return cache_.get("checkers", key, make) / "checker";
}

Builder::Words Builder::precompiled_header() const {
  const fs::path source = kit_.include / "precompiled.hpp";
  const auto make = [&](const fs::path& folder) {
    write_file(folder / "lab.hpp", read_file(source));
    compile_own(folder, {host_flags, {"-x", "c++-header", source, "-o", "lab.hpp.gch"}});
    open_to_all(folder);
  };
  // Making sure that so large a file is whole takes a moment, so once in a process must do.
  const std::scoped_lock lock(header_mutex_);
  if (header_.empty() || !fs::exists(header_))
    header_ = cache_.get("headers", toolchain_ + stamp(source), make) / "lab.hpp";
  return {"-include", header_};
}

fs::path Builder::driver(const Exercise& exercise) const {
  const std::string source = driver_source(exercise);
  const auto make = [&](const fs::path& folder) {
    write_file(folder / "source.cpp", source);
    compile_own(folder, {host_flags, precompiled_header(), {"-c", "source.cpp", "-o", "driver.o"}});
    open_to_all(folder);
  };
  return cache_.get("drivers", toolchain_ + source, make) / "driver.o";
}

void Builder::prepare(const Exercise& exercise) const {
  auto check = std::async(std::launch::async, [&] { return checker(exercise); });
  (void)precompiled_header();
  (void)driver(exercise);
  check.get();
}

std::vector<fs::path> Builder::shared_folders() const {
  return {cache_.shelf("headers"), cache_.shelf("drivers")};
}

Builder::Words Builder::host_command(const std::string& source) const {
  Words words{kit_.compiler, "-std=c++20", "-Wall"};
  words.insert(words.end(), kit_.include_flags.begin(), kit_.include_flags.end());
  words.insert(words.end(), {"-c", source});
  return words;
}

Builder::Program Builder::runner(const Exercise& exercise, const Submission& submission,
                                 Flavour flavour, const Sandbox* sandbox) const {
  const Words flags = flags_for(flavour);
  std::string key = "runner " + toolchain_ + join(flags, " ") + join(host_warning_flags, " ") +
                    driver_source(exercise);
  for (const auto& [name, text] : submission.files) {
    if (!name.ends_with(".cl") && name != prediction_file) key += digest(name) + digest(text);
  }
  const Words objects = host_files(submission, ".o");
  std::string warnings;
  const auto make = [&](const fs::path& folder) {
    submission.write_to(folder);
    // With the declaration in sight, a wrong return type is an error instead of a wrong result.
    write_file(folder / "task.declaration", declaration_of(exercise));
    CompileFailure failure;
    failure.tool = compile(folder,
                           {host_flags,
                            flags,
                            flags.empty() ? precompiled_header() : Words{},
                            {"-include", "task.declaration", "-c"},
                            host_files(submission, ".cpp"),
                            host_warning_flags,
                            {"-fmax-errors=10", "-MMD"}},
                           sandbox);
    if (!failure.tool.succeeded()) {
      rule_out_compiler_mishap(failure.tool);
      throw CompileFailure(failure);
    }
    warnings = failure.tool.output;
    if (sandbox == nullptr) {
      write_file(folder / "inputs", digest_of_inputs(folder, submission));
      write_file(folder / "warnings", warnings);
    }
    const auto link = [&](const Words& linker) {
      // The driver comes first, so its main() wins over one that the student left in.
      return compile(folder,
                     {flags,
                      linker,
                      {driver(exercise)},
                      objects,
                      {"-o", "runner", "-Wl,-z,muldefs"},
                      {kit_.child_library(), kit_.opencl_library},
                      {"-Xlinker", "-rpath", "-Xlinker", kit_.parts}},
                     sandbox);
    };
    // gold takes a quarter of the time. Only the usual linker may say that there is a mistake.
    if (flavour == Flavour::plain && link({"-fuse-ld=gold"}).succeeded()) return;
    failure.tool = link({});
    if (failure.tool.succeeded()) return;
    rule_out_compiler_mishap(failure.tool);
    failure.symbols =
        run_tool(confined({.words = {"nm", "-lC", "--defined-only", "host.o"}, .folder = folder},
                          sandbox))
            .output;
    throw CompileFailure(failure);
  };
  if (sandbox != nullptr) {
    const fs::path folder = sandbox->new_folder();
    make(folder);
    return {folder / "runner", warnings};
  }
  // A host file may also include its kernel, or a header from anywhere.
  for (;;) {
    const fs::path folder = cache_.get("runners", key, make);
    const std::string inputs = digest_of_inputs(folder, submission);
    if (inputs == read_file(folder / "inputs"))
      return {folder / "runner", read_file(folder / "warnings")};
    key += inputs;
  }
}

}  // namespace cltutor
