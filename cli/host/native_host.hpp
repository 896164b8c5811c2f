#pragma once

#include "ingest/host.hpp"

namespace sturdyboost {

Host native_host();

std::shared_ptr<const Archiver> native_archiver();
std::unique_ptr<ColumnarFile> open_with_arrow(ColumnarFormat format, const std::string& path,
                                              const SharedBytes& contents);

}  // namespace sturdyboost
