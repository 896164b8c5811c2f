#include "report/output/web_server.hpp"

#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <cstdint>

namespace sturdyboost {
namespace {

StartServer& host_server() {
  static StartServer start;
  return start;
}

}  // namespace

void set_web_server(StartServer start) { host_server() = std::move(start); }

void check_port(int port) {
  if (port < 0 || port > UINT16_MAX) {
    throw InputError(fmt::format("the port must be from 0 to {}, got {}", UINT16_MAX, port));
  }
}

std::unique_ptr<WebServer> start_web_server(int port, WebHandler handler) {
  check_port(port);
  if (auto server = host_server()(port, std::move(handler))) return server;
  throw InputError(
      fmt::format("cannot listen on {}:{}; choose another port, or none", kLoopback, port));
}

}  // namespace sturdyboost
