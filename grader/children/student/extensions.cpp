#include "children/student/extensions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace cltutor::tracer {
namespace {

std::string without_doubles() {
  std::string text;
  for (const char* const macro :
       {"__opencl_c_fp64", "FP_FAST_FMA", "HUGE_VAL",       "DBL_DIG",     "DBL_MANT_DIG",
        "DBL_MAX_10_EXP",  "DBL_MAX_EXP", "DBL_MIN_10_EXP", "DBL_MIN_EXP", "DBL_RADIX",
        "DBL_MAX",         "DBL_MIN",     "DBL_EPSILON",    "M_E",         "M_LOG2E",
        "M_LOG10E",        "M_LN2",       "M_LN10",         "M_PI",        "M_PI_2",
        "M_PI_4",          "M_1_PI",      "M_2_PI",         "M_2_SQRTPI",  "M_SQRT2",
        "M_SQRT1_2"}) {
    text += fmt::format("#undef {}\n", macro);
  }
  const auto hide = [&](const std::string& name) {
    text += fmt::format("#undef {0}\n#define {0} no_{0}_without_cl_khr_fp64\n", name);
  };
  for (const char* const width : {"", "2", "3", "4", "8", "16"}) {
    hide(fmt::format("double{}", width));
    hide(fmt::format("as_double{}", width));
    for (const char* const rounding : {"", "_rte", "_rtz", "_rtp", "_rtn"}) {
      hide(fmt::format("convert_double{}{}", width, rounding));
    }
  }
  return text;
}

}  // namespace

bool lacks(const StandIn& device, std::string_view name) {
  return std::ranges::count(device.lacks, name) != 0;
}

bool lacks_doubles(const StandIn& device) {
  return lacks(device, "cl_khr_fp64");
}

std::string preamble_for(const StandIn& device) {
  std::string text;
  for (const std::string& name : device.lacks) text += fmt::format("#undef {}\n", name);
  // Clang declares the functions of sub-groups for as long as this macro of its own is defined.
  if (lacks(device, "__opencl_c_subgroups")) text += "#undef __opencl_subgroup_builtins\n";
  return lacks_doubles(device) ? text + without_doubles() : text;
}

std::string refuse_pragmas(const std::string& source, const StandIn& device) {
  if (device.lacks.empty()) return source;
  std::istringstream lines(source);
  std::string text;
  for (std::string line; std::getline(lines, line); text += line + '\n') {
    std::string packed = line;
    std::erase_if(packed, [](char each) { return each == ' ' || each == '\t'; });
    for (const std::string& name : device.lacks) {
      if (!packed.starts_with(fmt::format("#pragmaOPENCLEXTENSION{}:enable", name))) continue;
      // What follows may open a comment.
      line = fmt::format("#error this device lacks {}, so a pragma cannot {}", name,
                         line.substr(line.find("enable")).insert(6, " it"));
    }
  }
  return text;
}

}  // namespace cltutor::tracer
