#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

// Most values are short. For those, overlapping words cost less than a call into the C library,
// which branches on the length and whose masked stores stall the loads that follow.
namespace hqlc {

constexpr size_t kMostCoveredBytes = 32;

constexpr bool isCoveredByWords(size_t size) { return size >= 8 && size <= kMostCoveredBytes; }

/// Where four words lie that cover such a size.
constexpr std::array<size_t, 4> coveringOffsets(size_t size) {
  const size_t inner = size > 16 ? 8 : 0;
  return {0, inner, size - 8 - inner, size - 8};
}

/// Like memcpy, but either address may be null if there are no bytes.
[[gnu::always_inline]] inline void copyBytes(char* to, const char* from, size_t size) {
  if (isCoveredByWords(size)) {
    for (const size_t at : coveringOffsets(size)) std::memcpy(to + at, from + at, 8);
  } else if (size > kMostCoveredBytes) {
    std::memcpy(to, from, size);
  } else if (size >= 4) {
    for (const size_t at : {size_t{0}, size - 4}) std::memcpy(to + at, from + at, 4);
  } else if (size > 0) {
    for (const size_t at : {size_t{0}, size / 2, size - 1}) to[at] = from[at];
  }
}

[[gnu::always_inline]] inline bool equalBytes(const char* a, const char* b, size_t size) {
  uint64_t differences = 0;
  const auto compare = [&]<typename Word>(Word x, size_t at) {
    Word y = 0;
    std::memcpy(&x, a + at, sizeof x);
    std::memcpy(&y, b + at, sizeof y);
    differences |= x ^ y;
  };
  if (isCoveredByWords(size)) {
    for (const size_t at : coveringOffsets(size)) compare(uint64_t{}, at);
  } else if (size > kMostCoveredBytes) {
    return a == b || std::memcmp(a, b, size) == 0;
  } else if (size >= 4) {
    for (const size_t at : {size_t{0}, size - 4}) compare(uint32_t{}, at);
  } else if (size > 0) {
    for (const size_t at : {size_t{0}, size / 2, size - 1}) compare(uint8_t{}, at);
  }
  return differences == 0;
}

[[gnu::always_inline]] inline bool equalBytes(std::string_view a, std::string_view b) {
  return a.size() == b.size() && equalBytes(a.data(), b.data(), a.size());
}

}  // namespace hqlc
