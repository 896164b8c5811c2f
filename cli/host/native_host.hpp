#pragma once

#include "ingest/host.hpp"
#include "report/output/page.hpp"

namespace sturdyboost {

Host native_host();
std::string render_with_inja(std::string_view name, const Json& data);

std::shared_ptr<const Archiver> native_archiver();
std::unique_ptr<ColumnarFile> open_with_arrow(ColumnarFormat format, const std::string& path,
                                              const SharedBytes& contents);

}  // namespace sturdyboost
