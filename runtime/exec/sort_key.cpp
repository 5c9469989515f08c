#include "runtime/exec/sort_key.h"

#include <bit>
#include <cmath>
#include <limits>

#include "common/values/nested.h"

namespace hqlc {
namespace {

constexpr uint64_t kSign = uint64_t{1} << 63;

uint64_t orderedBits(double value) {
  if (std::isnan(value)) value = std::numeric_limits<double>::quiet_NaN();
  const auto bits = std::bit_cast<uint64_t>(value + 0.0);
  return (bits & kSign) != 0 ? ~bits : bits | kSign;
}

}  // namespace

template <typename Word>
void SortKeyWriter::addWord(Word word) {
  if constexpr (sizeof word == 4) word = __builtin_bswap32(word);
  if constexpr (sizeof word == 8) word = __builtin_bswap64(word);
  std::memcpy(extend(sizeof word), &word, sizeof word);
}

void SortKeyWriter::add(const Type& type, const Datum& datum, SortOrder order) {
  addWord<uint8_t>(!datum.isNull ? 1 : order.nullsFirst ? 0 : 2);
  if (datum.isNull) return;
  const size_t start = size_;
  addValue(type, datum);
  if (!order.descending) return;
  // Whole words at a time; what this flips past the end is written over later.
  for (size_t at = start; at < size_; at += 8) {
    uint64_t word = 0;
    std::memcpy(&word, bytes_.data() + at, 8);
    word = ~word;
    std::memcpy(bytes_.data() + at, &word, 8);
  }
}

void SortKeyWriter::addValue(const Type& type, const Datum& datum) {
  switch (type.physical()) {
    case Physical::Bool: return addWord(datum.as<uint8_t>());
    case Physical::Int32: return addWord(datum.as<uint32_t>() ^ 1U << 31);
    case Physical::Int64: return addWord(datum.as<uint64_t>() ^ kSign);
    case Physical::Float: return addWord(orderedBits(datum.as<float>()));
    case Physical::Double: return addWord(orderedBits(datum.as<double>()));
    case Physical::Int128:
      addWord(static_cast<uint64_t>(datum.as<Int128>() >> 64) ^ kSign);
      return addWord(datum.as<uint64_t>());
    case Physical::Bytes: break;
  }
  if (!type.isNested()) return addBytes(datum.bytes());
  const NestedView members(datum);
  for (uint32_t index = 0; index < members.size(); ++index) {
    const Type& member = memberType(type, members, index);
    addWord<uint8_t>(1);
    add(member, members.at(index, member), {});
  }
  addWord<uint8_t>(0);
}

/// Ends with a zero byte; the bytes 0 and 1 inside become 1 1 and 1 2.
void SortKeyWriter::addBytes(std::string_view text) {
  char* start = extend(2 * text.size() + 1);
  char* out = start;
  size_t at = 0;
  for (; at + 8 <= text.size(); at += 8, out += 8) {
    constexpr uint64_t kOnes = 0x0101010101010101;
    uint64_t word = 0;
    std::memcpy(&word, text.data() + at, 8);
    if (((word - 2 * kOnes) & ~word & 0x80 * kOnes) != 0) break;
    std::memcpy(out, &word, 8);
  }
  for (const char byte : text.substr(at)) {
    const bool isEscaped = static_cast<uint8_t>(byte) < 2;
    if (isEscaped) *out++ = 1;
    *out++ = static_cast<char>(byte + isEscaped);
  }
  *out++ = 0;
  size_ = out - bytes_.data();
}

}  // namespace hqlc
