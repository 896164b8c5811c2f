#pragma once

#include "ingest/host.hpp"
#include "ingest/source.hpp"
#include "ingest/text_reader.hpp"

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace sturdyboost {

std::unique_ptr<TableSource> open_csv(TextReader text, const Opening& opening);
std::unique_ptr<TableSource> open_arff(TextReader text);
std::unique_ptr<TableSource> open_libsvm(TextReader text);
std::unique_ptr<TableSource> open_workbook(SharedBytes zip, const Opening& opening);
std::unique_ptr<TableSource> open_columnar(ColumnarFormat format, const std::string& path,
                                           SharedBytes contents);

/// Each takes the first lines of a file.
bool looks_like_arff(std::string_view text);
bool looks_like_libsvm(std::string_view text);

bool looks_like_workbook(std::span<const std::string> zip_members);

}  // namespace sturdyboost
