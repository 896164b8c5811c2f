#include "data/bins.hpp"

#include <fmt/format.h>
#include <sturdyboost/error.hpp>

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace sturdyboost {
namespace {

void refuse_text(const Column& column, std::size_t code) {
  for (std::size_t row = 0; row < column.rows(); ++row) {
    if (column.at(row) != static_cast<double>(code)) continue;
    throw InputError(fmt::format("column {} held numbers in training, but row {} has {}",
                                 in_quotes(column.name()), row + 1,
                                 in_quotes(column.categories()[code])));
  }
}

}  // namespace

BinCoder::BinCoder(const Feature& feature, std::span<const double> cuts)
    : categorical_(feature.kind == ColumnKind::kCategory), cuts_(cuts) {
  std::int32_t bin = 1;
  for (const std::string& category : feature.categories) categories_.add(category, bin++);
  for (const std::string& category : feature.pooled) categories_.add(category, bin);
}

BinCoder::Reader BinCoder::reader(const Column& column) const {
  Reader reader;
  reader.coder_ = this;
  reader.column_ = &column;
  if (column.kind() == ColumnKind::kVector) {
    throw InputError(fmt::format("column {} holds vectors, which it did not in training",
                                 in_quotes(column.name())));
  }
  if (!is_coded(column.kind())) return reader;
  reader.by_code_.resize(column.categories().size() + 1, kMissingBin);
  for (std::size_t code = 0; code < column.categories().size(); ++code) {
    const std::string& text = column.categories()[code];
    Bin& bin = reader.by_code_[code + 1];
    if (categorical_) {
      bin = static_cast<Bin>(categories_.find(text).value_or(kMissingBin));
    } else if (const auto number = parse_number(text)) {
      code_numbers({&*number, 1}, &bin);
    } else if (!text.empty()) {
      refuse_text(column, code);
    }
  }
  return reader;
}

void BinCoder::code_numbers(std::span<const double> values, Bin* out) const {
  if (!categorical_) return cuts_.find(values, out);
  for (const double value : values) {
    *out++ = static_cast<Bin>(categories_.find(value).value_or(kMissingBin));
  }
}

void BinCoder::Reader::read(RowRange rows, Bin* out) const {
  std::array<double, kBlockRows> buffer;
  const std::span<double> values = std::span(buffer).first(rows.size());
  column_->read(rows.begin, values);
  code(values, out);
}

void BinCoder::Reader::code(std::span<const double> values, Bin* out) const {
  if (by_code_.empty()) return coder_->code_numbers(values, out);
  std::ranges::transform(values, out, [bins = by_code_.data() + 1](double category) {
    return bins[static_cast<std::int32_t>(category)];
  });
}

Bin BinCoder::Reader::bin_of(double value) const {
  Bin bin = kMissingBin;
  code({&value, 1}, &bin);
  return bin;
}

}  // namespace sturdyboost
