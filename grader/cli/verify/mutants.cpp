#include "cli/verify/mutants.hpp"

#include <array>

#include "base/text.hpp"

namespace cltutor {
namespace {

struct Rewrite {
  const char* kind;
  const char* file;
  std::string_view from;
  std::string_view to;
};

constexpr auto rewrites = std::to_array<Rewrite>({
    {"drop a barrier", kernel_file, "barrier(CLK_LOCAL_MEM_FENCE);", ";"},
    {"drop a barrier", kernel_file, "barrier(CLK_GLOBAL_MEM_FENCE);", ";"},
    {"shift a guard", kernel_file, " < ", " <= "},
    {"shift a guard", kernel_file, " <= ", " < "},
    {"shift a guard", kernel_file, " > ", " >= "},
    {"shift a guard", kernel_file, " >= ", " > "},
    {"swap two indices", kernel_file, "_id(0)", "_id(1)"},
    {"swap two indices", kernel_file, "_id(1)", "_id(0)"},
    {"weaken a flag", kernel_file, "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE"},
    {"weaken a flag", host_file, "CL_MEM_READ_WRITE", "CL_MEM_READ_ONLY"},
    {"weaken a flag", host_file, "CL_MEM_READ_WRITE", "CL_MEM_WRITE_ONLY"},
    {"weaken a flag", host_file, "CL_MEM_READ_ONLY", "CL_MEM_WRITE_ONLY"},
    {"weaken a flag", host_file, "CL_MEM_WRITE_ONLY", "CL_MEM_READ_ONLY"},
    {"weaken a flag", host_file, "CL_MAP_READ", "CL_MAP_WRITE_INVALIDATE_REGION"},
    {"make a call non-blocking", host_file, "CL_TRUE", "CL_FALSE"},
});

/// `a[i][j]` becomes `a[j][i]`, for the first such pair in `code`.
std::string with_subscripts_swapped(const std::string& code) {
  const std::size_t middle = code.find("][");
  if (middle == std::string::npos || contains(code, "__local")) return code;
  const std::size_t open = code.rfind('[', middle);
  const std::size_t close = code.find(']', middle + 1);
  if (open == std::string::npos || close == std::string::npos) return code;
  return code.substr(0, open) + code.substr(middle + 1, close - middle) +
         code.substr(open, middle - open + 1) + code.substr(close + 1);
}

}  // namespace

std::vector<Mutant> mutants_of(const Submission& solution) {
  std::vector<Mutant> mutants;
  for (const auto& source : solution.files) {
    const std::string& file = source.first;
    if (!file.ends_with(".cpp") && !file.ends_with(".cl")) continue;
    // A project's further sources are changed in the ways of the first one of their language.
    const std::string like = file.ends_with(".cl") ? kernel_file : host_file;
    const std::vector<std::string> lines = lines_of(source.second);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string code = lines[i].substr(0, lines[i].find("//"));
      const auto add = [&](const char* kind, const std::string& changed) {
        if (changed == code) return;
        std::vector<std::string> all = lines;
        all[i] = changed;
        mutants.push_back({kind, file, static_cast<int>(i + 1), trim(changed), solution});
        mutants.back().submission.files[file] = join(all, "\n") + '\n';
      };
      for (const Rewrite& rewrite : rewrites) {
        if (rewrite.file != like) continue;
        for (auto at = code.find(rewrite.from); at != std::string::npos;
             at = code.find(rewrite.from, at + 1)) {
          add(rewrite.kind, std::string(code).replace(at, rewrite.from.size(), rewrite.to));
        }
      }
      if (like == kernel_file) add("swap two indices", with_subscripts_swapped(code));
    }
  }
  return mutants;
}

}  // namespace cltutor
