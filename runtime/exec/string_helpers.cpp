#include "runtime/exec/string_helpers.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>

#include "common/values/value.h"

namespace hqlc {

int64_t equalLongStrings(uint64_t head, const char* a, const char* b) {
  const auto size = static_cast<uint32_t>(head);
  // Comparisons of a fixed size are inlined. The head holds the first four bytes.
  const auto same = [&](size_t at, auto bytes) {
    return std::memcmp(a + at, b + at, sizeof bytes) == 0;
  };
  if (size <= 20) return (same(4, uint64_t{}) && same(size - 8, uint64_t{})) ? 1 : 0;
  if (size <= 36) return (same(4, Int128{}) && same(size - 16, Int128{})) ? 1 : 0;
  return a == b || std::memcmp(a, b, size) == 0 ? 1 : 0;
}

int64_t compareStrings(StringRef a, StringRef b) {
  const auto prefixOf = [](const StringRef& text) {
    return __builtin_bswap32(static_cast<uint32_t>(std::bit_cast<Int128>(text) >> 32));
  };
  const int64_t order = int64_t{prefixOf(a)} - prefixOf(b);
  return order != 0 ? order : a.view().compare(b.view());
}

int64_t compareNestedValues(StringRef a, StringRef b, const Type* type) {
  return compareValues(*type, Datum::of(a), Datum::of(b));
}

int64_t hashLongString(StringRef text) {
  return static_cast<int64_t>(XXH3_64bits(text.data(), text.size()));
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
