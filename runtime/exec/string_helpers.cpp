#include "runtime/exec/string_helpers.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <bit>

#include "common/values/value.h"
#include "runtime/formats/bytes.h"

namespace hqlc {

namespace {

std::array<uint64_t, 4> coveringWords(const char* text, size_t size) {
  const auto [first, second, third, last] = coveringOffsets(size);
  const auto word = [&](size_t at) { return loadLittle<uint64_t>(text + at); };
  return {word(first), word(second), word(third), word(last)};
}

uint64_t foldedProduct(uint64_t a, uint64_t b) {
  const auto product =
      static_cast<unsigned __int128>(a ^ 0xA0761D6478BD642F) * (b ^ 0xE7037ED1A0B428DB);
  return static_cast<uint64_t>(product ^ product >> 64);
}

}  // namespace

int64_t equalLongStrings(uint64_t head, const char* a, const char* b) {
  return equalBytes(a, b, static_cast<uint32_t>(head)) ? 1 : 0;
}

int64_t compareStrings(StringRef a, StringRef b) {
  const auto prefixOf = [](const StringRef& text) {
    return __builtin_bswap32(static_cast<uint32_t>(std::bit_cast<Int128>(text) >> 32));
  };
  const int64_t order = int64_t{prefixOf(a)} - prefixOf(b);
  if (order != 0) return order;
  // Such as two times, which differ only after the year.
  const size_t common = std::min(a.size(), b.size());
  for (size_t at = 4; at + 8 <= std::min(common, kMostCoveredBytes); at += 8) {
    const uint64_t x = loadBig<uint64_t>(a.data() + at);
    const uint64_t y = loadBig<uint64_t>(b.data() + at);
    if (x != y) return x < y ? -1 : 1;
  }
  return a.view().compare(b.view());
}

int64_t compareNestedValues(StringRef a, StringRef b, const Type* type) {
  return compareValues(*type, Datum::of(a), Datum::of(b));
}

int64_t hashLongString(StringRef text) {
  const auto* bytes =
      reinterpret_cast<const char*>(std::bit_cast<std::array<uint64_t, 2>>(text)[1]);
  if (text.size() > kMostCoveredBytes) return static_cast<int64_t>(XXH3_64bits(bytes, text.size()));
  const auto words = coveringWords(bytes, text.size());
  return static_cast<int64_t>(foldedProduct(words[0], words[2]) +
                              3 * foldedProduct(words[3], words[1]));
}

int64_t hashString(StringRef text) {
  if (!text.isInline()) return hashLongString(text);
  const auto [head, tail] = std::bit_cast<std::array<uint64_t, 2>>(text);
  return static_cast<int64_t>(foldedProduct(head, tail));
}

int64_t copyLongString(StringRef text, Arena* arena) {
  return reinterpret_cast<int64_t>(arena->copy(text.view()).data());
}

void keepString(StringRef text, char* cell, Arena* arena) {
  if (!text.isInline()) {
    StringRef old;
    std::memcpy(static_cast<void*>(&old), cell, sizeof old);
    char* room =
        old.size() >= text.size() ? const_cast<char*>(old.data()) : arena->allocate(text.size());
    std::memmove(room, text.data(), text.size());
    text.relocate(room);
  }
  std::memcpy(cell, &text, sizeof text);
}

}  // namespace hqlc
