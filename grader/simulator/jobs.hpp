#pragma once

#include <cstring>
#include <stdexcept>
#include <string_view>
#include <type_traits>

#include "simulator/code.hpp"

/// What the simulator asks of its compiler. That is a program of its own, so that LLVM stays out of
/// a process that may have another one.
namespace cltutor::simulator {

struct NamedText {
  std::string name{};
  std::string text{};

  auto fields() { return std::tie(name, text); }
};

struct Job {
  /// `build` takes the source, or else links the inputs. The last two are about one kernel.
  enum class Task : std::uint8_t { build, lower, find_spills };

  Task task = Task::build;
  std::string source{};
  std::string options{};
  std::vector<NamedText> headers{};
  std::vector<std::string> inputs{};  ///< LLVM bitcode or SPIR-V.
  bool is_executable = true;
  std::string kernel{};
  std::size_t lanes = 32;
  std::vector<std::string> lacks{};  ///< Of the `offers`.
  bool names_variables = false;      ///< For the viewer.

  auto fields() {
    return std::tie(task, source, options, headers, inputs, is_executable, kernel, lanes, lacks,
                    names_variables);
  }
};

struct SpilledArray {
  Site site{};
  std::string name{};
  std::size_t bytes = 0;

  auto fields() { return std::tie(site, name, bytes); }
};

struct Product {
  enum class Status : std::uint8_t { done, bad_code, bad_options, broken_tool };

  Status status = Status::done;
  std::string log{};
  Module module{};
  std::vector<KernelCode> kernels{};  ///< A small program's come with its build.
  std::vector<SpilledArray> spills{};

  auto fields() { return std::tie(status, log, module, kernels, spills); }
};

/// The name that the compiler has for a program's own text.
constexpr const char* source_name = "input.cl";
/// How a module of SPIR-V starts.
constexpr std::string_view spirv_mark = "\x03\x02\x23\x07";

/// Both ends come from one build, so plain values travel as their bytes.
template <typename T>
void pack(T& value, std::string& bytes) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (requires { value.fields(); }) {
    std::apply([&](auto&... field) { (pack(field, bytes), ...); }, value.fields());
  } else {
    std::size_t size = value.size();
    pack(size, bytes);
    if constexpr (std::is_same_v<T, std::string>) {
      bytes += value;
    } else {
      for (auto& element : value) pack(element, bytes);
    }
  }
}

template <typename T>
void unpack(T& value, std::string_view& bytes) {
  const auto take = [&](std::size_t size) {
    if (size > bytes.size()) throw std::length_error("the answer is cut short");
    const std::string_view taken = bytes.substr(0, size);
    bytes.remove_prefix(size);
    return taken;
  };
  if constexpr (std::is_trivially_copyable_v<T>) {
    std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
  } else if constexpr (requires { value.fields(); }) {
    std::apply([&](auto&... field) { (unpack(field, bytes), ...); }, value.fields());
  } else {
    std::size_t size = 0;
    unpack(size, bytes);
    if constexpr (std::is_same_v<T, std::string>) {
      value = take(size);
    } else {
      for (value.clear(); size > 0; --size) unpack(value.emplace_back(), bytes);
    }
  }
}

}  // namespace cltutor::simulator
