#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace hqlc::functions {

/// `text.find(needle)`, testing 16 places at once for the needle's first and last byte. It beats
/// memmem on the short texts of a column, where setting up costs more than searching.
inline size_t findBytes(std::string_view text, std::string_view needle) {
  constexpr size_t kLanes = 16;
  using Bytes = char __attribute__((ext_vector_type(kLanes)));
  using Bits = bool __attribute__((ext_vector_type(kLanes)));
  if (needle.size() < 2 || text.size() < needle.size() + kLanes - 1) return text.find(needle);
  const auto load = [&](size_t at) {
    Bytes bytes;
    std::memcpy(&bytes, text.data() + at, kLanes);
    return bytes;
  };
  const size_t lastBlock = text.size() - needle.size() + 1 - kLanes;
  for (size_t at = 0;; at = at + kLanes < lastBlock ? at + kLanes : lastBlock) {
    const auto both =
        (load(at) == needle.front()) & (load(at + needle.size() - 1) == needle.back());
    for (uint32_t hits = __builtin_bit_cast(uint16_t, __builtin_convertvector(both, Bits));
         hits != 0; hits &= hits - 1) {
      const size_t start = at + std::countr_zero(hits);
      if (std::memcmp(text.data() + start, needle.data(), needle.size()) == 0) return start;
    }
    if (at == lastBlock) return std::string_view::npos;
  }
}

}  // namespace hqlc::functions
