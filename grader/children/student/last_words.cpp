#include <cxxabi.h>
#include <unistd.h>

#include <array>
#include <cinttypes>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string_view>

#include "children/student/control.hpp"
#include "children/student/mappings.hpp"

namespace cltutor::tracer {
namespace {

/// Sends a `Died` without allocating: the heap may be what is broken.
void send_stack(int signal) {
  static_assert(std::is_same_v<std::variant_alternative_t<0, AnyMessage>, Died>);
  std::array<std::uint64_t, 16> frames{};
  std::array<char, 512> line{};
  int size =
      std::snprintf(line.data(), line.size(), "\n[0,[%d,\"\",false,[\"\",0,0,\"\",[0", signal);
  for (const std::uint64_t frame : std::span(frames).first(executable_frames(frames))) {
    size += std::snprintf(&line.at(size), line.size() - size, ",%" PRIu64, frame);
  }
  size += std::snprintf(&line.at(size), line.size() - size, "]]]]\n");
  [[maybe_unused]] const ssize_t sent = write(channel_descriptor, line.data(), size);
}

void on_signal(int signal, siginfo_t* info, void* /*context*/) {
  if (signal == SIGSEGV && forgive_mapping_access(info->si_addr)) return;
  // A fault of our own must not count against the program.
  if (bridge().is_in_kernel && signal != SIGXCPU) give_up("the simulator crashed on this kernel");
  send_stack(signal);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Nothing catches the student's exceptions, so the stack is still that of the `throw`.
[[noreturn]] void on_uncaught_exception() {
  Died died{.exception = "std::terminate was called", .place = here()};
  if (const std::type_info* const type = abi::__cxa_current_exception_type()) {
    const char* const name = abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr);
    died.exception = name == nullptr ? type->name() : name;
    died.opencl_exception = died.exception.starts_with("cl::");
    try {
      throw;
    } catch (const std::exception& exception) {
      died.exception += std::string(": ") + exception.what();
    } catch (...) {  // Its type is all that we know.
    }
  }
  const bool is_ours = locks_held > 0 || died.place.frames.empty();
  if (simulating() && is_ours) give_up("the simulator failed with " + died.exception);
  tell_grader(died);
  std::fflush(nullptr);
  _exit(1);
}

}  // namespace

void install_last_words() {
  if (child_setup().keeps_signals) return;
  here();  // The first backtrace loads a library, which a signal handler must not.

  // A stack of its own lets the handler run after a stack overflow.
  static std::array<std::byte, 1 << 18> handler_stack;
  const stack_t stack{
      .ss_sp = handler_stack.data(), .ss_flags = 0, .ss_size = handler_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  // The grader sends SIGXCPU to ask where a program is when its time is up.
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGXCPU}) {
    sigaction(signal, &action, nullptr);
  }
  std::set_terminate(on_uncaught_exception);

  static bool watching_exit = false;
  if (!child_setup().whole_program && !std::exchange(watching_exit, true)) {
    std::atexit([] { send_stack(0); });
  }
}

}  // namespace cltutor::tracer
