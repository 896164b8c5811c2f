#include "commands/program.hpp"
#include "host/native_host.hpp"
#include "parser.hpp"

int main(int argc, char** argv) {
  using namespace sturdyboost;
  set_host(native_host());
  set_template_engine(render_with_inja);
  set_web_server(serve_with_httplib);
  return run_program([&](auto commands) { return parse_arguments(commands, argc, argv); });
}
