#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sturdyboost {

struct EncoderRequest {
  /// As given in `TrainSettings::encoder`.
  std::string_view name;
  /// A few hundred at a time.
  std::span<const std::string_view> texts;
  /// True in training. A model never causes a download.
  bool may_download = false;
  std::size_t threads = 1;
};

struct Encoding {
  /// `width` numbers for each text.
  std::vector<float> values;
  std::size_t width = 0;
  /// Differs between encoders that give different vectors. A model refuses any but its own.
  std::string fingerprint;
};

using TextEncoder = std::function<Encoding(const EncoderRequest&)>;

/// Gives the process a way to run pretrained encoders, before any model needs one. The library has
/// none of its own; the Python package sets one.
void set_text_encoder(TextEncoder encoder);

}  // namespace sturdyboost
