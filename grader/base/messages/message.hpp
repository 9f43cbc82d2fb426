#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/messages/call.hpp"
#include "base/messages/plan.hpp"
#include "base/messages/playground.hpp"
#include "base/messages/trace.hpp"
#include "base/shared_file.hpp"

namespace cltutor {

using AnyMessage =
    std::variant<Died, Setup, Case, Call, Returned, Judged, Ready, Device, Fault, ApiFailure,
                 Started, BufferMade, Transfer, Launch, ProgramBuilt, Waited, AskedDeviceKind,
                 LaunchTraffic, Simulated, SimulatorGaveUp, CommandQueued, CommandRan, WantsTrace,
                 AskedTimes, Plan, Recording, Experiment, ExperimentForm>;

/// A line between the grader and a child. Both ends come from one build, so this is no stored
/// format. To copy so large a variant takes thousands of functions, which are compiled only once.
struct Message : AnyMessage {
  using AnyMessage::AnyMessage;
  Message();
  Message(const Message& other);
  Message(Message&& other) noexcept;
  Message& operator=(const Message& other);
  Message& operator=(Message&& other) noexcept;
  ~Message();
};

using Trace = std::vector<Message>;

std::string encode(const Message& message);

/// Nothing if the line is not a message: the student's process can send anything.
std::optional<Message> decode(std::string_view line);

/// As a string of JSON, with its quotes.
std::string json_string(const std::string& text);

/// For children. Safe from any thread.
void tell_grader(const Message& message);

/// For children. Nothing once the grader has hung up.
std::optional<Message> hear_grader();

/// For children: the file that carries arguments and outputs.
SharedFile& exchange_file();

/// The setup that this process was started with.
const Setup& child_setup();

/// The events of one type, in order.
template <typename Event>
std::vector<Event> events_of(const Trace& trace) {
  std::vector<Event> events;
  for (const Message& message : trace) {
    if (const auto* event = std::get_if<Event>(&message)) events.push_back(*event);
  }
  return events;
}

}  // namespace cltutor
