// cltutor-workbench, to which cltutor hands `serve`.
#include "cli/main.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "workbench/browser.hpp"
#include "workbench/routes.hpp"

namespace cltutor::cli {
namespace {

std::atomic<bool> is_stopping = false;

/// The usual flag for Ctrl-C is the workbench's way to cancel one check.
void stop_on_signals() {
  const auto stop = [](int) { is_stopping = true; };
  for (const int signal : {SIGINT, SIGTERM, SIGQUIT}) std::signal(signal, stop);
  if (std::signal(SIGHUP, stop) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  std::signal(SIGPIPE, [](int) {});  // A tab was closed. Children would inherit SIG_IGN.
}

/// A browser keeps unsaved text by port, so the last one is taken again if it is free.
int listen_on(workbench::HttpServer& server, int asked, const Workspace& workspace) {
  const fs::path last = workspace.own_folder() / "port";
  if (asked != 0 && !server.bind(asked))
    throw Error("port {} is taken, or needs root. Name another, or leave --port out.", asked);
  const int before = fs::exists(last) ? std::atoi(read_file(last).c_str()) : 0;
  if (asked == 0 && !(before > 0 && before < 65536 && server.bind(before)) && !server.bind(0))
    throw Error("no port of 127.0.0.1 is free");
  if (before == 0 || asked == 0) write_file(last, std::to_string(server.port()));
  return server.port();
}

struct Serve {
  int port = 0;
  bool stays_in_terminal = false;
  std::vector<std::string> hosts;
  std::string device;

  void declare(Options& options) {
    options.app.add_option("--port", port, "By default, a free one")
        ->check(CLI::Range(0, 65535).description(""));
    options.app.add_flag("--no-browser", stays_in_terminal, "Only print the address");
    options.list("--allow-host", hosts, "A name, beside localhost, by which a proxy is reached")
        ->envname("CLTUTOR_ALLOW_HOST");
    options.device(device);
  }

  int run(Context& context) const {
    const workbench::Gate gate(environment("CLTUTOR_TOKEN"), hosts);
    unsetenv("CLTUTOR_TOKEN");
    const Workspace workspace = context.workspace();
    context.fill(workspace);
    workbench::HttpServer server;
    const std::string address =
        fmt::format("http://127.0.0.1:{}/{}/", listen_on(server, port, workspace), gate.token());
    stop_on_signals();
    context.say(fmt::format(
        "{}\nThat is your workbench. Whoever has the whole address can run code as you, so keep it "
        "to yourself.\nYour files are in {}. Ctrl-C ends it.\n",
        address, shown_path(workspace.root())));
    // Before any other child: from then on, we adopt orphans and end them.
    if (!stays_in_terminal) workbench::open_in_browser(address, workspace.own_folder());

    workbench::Routes routes({context.course(), workspace, context.builder(), context.view(),
                              [&] { return context.check_options(device); }},
                             gate);
    server.start([&](const workbench::Request& request) { return gate.refusal(request); },
                 [&](const workbench::Request& request) { return routes.answer(request); });
    while (!is_stopping) {
      routes.look_for_saves();
      std::this_thread::sleep_for(save_look_interval);
    }
    routes.close();
    server.stop();
    return passed;
  }
};

}  // namespace
}  // namespace cltutor::cli

int main(int count, char** words) {
  using namespace cltutor::cli;
  return run_program(count, words,
                     [](CommandLine& line) { line.add<Serve>("serve", about_serve); });
}
