#pragma once

// The container of a compact model file: a signature, a header, named arrays and a checksum. It
// knows nothing of models, so a new part of a model is a new name.

#include <bit>
#include <cstddef>
#include <cstring>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace sturdyboost::file_format {

static_assert(std::endian::native == std::endian::little,
              "arrays are stored as they lie in memory");

/// NumPy's name for the type, such as "<f8".
template <class Number>
std::string type_name() {
  const char whole = std::is_unsigned_v<Number> ? 'u' : 'i';
  return {'<', std::is_floating_point_v<Number> ? 'f' : whole, '0' + sizeof(Number)};
}

/// Where an array lies in the body, in bytes.
struct ArrayPlace {
  std::string type;
  std::size_t offset = 0;
  std::size_t bytes = 0;
};
using ArrayPlaces = std::map<std::string, ArrayPlace, std::less<>>;

class ArrayWriter {
 public:
  template <class Number>
  void add(const std::string& name, const std::vector<Number>& numbers) {
    add(name, type_name<Number>(), std::as_bytes(std::span(numbers)));
  }

  [[nodiscard]] const ArrayPlaces& places() const { return places_; }
  /// The whole file. The header has to record `places`.
  [[nodiscard]] std::string pack(std::string header) const;

 private:
  void add(const std::string& name, std::string type, std::span<const std::byte> bytes);

  ArrayPlaces places_;
  std::string body_;
};

bool is_packed(std::string_view file);

struct Unpacked {
  std::string_view header;
  std::string_view body;
};
/// Throws unless the file is whole.
Unpacked unpack(std::string_view file);

/// Reads each array from front to back, and throws rather than pass an end. It refers to the body.
class ArrayReader {
 public:
  ArrayReader(ArrayPlaces places, std::string_view body);

  template <class Number>
  class Cursor {
   public:
    Cursor() = default;
    explicit Cursor(std::string_view bytes) : unread_(bytes) {}

    [[nodiscard]] bool is_done() const { return unread_.empty(); }
    Number next() {
      Number number;
      std::memcpy(&number, take(unread_, 1, sizeof number), sizeof number);
      return number;
    }
    std::vector<Number> next(std::size_t count) {
      const char* first = take(unread_, count, sizeof(Number));
      std::vector<Number> numbers(count);
      if (count > 0) std::memcpy(numbers.data(), first, count * sizeof(Number));
      return numbers;
    }
    std::vector<Number> rest() { return next(unread_.size() / sizeof(Number)); }

   private:
    std::string_view unread_;
  };

  template <class Number>
  [[nodiscard]] Cursor<Number> open(std::string_view name) const {
    return Cursor<Number>(bytes_of(name, type_name<Number>()));
  }

 private:
  static const char* take(std::string_view& unread, std::size_t count, std::size_t size);
  [[nodiscard]] std::string_view bytes_of(std::string_view name, std::string_view type) const;

  ArrayPlaces places_;
  std::string_view body_;
};

}  // namespace sturdyboost::file_format
