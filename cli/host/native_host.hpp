#pragma once

#include "ingest/host.hpp"
#include "report/output/page.hpp"
#include "report/output/web_server.hpp"

namespace sturdyboost {

Host native_host();
std::string render_with_inja(std::string_view name, const Json& data);
std::unique_ptr<WebServer> serve_with_httplib(int port, WebHandler handler);

std::shared_ptr<const Archiver> native_archiver();
std::unique_ptr<ColumnarFile> open_with_arrow(ColumnarFormat format, const std::string& path,
                                              const SharedBytes& contents);

}  // namespace sturdyboost
