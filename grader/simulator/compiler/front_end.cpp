// From OpenCL C or SPIR-V to LLVM's code, with every access still in it.
#include "simulator/compiler/front_end.hpp"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/StringSaver.h>

#include <fstream>

#include "base/text.hpp"
#include "simulator/features.hpp"
#include "simulator/filter.hpp"

namespace cltutor::simulator {
namespace {

using Words = std::vector<std::string>;

/// The options of OpenCL's that Clang has too. Any other word of the user's must not reach it.
bool is_for_clang(const std::string& word) {
  constexpr auto flags = std::to_array<std::string_view>(
      {"-w", "-cl-single-precision-constant", "-cl-finite-math-only", "-cl-fast-relaxed-math",
       "-cl-uniform-work-group-size"});
  return llvm::is_contained(flags, word) || word.starts_with("-cl-std=") ||
         (word.starts_with("-W") && !contains(word, ","));
}

/// These allow an optimisation, or ask for what is always there.
bool changes_nothing(const std::string& word) {
  constexpr auto flags = std::to_array<std::string_view>(
      {"-g", "-cl-opt-disable", "-cl-mad-enable", "-cl-no-signed-zeros", "-cl-strict-aliasing",
       "-cl-unsafe-math-optimizations", "-cl-denorms-are-zero", "-cl-kernel-arg-info",
       "-cl-fp32-correctly-rounded-divide-sqrt", "-cl-no-subgroup-ifp"});
  return llvm::is_contained(flags, word) || word.starts_with("-O") || word.starts_with("-cl-nv-") ||
         word.starts_with("-cl-intel-");
}

Words words_for_clang(const std::string& options) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> given;
  llvm::cl::TokenizeGNUCommandLine(options, saver, given);
  Words words;
  for (std::size_t i = 0; i < given.size(); ++i) {
    std::string word = given[i];
    if (word.starts_with("-D") || word.starts_with("-I") || word.starts_with("-U")) {
      if (word.size() == 2 && i + 1 < given.size()) word += given[++i];
      if (word.size() > 2) words.push_back(word);
    } else if (is_for_clang(word)) {
      words.push_back(word);
    } else if (!changes_nothing(word)) {
      throw Refusal{"error: `" + word + "` is no option of OpenCL's", Product::Status::bad_options};
    }
  }
  return words;
}

std::string extension_list(const Job& job) {
  std::string list = "-cl-ext=-all";
  for (const Offer& each : offers) {
    if (!llvm::is_contained(job.lacks, each.name)) list += fmt::format(",+{}", each.name);
  }
  return list;
}

/// Clang's header promises more for every device of this kind, and in version 14 one thing less.
std::string preamble(const Job& job) {
  Words lacks = split(
      "cl_khr_extended_bit_ops cl_ext_float_atomics cl_khr_subgroup_rotate __opencl_c_pipes "
      "__opencl_c_device_enqueue",
      ' ');
  llvm::append_range(lacks, job.lacks);
  if (llvm::is_contained(lacks, "cl_khr_subgroups"))
    lacks.emplace_back("__opencl_subgroup_builtins");
  return "#if __OPENCL_C_VERSION__ == 300\n#define __opencl_c_work_group_collective_functions "
         "1\n#endif\n#undef " +
         join(lacks, "\n#undef ") + '\n';
}

std::string compile(const Job& job, std::string& log) {
  // Without optimisation, which would merge accesses, or drop those that are undefined.
  Words words = split(
      "-cc1 -triple spir64 -x cl -cl-std=CL1.2 -O0 -disable-O0-optnone -disable-llvm-passes "
      "-finclude-default-header -fdeclare-opencl-builtins -cl-kernel-arg-info "
      "-D__OPENCL_VERSION__=300 -D__IMAGE_SUPPORT__=1 "
      "-ferror-limit 20 -o -",
      ' ');
  words.insert(words.begin(), CLTUTOR_CLANG);
  words.emplace_back(job.names_variables ? "-debug-info-kind=limited"
                                         : "-debug-info-kind=line-tables-only");
  // LLVM 14 turns typed pointers into opaque ones only when it reads text.
  words.emplace_back(LLVM_VERSION_MAJOR < 15 ? "-emit-llvm" : "-emit-llvm-bc");
  // Otherwise an inline function of C has no body unless it is optimised.
  if (!contains(lower_case(job.options), "-cl-std=clc++")) words.emplace_back("-fgnu89-inline");
  if (LLVM_VERSION_MAJOR < 21) words.emplace_back("-fpreserve-vec3-type");
  words.insert(words.end(), {extension_list(job), "-internal-isystem", CLTUTOR_CLANG_HEADERS});
  const ScratchFolder scratch;
  const std::string folder = scratch.path() / "";
  for (const NamedText& header : job.headers) {
    const fs::path file = (scratch.path() / "headers" / header.name).lexically_normal();
    if (!is_within(file, scratch.path() / "headers"))
      throw Refusal{"error: the name of the header " + header.name + " leaves its folder"};
    if (!fs::exists(file)) write_file(file, header.text);
  }
  std::ofstream(folder + "lacks.h") << preamble(job);
  if (!(std::ofstream(folder + source_name) << job.source << std::flush))
    throw Error("cannot write to {}", folder);
  words.insert(words.end(), {"-include", folder + "lacks.h", "-I" + folder + "headers",
                             "-fdebug-prefix-map=" + folder + '='});
  llvm::append_range(words, words_for_clang(job.options));
  words.insert(words.end(), {"-I.", folder + source_name});

  Filtered clang = run_filter(words, "");
  clang.messages = replace_all(clang.messages, folder, "");
  if (clang.status != 0) {
    throw Refusal{clang.messages, contains(clang.messages, "'-cl-std=")
                                      ? Product::Status::bad_options
                                  : WIFEXITED(clang.status) && contains(clang.messages, "error: ")
                                      ? Product::Status::bad_code
                                      : Product::Status::broken_tool};
  }
  log += clang.messages;
  return clang.output;
}

std::string translate(const std::string& spirv, const std::string& constants) {
  if (!fs::exists(CLTUTOR_SPIRV))
    throw Refusal{"SPIR-V needs " CLTUTOR_SPIRV, Product::Status::broken_tool};
  const ScratchFolder scratch;
  const fs::path input = scratch.path() / "module.spv";
  write_file(input, spirv);
  Words words{CLTUTOR_SPIRV, "-r", "--spirv-target-env=CL2.0", "-o", "-", input};
  if (!constants.empty()) words.push_back("--spec-const=" + constants);
  const Filtered translator = run_filter(words, "");
  if (translator.status != 0) throw Refusal{"error: " + excerpt(translator.messages, 5)};
  return translator.output;
}

void keep_error(LLVMDiagnosticInfoRef diagnostic, void* log) {
  if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError) return;
  char* const text = LLVMGetDiagInfoDescription(diagnostic);
  *static_cast<std::string*>(log) += fmt::format("error: {}\n", text);
  LLVMDisposeMessage(text);
}

}  // namespace

std::unique_ptr<llvm::Module> parse_module(const std::string& code, llvm::LLVMContext& context) {
  llvm::SMDiagnostic error;
  auto module = llvm::parseIR(llvm::MemoryBufferRef(code, source_name), error, context);
  if (!module) throw Refusal{"error: " + error.getMessage().str()};
  return module;
}

std::string bitcode_of(const llvm::Module& module) {
  LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(llvm::wrap(&module));
  std::string bitcode(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
  return bitcode;
}

std::unique_ptr<llvm::Module> read_program(const Job& job, llvm::LLVMContext& context,
                                           std::string& log) {
  LLVMContextSetDiagnosticHandler(llvm::wrap(&context), keep_error, &log);
  if (job.inputs.empty()) return parse_module(compile(job, log), context);
  std::unique_ptr<llvm::Module> program;
  for (const std::string& input : job.inputs) {
    const bool is_spirv = input.starts_with(spirv_mark);
    auto part = parse_module(is_spirv ? translate(input, job.options) : input, context);
    if (!program) {
      program = std::move(part);
    } else if (LLVMLinkModules2(llvm::wrap(program.get()), llvm::wrap(part.release())) != 0) {
      throw Refusal{};
    }
  }
  return program;
}

}  // namespace cltutor::simulator
