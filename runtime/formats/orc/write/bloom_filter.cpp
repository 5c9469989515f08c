#include "runtime/formats/orc/write/bloom_filter.h"

#include <numbers>

#include "runtime/formats/orc/write/column_statistics.h"

namespace hqlc::orc {
namespace {

/// Thomas Wang's, with Java's signed shifts.
uint64_t hashInteger(uint64_t key) {
  const auto shifted = [&](int bits) { return static_cast<int64_t>(key) >> bits; };
  key = ~key + (key << 21);
  key = (key ^ shifted(24)) * 265;
  key = (key ^ shifted(14)) * 21;
  key ^= shifted(28);
  return key + (key << 31);
}

/// ORC's own 64-bit form of Murmur3, which no library has.
uint64_t hashBytes(std::string_view bytes) {
  const auto scrambled = [](uint64_t word) {
    return std::rotl(word * 0x87C37B91114253D5, 31) * 0x4CF5AD432745937F;
  };
  uint64_t hash = 104'729;
  size_t at = 0;
  for (; at + 8 <= bytes.size(); at += 8)
    hash =
        std::rotl(hash ^ scrambled(loadLittle<uint64_t>(bytes.data() + at)), 27) * 5 + 0x52DCE729;
  uint64_t rest = 0;
  std::memcpy(&rest, bytes.data() + at, bytes.size() - at);
  hash ^= scrambled(rest) ^ bytes.size();
  hash = (hash ^ hash >> 33) * 0xFF51AFD7ED558CCD;
  hash = (hash ^ hash >> 33) * 0xC4CEB9FE1A85EC53;
  return hash ^ hash >> 33;
}

uint64_t hashReal(double value) {
  return hashInteger(std::bit_cast<uint64_t>(std::isnan(value) ? double{NAN} : value));
}

uint64_t hashOf(const Type& type, const Datum& value) {
  switch (type.physical()) {
    case Physical::Bool: return hashInteger(value.as<uint8_t>());
    case Physical::Int32: return hashInteger(value.as<int32_t>());
    case Physical::Float: return hashReal(value.as<float>());
    case Physical::Double: return hashReal(value.as<double>());
    case Physical::Bytes: return hashBytes(value.bytes());
    default: break;
  }
  const bool isNarrow = type.physical() == Physical::Int64;
  const Int128 number = isNarrow ? value.as<int64_t>() : value.as<Int128>();
  if (type.is(TypeKind::Decimal)) return hashBytes(decimalText(number, type.scale()));
  return hashInteger(isNarrow ? static_cast<int64_t>(number) : millisecondsOf(number));
}

}  // namespace

BloomFilter::BloomFilter(uint64_t rows, double falsePositives) {
  using std::numbers::ln2;
  constexpr double kMostBits = 1 << 30;
  const auto count = static_cast<double>(rows);
  const double wanted = std::min(-count * std::log(falsePositives) / (ln2 * ln2), kMostBits);
  bits_.resize((static_cast<size_t>(wanted) / 64 + 1) * 8);
  hashCount_ = std::max(1L, std::lround(static_cast<double>(bits_.size()) * 8 / count * ln2));
}

void BloomFilter::add(const Type& type, const Datum& value) {
  const uint64_t hash = hashOf(type, value);
  for (uint32_t i = 1; i <= hashCount_; ++i) {
    const auto combined = static_cast<int32_t>(hash + i * (hash >> 32));
    const size_t bit = (combined < 0 ? ~combined : combined) % (bits_.size() * 8);
    bits_[bit / 8] = static_cast<char>(bits_[bit / 8] | 1 << bit % 8);
  }
}

ProtoWriter BloomFilter::takeMessage() {
  ProtoWriter out;
  out.integer(1, hashCount_).bytes(3, bits_);
  std::fill(bits_.begin(), bits_.end(), '\0');
  return out;
}

}  // namespace hqlc::orc
