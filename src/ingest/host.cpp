#include "ingest/host.hpp"

#include <sturdyboost/error.hpp>

namespace sturdyboost {
namespace {

[[noreturn]] void refuse_without_host() {
  throw InputError("only the command reads compressed and binary files; give it as plain text");
}

Host& current_host() {
  // It is never destroyed, since Python's cannot be once the interpreter has ended.
  static auto* const current = new Host{
      .archiver = nullptr,
      .open_columnar = [](auto&&...) -> std::unique_ptr<ColumnarFile> { refuse_without_host(); },
      .normalise = [](std::string_view text, UnicodeForm /*form*/) { return std::string(text); }};
  return *current;
}

}  // namespace

void set_host(Host host) { current_host() = std::move(host); }

const Host& host() { return current_host(); }

const Archiver& archiver() {
  if (!host().archiver) refuse_without_host();
  return *host().archiver;
}

}  // namespace sturdyboost
