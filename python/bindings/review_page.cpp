// The review's page, and its socket from `sturdyboost._host_server`.

#include "report/review_views/review_page.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>

#include "bindings.hpp"
#include "report/notebook.hpp"

namespace sturdyboost::python {
namespace {

class PythonServer final : public WebServer {
 public:
  explicit PythonServer(nb::object server)
      : port_(nb::cast<int>(server.attr("server_address")[1])), server_(std::move(server)) {}
  ~PythonServer() override {
    const nb::gil_scoped_acquire lock;
    try {
      server_.attr("stop")();
    } catch (nb::python_error& error) {
      error.discard_as_unraisable(server_);
    }
    server_.reset();
  }

  [[nodiscard]] int port() const override { return port_; }

 private:
  int port_;
  nb::object server_;
};

std::unique_ptr<WebServer> serve_with_python(int port, WebHandler handler) {
  const auto respond = [handler = std::move(handler)](std::string method, std::string target,
                                                      std::string host, std::string origin,
                                                      const nb::bytes& body) {
    const WebRequest request{std::move(method), std::move(target), std::move(host),
                             std::move(origin), std::string(body.c_str(), body.size())};
    WebResponse reply = [&] {
      const nb::gil_scoped_release unlock;
      return handler(request);
    }();
    reply.headers.emplace_back("Content-Type", reply.content_type);
    return nb::make_tuple(reply.status, reply.headers,
                          nb::bytes(reply.body.data(), reply.body.size()));
  };
  const nb::gil_scoped_acquire lock;
  const auto start = nb::module_::import_("sturdyboost._host_server").attr("start");
  nb::object server = start(port, nb::cpp_function(respond));
  return server.is_none() ? nullptr : std::make_unique<PythonServer>(std::move(server));
}

/// Python must `close` it: a request that is under way may need the interpreter lock to finish.
struct OpenPage {
  std::unique_ptr<ReviewPage> page;
  std::string address;

  void close() {
    std::unique_ptr<ReviewPage> closing = std::move(page);
    const nb::gil_scoped_release unlock;
    closing.reset();
  }
};

OpenPage open_page(const Review& review, const std::filesystem::path& state, std::string reviewer,
                   std::size_t batch, int threads, int port) {
  Review served = review.snapshot();
  served.attach(state);
  auto page = frame_page(std::move(served), {std::move(reviewer), batch, threads}, port);
  std::string address = page->address();
  return {std::move(page), std::move(address)};
}

}  // namespace

void bind_review_page(nb::module_& module) {
  set_web_server(serve_with_python);
  module.attr("LOOPBACK") = kLoopback;
  module.attr("MOST_REQUEST_BYTES") = kMostRequestBytes;
  nb::class_<OpenPage>(module, "OpenPage")
      .def_ro("address", &OpenPage::address)
      .def("view", [](const OpenPage& self) { return live_notebook_view(self.address); })
      .def("close", &OpenPage::close);
  module.def("open_page", &open_page);
}

}  // namespace sturdyboost::python
