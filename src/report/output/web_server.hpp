#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

/// The listening socket, which is a host's: cpp-httplib in the native command, and http.server in
/// the Python package. A host passes on every GET and POST as it came, and checks nothing.
namespace sturdyboost {

struct WebRequest {
  std::string method;
  /// The path and query, undecoded.
  std::string target;
  /// The headers of those names, or empty.
  std::string host;
  std::string origin;
  std::string body;
};

struct WebResponse {
  int status = 200;
  std::string content_type = {};
  std::string body = {};
  std::vector<std::pair<std::string, std::string>> headers = {};
};

/// Is called on the server's threads, several at once, and does not throw. A call may outlast the
/// server, so it must own what it uses.
using WebHandler = std::function<WebResponse(const WebRequest&)>;

/// Serves until it is destroyed.
class WebServer {
 public:
  virtual ~WebServer() = default;
  [[nodiscard]] virtual int port() const = 0;
};

inline constexpr const char* kLoopback = "127.0.0.1";
inline constexpr std::size_t kMostRequestBytes = std::size_t{1} << 16U;

/// Listens on `kLoopback`, at any free port for 0. Null if the port cannot be had.
using StartServer = std::function<std::unique_ptr<WebServer>(int port, WebHandler handler)>;
void set_web_server(StartServer start);
void check_port(int port);
/// Throws where the host's function gives null.
std::unique_ptr<WebServer> start_web_server(int port, WebHandler handler);

}  // namespace sturdyboost
