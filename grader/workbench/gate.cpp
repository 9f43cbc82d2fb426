#include "workbench/gate.hpp"

#include <random>

#include "base/error.hpp"
#include "base/text.hpp"

namespace cltutor::workbench {
namespace {

constexpr std::size_t max_path_bytes = 2000;
constexpr std::string_view name_letters = "abcdefghijklmnopqrstuvwxyz0123456789-_";

/// Empty unless it is a name or an address, with at most a port after it.
std::string without_port(const std::string& host) {
  const std::size_t end =
      host.starts_with("[::1]")
          ? 5
          : std::min(host.find_first_not_of(std::string(name_letters) + '.'), host.size());
  const bool has_port = end + 1 < host.size() && host[end] == ':' &&
                        host.find_first_not_of("0123456789", end + 1) == std::string::npos;
  return end == host.size() || has_port ? host.substr(0, end) : "";
}

bool is_loopback(const std::string& name) {
  return name == "127.0.0.1" || name == "localhost" || name == "[::1]";
}

/// "host:port" of an address.
std::string authority_of(const std::string& address) {
  const std::size_t start = address.starts_with("http://")    ? 7
                            : address.starts_with("https://") ? 8
                                                              : 0;
  return address.substr(start, address.find('/', start) - start);
}

/// Its time tells nothing of how much is right.
bool is_same_secret(std::string_view one, std::string_view other) {
  unsigned difference = one.size() == other.size() ? 0 : 1;
  for (std::size_t i = 0; i < std::min(one.size(), other.size()); ++i)
    difference |= one[i] ^ other[i];
  return difference == 0;
}

}  // namespace

Gate::Gate(std::string token, const std::vector<std::string>& hosts) : token_(std::move(token)) {
  constexpr std::size_t shortest = 24;
  if (token_.empty()) {
    std::random_device random("/dev/urandom");
    token_ = fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
  }
  if (token_.size() < shortest ||
      lower_case(token_).find_first_not_of(name_letters) != std::string::npos)
    throw Error("CLTUTOR_TOKEN needs at least {} letters or digits, and no other signs", +shortest);
  for (const std::string& each : hosts) {
    const std::string name = without_port(authority_of(lower_case(trim(each))));
    if (name.empty())
      throw Error("--allow-host takes whole names, such as hub.example.edu, and not `{}`", each);
    hosts_.insert(name);
  }
}

std::optional<std::string> Gate::inner_path(const std::string& path) const {
  for (std::size_t start = 0, end = 0; start < path.size(); start = end + 1) {
    end = std::min(path.find('/', start), path.size());
    if (is_same_secret(std::string_view(path).substr(start, end - start), token_))
      return path.substr(end);
  }
  return std::nullopt;
}

bool Gate::is_own_page(const std::string& origin, const std::string& host) const {
  const std::string authority = authority_of(origin);
  if (origin != "http://" + authority && origin != "https://" + authority) return false;
  // Some proxies put our own address, or their name without its port, in the place of the
  // browser's.
  const std::string name = without_port(authority);
  return authority == host ||
         (hosts_.contains(name) && (name == host || is_loopback(without_port(host))));
}

std::optional<Reply> Gate::refusal(const Request& request) const {
  const auto refuse = [](int status, const std::string& why) {
    return Reply{
        .status = status, .body = why + '\n', .headers = {{"X-Content-Type-Options", "nosniff"}}};
  };
  if (request.path.size() > max_path_bytes) return refuse(414, "That address is too long.");
  const std::string host = lower_case(request.header("host"));
  if (const std::string name = without_port(host); !is_loopback(name) && !hosts_.contains(name)) {
    return refuse(403,
                  fmt::format("The workbench does not answer to the name `{}`. If that is your "
                              "proxy's, start `cltutor serve` with --allow-host and the name.",
                              name));
  }
  if (!inner_path(request.path)) {
    return refuse(403,
                  "This address lacks the workbench's token, which is new at each start. Open "
                  "the whole address that `cltutor serve` has printed.");
  }
  const bool is_post = request.method == "POST";
  const std::string site = request.header("sec-fetch-site");
  const bool is_from_elsewhere =
      site.ends_with("-site") && (is_post || request.header("sec-fetch-mode") != "navigate");
  if (is_from_elsewhere || (request.headers.contains("origin") &&
                            !is_own_page(lower_case(request.header("origin")), host))) {
    return refuse(403,
                  "Only the workbench's own page may ask this. If a proxy stands between, "
                  "start `cltutor serve` with --allow-host and its name.");
  }
  if (!is_post && request.method != "GET" && request.method != "HEAD")
    return refuse(405, "The workbench takes GET and POST.");
  if (is_post && !lower_case(request.header("content-type")).starts_with("application/json"))
    return refuse(415, "The workbench takes JSON.");
  // The library holds neither of these to its limit.
  if (is_post && (!request.headers.contains("content-length") ||
                  request.headers.contains("content-encoding") ||
                  request.headers.contains("transfer-encoding")))
    return refuse(411, "The workbench takes plain requests of a known length.");
  return std::nullopt;
}

}  // namespace cltutor::workbench
