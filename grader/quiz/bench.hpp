#pragma once

#include <optional>
#include <string_view>

#include "execute/run/runner.hpp"
#include "quiz/script.hpp"

namespace cltutor::quiz {

/// What the simulator and the tracer saw of one script.
struct Seen {
  Trace trace{};
  Numbers host{};  ///< Afterwards.
  std::vector<std::size_t> starts{};

  /// A word of the host's array for this buffer.
  [[nodiscard]] int word(int buffer, int index) const { return host.at(starts.at(buffer) + index); }
  /// Of the last launch.
  [[nodiscard]] const LaunchTraffic& traffic() const;
  /// The last line of the kernel that does this to the array of this name.
  [[nodiscard]] const LineTraffic& line(std::string_view array, Access access) const;
  /// That all work-items of all launches asked of global memory.
  [[nodiscard]] double global_bytes() const;
  /// In both directions together.
  [[nodiscard]] double bus_bytes() const;
  /// The first one with this code, or null.
  [[nodiscard]] const Fault* fault(Code code) const;
  [[nodiscard]] bool has(Code code) const { return fault(code) != nullptr; }
};

/// One simulator, which runs script after script, and builds each kernel once.
class Bench {
 public:
  static constexpr int lanes = 32;
  static constexpr int max_group_size = 1024;

  explicit Bench(const Kit& kit);

  /// A fault is an error of ours, unless it has the code that the question is about.
  Seen run(const Script& script, std::optional<Code> asked_about = std::nullopt);

 private:
  Runner runner_;
};

}  // namespace cltutor::quiz
