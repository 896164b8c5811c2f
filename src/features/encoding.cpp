#include "features/encoding.hpp"

#include <fmt/format.h>
#include <sturdyboost/encoder.hpp>
#include <sturdyboost/error.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/buffer.hpp"
#include "support/text.hpp"

namespace sturdyboost {
namespace {

TextEncoder& current_encoder() {
  static TextEncoder encoder = [](const EncoderRequest& request) -> Encoding {
    throw InputError(fmt::format(
        "the encoder {} is needed, and this program cannot run one; install the command with: "
        "pip install 'sturdyboost[encoders]'",
        in_quotes(request.name)));
  };
  return encoder;
}

Encoding encode_checked(std::span<const std::string_view> texts, EncoderName& encoder,
                        const Context& context) {
  const bool is_new = encoder.width == 0;
  Encoding encoding = current_encoder()({encoder.name, texts, is_new, context.threads()});
  if (encoding.width == 0 || encoding.values.size() != encoding.width * texts.size())
    throw InputError(fmt::format("the encoder {} gave no vectors", in_quotes(encoder.name)));
  if (is_new) encoder = {encoder.name, encoding.fingerprint, encoding.width};
  if (encoding.fingerprint != encoder.fingerprint || encoding.width != encoder.width) {
    throw InputError(fmt::format(
        "the encoder {} is not the one that the model was trained with; restore it, or train again",
        in_quotes(encoder.name)));
  }
  return encoding;
}

}  // namespace

void set_text_encoder(TextEncoder encoder) { current_encoder() = std::move(encoder); }

Column encoded(const Column& texts, EncoderName& encoder, const Context& context) {
  constexpr std::size_t kTextsAtOnce = 256;
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < texts.rows(); ++row) {
    if (!texts.string_at(row).empty()) rows.push_back(row);
  }
  // Texts of like length make full batches, and copies come together.
  std::ranges::sort(rows, {}, [&](std::size_t row) {
    return std::pair(texts.string_at(row).size(), texts.at(row));
  });
  if (encoder.width == 0) encode_checked({}, encoder, context);
  std::vector<float> values(texts.rows() * encoder.width, NAN);
  Meter meter(context, divide_up(rows.size(), kTextsAtOnce));
  for (std::size_t first = 0; first < rows.size(); first += kTextsAtOnce) {
    std::vector<std::string_view> batch;
    for (std::size_t i = first; i < std::min(first + kTextsAtOnce, rows.size()); ++i)
      batch.push_back(texts.string_at(rows[i]));
    const Encoding encoding = encode_checked(batch, encoder, context);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      std::copy_n(&encoding.values[i * encoder.width], encoder.width,
                  &values[rows[first + i] * encoder.width]);
    }
    meter.step();
  }
  return Column::vectors(texts.name(), std::move(values), encoder.width);
}

}  // namespace sturdyboost
