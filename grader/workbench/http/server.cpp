#include <httplib.h>

#include <future>

#include "base/text.hpp"
#include "workbench/http.hpp"

namespace cltutor::workbench {
namespace {

constexpr const char* loopback = "127.0.0.1";
/// Each tab in sight keeps one busy, as it waits for news.
constexpr std::size_t threads = 32;

Request request_of(const httplib::Request& given) {
  Request request{given.method, given.path, {}, given.body};
  for (const auto& [name, value] : given.headers) {
    std::string& own = request.headers[lower_case(name)];
    own += (own.empty() ? "" : ", ") + value;
  }
  return request;
}

void send(const Reply& reply, httplib::Response& response) {
  response.status = reply.status;
  for (const auto& [name, value] : reply.headers) response.set_header(name, value);
  // The library compresses a plain body, which on this address costs seconds and gains nothing.
  if (reply.body.empty()) return;
  response.set_content_provider(
      reply.body.size(), reply.type,
      [body = reply.body](std::size_t offset, std::size_t bytes, httplib::DataSink& sink) {
        const std::string_view part =
            std::string_view(body).substr(std::min(offset, body.size()), bytes);
        return !part.empty() && sink.write(part.data(), part.size());
      });
}

}  // namespace

struct HttpServer::Library {
  httplib::Server server;
  std::future<bool> listening;
};

HttpServer::HttpServer() : library_(std::make_unique<Library>()) {}

HttpServer::~HttpServer() {
  stop();
}

bool HttpServer::bind(int port) {
  library_ = std::make_unique<Library>();
  httplib::Server& server = library_->server;
  // The library's own choice, SO_REUSEPORT, would let a second server share the port.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server.set_tcp_nodelay(true);
  port_ = port == 0                             ? server.bind_to_any_port(loopback)
          : server.bind_to_port(loopback, port) ? port
                                                : 0;
  return port_ > 0;
}

void HttpServer::start(std::function<std::optional<Reply>(const Request&)> screen,
                       std::function<Reply(const Request&)> answer) {
  httplib::Server& server = library_->server;
  server.new_task_queue = [] { return new httplib::ThreadPool(threads); };
  // The body of a refused request is not read, and must not pass for the next request.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(1);
  server.set_payload_max_length(max_request_bytes);
  server.set_pre_routing_handler([screen = std::move(screen), answer](const httplib::Request& given,
                                                                      httplib::Response& response) {
    const Request request = request_of(given);
    const std::optional<Reply> refusal = screen(request);
    if (!refusal && given.method == "POST") return httplib::Server::HandlerResponse::Unhandled;
    send(refusal ? *refusal : answer(request), response);
    return httplib::Server::HandlerResponse::Handled;
  });
  server.Post(".*", [answer = std::move(answer)](const httplib::Request& given,
                                                 httplib::Response& response) {
    send(answer(request_of(given)), response);
  });
  library_->listening =
      std::async(std::launch::async, [&server] { return server.listen_after_bind(); });
}

void HttpServer::stop() {
  std::future<bool>& listening = library_->listening;
  // A server that has not begun to listen ignores `stop`.
  while (listening.valid() && !library_->server.is_running() &&
         listening.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
  }
  library_->server.stop();
  listening = {};
}

}  // namespace cltutor::workbench
