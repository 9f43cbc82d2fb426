#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace cltutor::workbench {

struct Request {
  std::string method{};
  std::string path{};                            ///< Decoded, and without its query.
  std::map<std::string, std::string> headers{};  ///< By their names in lower case.
  std::string body{};

  [[nodiscard]] std::string header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }
};

struct Reply {
  int status = 200;
  std::string type = "text/plain; charset=utf-8";
  std::string body{};
  std::map<std::string, std::string> headers{};
};

/// As much as all the files of a project can have.
constexpr std::size_t max_request_bytes = 16 << 20;

/// cpp-httplib on the loopback address. Its header is slow to compile, so only this includes it.
class HttpServer {
 public:
  HttpServer();
  ~HttpServer();

  /// 0 takes any free port. Returns whether it worked.
  bool bind(int port);
  [[nodiscard]] int port() const { return port_; }

  /// `screen` sees a request before its body is read, and may refuse it. Both are called from
  /// several threads.
  void start(std::function<std::optional<Reply>(const Request&)> screen,
             std::function<Reply(const Request&)> answer);
  /// Waits for the requests that are being answered.
  void stop();

 private:
  struct Library;
  std::unique_ptr<Library> library_;
  int port_ = 0;
};

}  // namespace cltutor::workbench
