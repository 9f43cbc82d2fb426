#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/messages/message.hpp"
#include "simulator/code.hpp"
#include "simulator/footprint.hpp"
#include "simulator/zeroed.hpp"

namespace cltutor::simulator {
struct Shadow;
}

/// What the tracer and the simulator share. They live in one process: the tracer sees the API
/// calls, and the simulator sees the accesses.
namespace cltutor::tracer {

using simulator::defined;
using simulator::never_written;
using simulator::Origin;

/// The store that last wrote a byte.
struct Writer {
  std::uint32_t launch = 0;  ///< Counted from 1 in the bridge's `stores`; 0 is none.
  std::uint32_t site = 0;
  std::uint64_t item = 0;
  std::uint64_t tick = 0;

  bool operator==(const Writer&) const = default;
};

/// The memory behind a buffer or image, and behind its sub-buffers.
struct Storage {
  int id = 0;
  std::size_t bytes = 0;
  Place made{};
  std::uint64_t flags = 0;
  std::string argument{};  ///< The function argument whose data was put here, if known.
  std::string argument_type{};
  std::byte* host = nullptr;        ///< With CL_MEM_USE_HOST_PTR, and for SVM.
  std::vector<std::byte> synced{};  ///< What `host` held when the device last looked.
  bool is_svm = false;

  // In the simulator.
  simulator::Zeroed<std::byte> data{};
  std::vector<Origin> origins{};  ///< One for each byte. Empty while all are defined.
  std::vector<Writer> writers{};  ///< Likewise, if the rules ask who wrote an element.
  std::shared_ptr<simulator::Shadow> shadow{};
};

/// A `cl_mem`.
struct Memory {
  std::shared_ptr<Storage> storage;
  std::size_t offset = 0;
  std::size_t bytes = 0;
  std::uint64_t flags = 0;
  int references = 1;

  [[nodiscard]] Extent extent() const { return {storage->id, offset, offset + bytes}; }
};

/// Where a program's text came from.
struct Source {
  std::string text{};
  std::string options{};
  std::string file{};    ///< Empty if it is not the exercise's kernel file.
  int lines_before = 0;  ///< Put ahead of the file's text by the host.
  Place made{};
  std::string digest{};  ///< Of text and options.

  /// `line` counts within `text`.
  [[nodiscard]] Place place_at(int line, int column = 0) const {
    if (file.empty() || line <= lines_before)
      return {.line = line, .column = column, .frames = made.frames};
    return {.file = file, .line = line - lines_before, .column = column};
  }
};

struct RunningLaunch {
  Launch launch;
  std::shared_ptr<const Source> source;
  std::vector<std::shared_ptr<const Memory>> arguments;  ///< Null where it is not a buffer.
  bool is_chosen = true;  ///< Otherwise its races and its traffic are not looked at.
};

struct Bridge {
  Rules rules{.mode = Mode::strict};
  /// The simulator fills it in, or for an image of a buffer puts that buffer's in its place.
  std::shared_ptr<Storage> being_made;
  const RunningLaunch* launch = nullptr;
  bool is_in_kernel = false;
  std::map<const std::byte*, std::shared_ptr<Storage>> svm;  ///< By the host's address.
  bool asked_for_doubles = false;  ///< The program has asked whether the device has them.
  Footprint footprint;             ///< Of the command that is running.

  // Of this call.
  std::size_t lanes = child_setup().profile.lanes;  ///< Of a warp, and so of a sub-group.
  std::uint64_t steps = 0;
  std::vector<Fault> origins;  ///< What to report if the value of each origin is used.
  /// What each launch tells of the store that wrote a byte of a storage.
  std::vector<std::function<Fault(const Writer&, int storage, std::size_t byte)>> stores;
  std::size_t launches = 0;           ///< Of the case.
  std::vector<LaunchMoment> moments;  ///< Of the running launch, that may become findings.

  [[nodiscard]] bool counts() const {
    return rules.mode == Mode::traffic || rules.mode == Mode::inspect;
  }
  [[nodiscard]] bool forgives(Code code) const { return rules.forgiven == code; }
};

Bridge& bridge();

/// Sends a fault to the grader, once per kind and place in each call.
void report(const Fault& fault);

/// These bytes go to the host.
void note_download(const Storage& storage, std::size_t offset, std::size_t bytes);

// For the plan of a project: these bytes change, and no kernel does it.
void plan_upload(const Storage& storage, std::size_t offset, std::span<const std::byte> data);
void plan_copy(const Storage& target, std::size_t to, const Storage& source, std::size_t from,
               std::size_t bytes);
void plan_fill(const Storage& storage, std::size_t offset, std::size_t bytes,
               std::span<const std::byte> pattern);

/// Tells the grader that simulation cannot go on, and ends the process.
[[noreturn]] void give_up(const std::string& reason);

}  // namespace cltutor::tracer
