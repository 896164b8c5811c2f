#pragma once

#include <sturdyboost/table.hpp>

#include <cstddef>
#include <string>

#include "support/context.hpp"

namespace sturdyboost {

/// Which pretrained encoder a model needs.
struct EncoderName {
  /// Empty for none.
  std::string name;
  /// These two are known once it has run.
  std::string fingerprint = {};
  std::size_t width = 0;
};

/// A column of vectors for a column of text, in which an empty text is missing. If the encoder is
/// not yet known in full it may be downloaded, and is filled in.
Column encoded(const Column& texts, EncoderName& encoder, const Context& context);

}  // namespace sturdyboost
