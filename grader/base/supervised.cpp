#include "base/supervised.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "base/error.hpp"

namespace cltutor {
namespace {

constexpr std::size_t kept_output_bytes = 1 * mebibyte;
constexpr std::chrono::milliseconds look_interval(200);
constexpr std::size_t notable_growth = 8 * mebibyte;

// Time that is not counted still ends the wait, after this many times the limit.
constexpr double patience_factor = 10;
constexpr double tool_patience_factor = 3;
// If our own looks are further apart, we were stopped ourselves, and know nothing of the time.
constexpr double longest_look_seconds = 1;

double seconds_of(std::chrono::steady_clock::duration span) {
  return std::chrono::duration<double>(span).count();
}

/// One read. Closes `source` at its end.
std::string read_some(Descriptor& source) {
  std::array<char, 65536> block;
  const ssize_t size = read(source.get(), block.data(), block.size());
  if (size > 0) return {block.data(), static_cast<std::size_t>(size)};
  source = Descriptor();
  return "";
}

}  // namespace

std::string Ending::mishap() const {
  if (cause == Cause::stalled) return "got no time to run: the machine is overloaded or stuck";
  switch (exit.signal) {
    case SIGKILL:
      return "was killed from outside, as happens when the machine runs out of memory";
    case SIGTERM:
    case SIGINT:
    case SIGQUIT:
    case SIGHUP:
    case SIGUSR1:
    case SIGUSR2:
    case SIGXCPU:
    case SIGXFSZ:
      return fmt::format("was ended from outside ({})", strsignal(exit.signal));
    default:
      return "";
  }
}

Supervised::Supervised(Command command, const Limits& limits, Output output) {
  Descriptor their_channel;
  std::tie(channel_, their_channel) = socket_pair(command.words.at(0));
  command.inherited.insert(command.inherited.begin(), their_channel.get());

  Descriptor their_output;
  if (output == Output::collect) {
    std::array ends = os::new_pipe();
    if (!ends[0]) throw Error("cannot start {}: too many files are open", command.words.at(0));
    printed_ = std::move(ends[0]);
    their_output = std::move(ends[1]);
  }
  command.output = output == Output::pass_to_stderr ? STDERR_FILENO : their_output.get();
  process_.emplace(command);
  allow(limits);
}

Supervised::~Supervised() {
  const auto [first_bytes, gives_way] = limits_.shared;
  if (first_bytes != nullptr && !gives_way) *first_bytes = 0;
}

void Supervised::allow(const Limits& limits) {
  limits_ = limits;
  output_.clear();
  output_bytes_ = 0;
  message_bytes_ = 0;
  extend_time();
}

void Supervised::extend_time() {
  charged_seconds_ = asleep_seconds_ = held_up_seconds_ = 0;
  last_look_ = Clock::now();
}

void Supervised::send(std::string_view line) {
  // A program that has died is noticed by the next `receive`.
  const std::string framed = std::string(line) + '\n';
  ::send(channel_.get(), framed.data(), framed.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
}

void Supervised::send_waiting(std::string_view line) {
  const std::string framed = std::string(line) + '\n';
  ::send(channel_.get(), framed.data(), framed.size(), MSG_NOSIGNAL);
}

bool Supervised::read_available(int milliseconds) {
  std::array<pollfd, 2> sources{{{channel_.get(), POLLIN, 0}, {printed_.get(), POLLIN, 0}}};
  if (poll(sources.data(), sources.size(), milliseconds) <= 0) return false;
  if (sources[0].revents != 0) {
    const std::string block = read_some(channel_);
    message_bytes_ += block.size();
    incoming_ += block;
  }
  if (sources[1].revents != 0) {
    const std::string block = read_some(printed_);
    output_bytes_ += block.size();
    if (output_.size() < kept_output_bytes) output_ += block;
  }
  return true;
}

std::optional<std::string> Supervised::take_line() {
  const std::size_t end = incoming_.find('\n', scanned_);
  if (end == std::string::npos) {
    scanned_ = incoming_.size();
    return std::nullopt;
  }
  std::string line = incoming_.substr(0, end);
  incoming_.erase(0, end + 1);
  scanned_ = 0;
  return line;
}

void Supervised::count_time(const Consumption& usage, double passed) {
  const double computed = usage.cpu_seconds - std::exchange(cpu_seconds_, usage.cpu_seconds);
  // Machines differ widely in how fast they hand out pages and disk blocks. A program that keeps
  // taking them must meet that limit everywhere, and not the clock on a slow machine.
  const std::size_t taken = usage.resident_bytes + std::min(usage.disk_bytes, limits_.disk_bytes);
  if (taken >= most_taken_ + notable_growth) {
    most_taken_ = taken;
    return;
  }
  const double busy = std::clamp(computed, 0.0, passed);
  charged_seconds_ += busy;
  if (usage.is_awake || !limits_.pays_for_sleep) {
    held_up_seconds_ += passed - busy;
  } else {
    (busy > 0 ? asleep_seconds_ : charged_seconds_) += passed - busy;
  }
}

void Supervised::share_memory(std::size_t bytes) const {
  const auto [first_bytes, gives_way] = limits_.shared;
  if (first_bytes == nullptr) return;
  if (!gives_way) *first_bytes = bytes;
  if (gives_way && bytes + *first_bytes > limits_.memory_bytes) throw GaveWay();
}

std::optional<Ending::Cause> Supervised::exceeded_limit() {
  if (output_bytes_ > limits_.output_bytes) return Ending::Cause::output;
  if (message_bytes_ > limits_.message_bytes) return Ending::Cause::messages;
  const Clock::time_point now = Clock::now();
  if (now - last_look_ < look_interval) return std::nullopt;

  const Consumption usage = process_->usage();
  count_time(usage,
             std::min(seconds_of(now - std::exchange(last_look_, now)), longest_look_seconds));
  if (usage.processes > limits_.processes) return Ending::Cause::processes;
  if (usage.disk_bytes > limits_.disk_bytes) return Ending::Cause::disk;
  if (usage.resident_bytes > limits_.memory_bytes) return Ending::Cause::memory;
  share_memory(usage.resident_bytes);

  const double patience =
      (limits_.pays_for_sleep ? patience_factor : tool_patience_factor) * limits_.seconds;
  if (held_up_seconds_ > patience) return Ending::Cause::stalled;
  if (charged_seconds_ <= limits_.seconds && charged_seconds_ + asleep_seconds_ <= patience) {
    return std::nullopt;
  }
  const bool busy_printing = output_bytes_ > limits_.output_bytes / 16;
  return busy_printing ? Ending::Cause::output : Ending::Cause::time;
}

std::variant<std::string, Ending> Supervised::receive() {
  for (;;) {
    if (auto line = take_line()) return std::move(*line);
    throw_if_interrupted();
    if (const auto cause = exceeded_limit()) return Ending{.cause = *cause};
    const std::optional<Exit> exit = process_->exit();
    const bool about_to_exit = !channel_ && !printed_;
    if (!read_available(exit ? 0 : about_to_exit ? 1 : 50) && exit) return Ending{.exit = *exit};
  }
}

std::optional<std::string> Supervised::receive_within(std::chrono::milliseconds patience) {
  const Clock::time_point deadline = Clock::now() + patience;
  while (Clock::now() < deadline) {
    if (auto line = take_line()) return line;
    if (!channel_) break;
    read_available(10);
  }
  return std::nullopt;
}

bool ToolResult::succeeded() const {
  return ending.cause == Ending::Cause::exited && ending.exit.status == 0 &&
         ending.exit.signal == 0;
}

ToolResult run_tool(const Command& command, const Limits& limits) {
  Supervised tool(command, limits);
  for (;;) {
    const auto next = tool.receive();
    if (const auto* ending = std::get_if<Ending>(&next)) return {*ending, tool.output()};
  }
}

}  // namespace cltutor
