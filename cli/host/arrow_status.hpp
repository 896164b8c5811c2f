#pragma once

#include <sturdyboost/error.hpp>

#include <arrow/result.h>
#include <arrow/status.h>

#include <new>
#include <utility>

namespace sturdyboost {

inline void check(const arrow::Status& status) {
  if (status.IsOutOfMemory()) throw std::bad_alloc();
  if (!status.ok()) throw InputError(status.message());
}

template <class Value>
Value checked(arrow::Result<Value> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

}  // namespace sturdyboost
