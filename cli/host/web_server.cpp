#include "host/native_host.hpp"

#include <httplib.h>

#include <thread>

namespace sturdyboost {
namespace {

class HttplibServer final : public WebServer {
 public:
  HttplibServer(int port, WebHandler handler) {
    const auto pass_on = [handler = std::move(handler)](const httplib::Request& request,
                                                        httplib::Response& response) {
      WebResponse reply = handler({request.method, request.target, request.get_header_value("Host"),
                                   request.get_header_value("Origin"), request.body});
      response.status = reply.status;
      for (const auto& [name, value] : reply.headers) response.set_header(name, value);
      response.set_content(std::move(reply.body), reply.content_type);
    };
    server_.Get(".*", pass_on).Post(".*", pass_on);
    server_.set_payload_max_length(kMostRequestBytes).set_tcp_nodelay(true);
    // An idle connection would hold a thread, and hold up the end.
    server_.set_keep_alive_max_count(1).set_keep_alive_timeout(1);
    // The default, SO_REUSEPORT, would let two servers share a port.
    server_.set_socket_options(
        [](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
    if (port == 0) port_ = server_.bind_to_any_port(kLoopback);
    if (port != 0 && server_.bind_to_port(kLoopback, port)) port_ = port;
    if (port_ < 0) return;
    listener_ = std::jthread([this] { server_.listen_after_bind(); });
    server_.wait_until_ready();
  }
  ~HttplibServer() override { server_.stop(); }

  [[nodiscard]] int port() const override { return port_; }

 private:
  httplib::Server server_;
  int port_ = -1;
  std::jthread listener_;
};

}  // namespace

std::unique_ptr<WebServer> serve_with_httplib(int port, WebHandler handler) {
  auto server = std::make_unique<HttplibServer>(port, std::move(handler));
  return server->port() < 0 ? nullptr : std::move(server);
}

}  // namespace sturdyboost
