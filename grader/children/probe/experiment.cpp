#include "children/probe/experiment.hpp"

#include <cltutor/lab.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstring>

#include "base/error.hpp"
#include "base/messages/message.hpp"
#include "base/text.hpp"
#include "children/student/lab_program.hpp"
#include "simulator/driver/api.hpp"

namespace cltutor::probe {
namespace {

using simulator::AddressSpace;
using simulator::Parameter;

constexpr std::size_t max_array_bytes = 64 << 20;

/// Rounds toward zero.
std::uint16_t half_bits(double value) {
  int exponent = 0;
  std::frexp(value, &exponent);
  exponent = value == 0 ? -13 : std::max(exponent, -13);
  const double bits = std::ldexp(std::abs(value), 11 - exponent) + (exponent + 13) * 1024;
  return (std::signbit(value) ? 0x8000 : 0) | static_cast<int>(std::fmin(bits, 0x7C00));
}

/// The numbers of a parameter. A struct whose members differ is filled with `int`s.
struct Scalar {
  bool is_real = false;
  bool is_signed = false;
  std::size_t bytes = 4;

  Scalar(const std::string& format, std::size_t whole_bytes)
      : is_real(format.starts_with('f')),
        is_signed(!format.starts_with('u')),
        bytes(!format.empty()        ? std::stoul(format.substr(1))
              : whole_bytes % 4 == 0 ? 4
                                     : 1) {}

  /// With `wraps`, as for a ramp of bytes, a number that is too large starts again from the least.
  void append(double value, std::string& target, bool wraps = false) const {
    const auto add = [&](auto held) { target.append(reinterpret_cast<const char*>(&held), bytes); };
    if (is_real)
      return bytes == 2   ? add(half_bits(value))
             : bytes == 4 ? add(static_cast<float>(value))
                          : add(value);
    const double end = std::ldexp(1, static_cast<int>(8 * bytes) - (is_signed ? 1 : 0));
    const double least = is_signed ? -end : 0;
    if (wraps) value -= std::floor((value - least) / (end - least)) * (end - least);
    if (value != std::floor(value) || value < least || value >= end)
      throw Error("it holds whole numbers from {:.0f} to below {:.0f}, and not {}", least, end,
                  value);
    is_signed ? add(static_cast<std::int64_t>(value)) : add(static_cast<std::uint64_t>(value));
  }
};

class Launcher {
 public:
  Launcher(const Experiment& asked, cl::Context context, cl::Kernel kernel)
      : asked_(asked), context_(std::move(context)), kernel_(std::move(kernel)) {}

  /// Sets the arguments, and lists them in the form.
  void fill_in(ExperimentForm& form) {
    const std::vector<Parameter>& parameters = simulator::signature_of(kernel_()).parameters;
    for (cl_uint i = 0; i < parameters.size(); ++i) {
      const Parameter& parameter = parameters[i];
      if (parameter.kind == Parameter::Kind::sampler) {
        kernel_.setArg(
            i, cl::Sampler(context_, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST));
        continue;
      }
      const auto given = asked_.arguments.find(parameter.name);
      const bool is_typed = given != asked_.arguments.end() && !trim(given->second).empty();
      const std::string text = is_typed ? given->second : suggestion(parameter);
      const char* const space = parameter.space == AddressSpace::local ? "__local " : "";
      form.fields.push_back({parameter.name, space + parameter.type, text});
      try {
        set(i, parameter, text);
      } catch (const Error& error) {
        if (form.problem.empty())
          form.problem = fmt::format("`{}`: {}.", parameter.name, error.what());
      }
    }
  }

 private:
  [[nodiscard]] std::string suggestion(const Parameter& parameter) const {
    if (parameter.kind == Parameter::Kind::value || parameter.kind == Parameter::Kind::aggregate) {
      const bool counts_rows =
          contains(parameter.name, "row") || contains(parameter.name, "height");
      return parameter.element.format.starts_with('f')
                 ? "1"
                 : std::to_string(counts_rows ? asked_.global.back() : asked_.global.front());
    }
    const std::vector<std::size_t>& sizes =
        parameter.space == AddressSpace::local && !asked_.local.empty() ? asked_.local
                                                                        : asked_.global;
    std::string extent = fmt::format("{}", fmt::join(sizes.rbegin(), sizes.rend(), " x "));
    if (parameter.space == AddressSpace::local) return extent;
    const bool is_input =
        contains(parameter.qualifiers, "const") || parameter.access == "read_only";
    return extent + (is_input ? " ramp" : " zeros");
  }

  void set(cl_uint index, const Parameter& parameter, const std::string& text) {
    if (parameter.kind == Parameter::Kind::image)
      return set_image(index, parameter, parse_array(text));
    if (parameter.kind == Parameter::Kind::pointer)
      return set_array(index, parameter, parse_array(text));
    const Scalar scalar(parameter.element.format, parameter.bytes);
    const std::vector<double> numbers = parse_numbers(text);
    const std::size_t room = parameter.bytes / scalar.bytes;
    if (numbers.empty() || numbers.size() > room)
      throw Error("it takes {}, not {}", counted(room, "number"), numbers.size());
    std::string bytes;
    for (std::size_t i = 0; i < room; ++i) scalar.append(numbers[i % numbers.size()], bytes);
    kernel_.setArg(index, bytes.size(), bytes.data());
  }

  static std::string content_of(const ArrayText& array, const Scalar& scalar,
                                std::size_t element_bytes, cl_uint salt) {
    if (array.count() * element_bytes > max_array_bytes)
      throw Error("it is past the limit of {}", byte_size(max_array_bytes));
    std::string bytes;
    for (std::size_t i = 0; bytes.size() < array.count() * element_bytes; ++i)
      scalar.append(array.at(i, scalar.is_real, salt), bytes, array.fill == ArrayText::Fill::ramp);
    return bytes;
  }

  void set_array(cl_uint index, const Parameter& parameter, const ArrayText& array) {
    const Scalar scalar(parameter.element.format, parameter.element.bytes);
    const std::size_t element_bytes = std::max(parameter.element.bytes, scalar.bytes);
    if (parameter.space == AddressSpace::local)
      return void(kernel_.setArg(index, cl::Local(array.count() * element_bytes)));
    std::string bytes = content_of(array, scalar, element_bytes, index);
    const bool is_filled = array.fill != ArrayText::Fill::empty;
    kernel_.setArg(
        index, kept_.emplace_back(cl::Buffer(context_, is_filled ? CL_MEM_COPY_HOST_PTR : 0,
                                             bytes.size(), is_filled ? bytes.data() : nullptr)));
  }

  void set_image(cl_uint index, const Parameter& parameter, const ArrayText& array) {
    if (parameter.type != "image2d_t") throw Error("the playground's images are all `image2d_t`");
    if (array.extent.size() > 2) throw Error("an image has rows and columns, as in 16 x 32");
    std::string bytes = content_of(array, {"f4", 4}, sizeof(cl_float4), index);
    const std::size_t width = array.extent.back();
    kernel_.setArg(
        index, kept_.emplace_back(cl::Image2D(context_, CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_FLOAT},
                                              width, array.count() / width, 0, bytes.data())));
  }

  const Experiment& asked_;
  cl::Context context_;
  cl::Kernel kernel_;
  std::vector<cl::Memory> kept_;
};

void experiment(const Experiment& asked) {
  const cl::Context context(CL_DEVICE_TYPE_ALL);
  cl::Program program(context, runner::read_kernel(child_setup().kernel_file));
  program.build(("-cl-kernel-arg-info " + asked.options).c_str());
  ExperimentForm form{.kernels = split(program.getInfo<CL_PROGRAM_KERNEL_NAMES>(), ';')};
  std::erase(form.kernels, "");
  if (form.kernels.empty())
    return tell_grader(ExperimentForm{.problem = "The file has no function with `__kernel`."});
  form.kernel =
      std::ranges::count(form.kernels, asked.kernel) != 0 ? asked.kernel : form.kernels[0];
  const cl::Kernel kernel(program, form.kernel.c_str());
  Launcher launcher(asked, context, kernel);
  launcher.fill_in(form);
  tell_grader(form);
  if (!form.problem.empty()) return;
  const cl::CommandQueue queue(context);
  const cl_int error = clEnqueueNDRangeKernel(
      queue(), kernel(), asked.global.size(), nullptr, asked.global.data(),
      asked.local.empty() ? nullptr : asked.local.data(), 0, nullptr, nullptr);
  if (error != CL_SUCCESS) throw cl::Error(error);
  queue.finish();
}

}  // namespace

int run_experiment() {
  try {
    experiment(std::get<Experiment>(hear_grader().value()));
    return EXIT_SUCCESS;
  } catch (const cl::Error&) {
    return EXIT_FAILURE;  // The tracer has told of the call.
  }
}

}  // namespace cltutor::probe
