#pragma once

#include <cstdint>
#include <vector>

#include "words/corpus.hpp"

namespace sturdyboost {

/// For each text, the first one that it is a near copy of, which may be itself. Near copies have
/// seven in ten of their words and pairs in common, as when one word in ten is changed.
std::vector<std::uint32_t> first_near_copies(const Corpus& corpus, const Context& context);

}  // namespace sturdyboost
