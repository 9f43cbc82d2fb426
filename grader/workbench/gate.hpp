#pragma once

#include <set>
#include <vector>

#include "workbench/http.hpp"

namespace cltutor::workbench {

/// Decides who is answered. The token is a part of the path and no cookie, since a browser sends a
/// host's cookies to all its ports, and so to other users' servers.
class Gate {
 public:
  /// With no token, it draws one. `hosts` are allowed beside the names of the loopback address.
  Gate(std::string token, const std::vector<std::string>& hosts);

  [[nodiscard]] const std::string& token() const { return token_; }
  [[nodiscard]] std::optional<Reply> refusal(const Request& request) const;
  /// What follows the token, such as "/api/state". Whatever a proxy leaves before it is ignored.
  [[nodiscard]] std::optional<std::string> inner_path(const std::string& path) const;

 private:
  [[nodiscard]] bool is_own_page(const std::string& origin, const std::string& host) const;

  std::string token_;
  std::set<std::string> hosts_;
};

}  // namespace cltutor::workbench
