#pragma once

#include <algorithm>
#include <bit>
#include <string>

#include "common/window_spec.h"
#include "runtime/batch.h"

// Values as bytes that sort as the values do. No key is a prefix of another.
namespace hqlc {

/// In ascending order, with NULL first.
void appendSortKey(std::string& key, const Type& type, const Datum& datum);

/// A sorter's rows start with their keys.
inline std::string_view sortKeyOf(const char* row) {
  return reinterpret_cast<const StringRef*>(row)->view();
}

/// How many first bytes two keys have in common, given that it is at least `known`. Reads up to
/// seven bytes past their ends.
inline size_t sharedBytes(std::string_view a, std::string_view b, size_t known = 0) {
  const size_t common = std::min(a.size(), b.size());
  for (; known < common; known += 8) {
    uint64_t x = 0;
    uint64_t y = 0;
    std::memcpy(&x, a.data() + known, 8);
    std::memcpy(&y, b.data() + known, 8);
    if (x != y) return std::min(common, known + std::countr_zero(x ^ y) / 8);
  }
  return common;
}

/// Eight bytes of a key as a number, with zeros past its end.
inline uint64_t wordAt(std::string_view key, size_t depth) {
  if (depth >= key.size()) return 0;
  uint64_t word = 0;
  std::memcpy(&word, key.data() + depth, 8);  // Keys lie in padded blocks.
  const size_t missing = 8 - std::min<size_t>(8, key.size() - depth);
  return __builtin_bswap64(word) >> 8 * missing << 8 * missing;
}

/// Compares keys that lie in padded blocks and are equal before `depth`.
inline int compareKeys(std::string_view a, std::string_view b, size_t depth) {
  const size_t at = sharedBytes(a, b, depth);
  // No key is a prefix of another.
  return at == a.size() ? 0 : static_cast<uint8_t>(a[at]) - static_cast<uint8_t>(b[at]);
}

/// Writes a key for each row of a batch, a column at a time: `start`, `measure` each, `layOut`,
/// `add` each.
class SortKeyWriter {
 public:
  void start(uint32_t rows);
  void measure(const Type& type, Vector column);
  void layOut();
  void add(const Type& type, Vector column, SortOrder order);
  /// Followed by padding.
  std::string_view key(uint32_t row) const { return {begins_[row], ends_[row]}; }

 private:
  Block bytes_;
  std::vector<size_t> room_;
  std::vector<char*> begins_;
  std::vector<char*> ends_;
  std::string nested_;
};

}  // namespace hqlc
