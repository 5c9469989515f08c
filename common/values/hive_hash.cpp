#include "common/values/hive_hash.h"

#include <bit>
#include <cmath>

#include "common/values/calendar.h"
#include "common/values/decimal.h"
#include "common/values/nested.h"
#include "common/values/time_zone.h"

namespace hqlc {
namespace {

int32_t foldLong(int64_t value) { return static_cast<int32_t>(value ^ (value >> 32)); }

int32_t hashBytes(int32_t start, std::string_view bytes) {
  for (const char byte : bytes) start = combineHiveHash(start, static_cast<int8_t>(byte));
  return start;
}

int32_t bitsOf(float value) {
  return std::isnan(value) ? 0x7FC00000 : std::bit_cast<int32_t>(value);
}
int64_t bitsOf(double value) {
  return std::isnan(value) ? 0x7FF8000000000000 : std::bit_cast<int64_t>(value);
}

Decimal decimalOf(const Type& type, const Datum& datum) {
  const bool narrow = type.physical() == Physical::Int64;
  return trimZeros({narrow ? datum.as<int64_t>() : datum.as<Int128>(), type.scale()});
}

int32_t hashDecimal(Decimal number) {
  int32_t hash = 0;
  for (int shift = 96; shift >= 0; shift -= 32)
    hash = combineHiveHash(hash, static_cast<int32_t>(magnitudeOf(number.unscaled) >> shift));
  return combineHiveHash(number.unscaled < 0 ? -hash : hash, number.scale);
}

int32_t javaHash(const Type& type, const Datum& datum) {
  using enum TypeKind;
  switch (type.kind()) {
    case Boolean: return datum.as<bool>() ? 1 : 0;
    case BigInt: return foldLong(datum.as<int64_t>());
    case Float: return bitsOf(datum.as<float>());
    case Double: return foldLong(bitsOf(datum.as<double>()));
    case Decimal: return hashDecimal(decimalOf(type, datum));
    case String: return hashBytes(0, datum.bytes());
    case Varchar:
    case Char:
    case Binary: return hashBytes(1, datum.bytes());
    case Timestamp:
    case TimestampLocalTz: {
      // Hive 3.1 still hashes a timestamp as Hive 2 did: as an instant in the local zone.
      const Int128 value = datum.as<Int128>();
      const auto [seconds, nanos] = splitTimestamp(
          type.is(Timestamp) ? TimeZone::local().toUtc(value, TimeZone::Overlap::Later) : value);
      return foldLong(seconds << 30 | nanos);
    }
    case IntervalDayTime: {
      const auto seconds = static_cast<int64_t>(datum.as<Int128>() / kNanosPerSecond);
      return (17 * 37 + foldLong(seconds)) * 37 +
             static_cast<int32_t>(datum.as<Int128>() % kNanosPerSecond);
    }
    default: return datum.as<int32_t>();
  }
}

/// Hive's Murmur3 has its own seed and extends the sign of the last bytes, so no library matches
/// it.
int32_t murmur(std::string_view bytes) {
  const auto scramble = [](uint32_t word) { return std::rotl(word * 0xCC9E2D51, 15) * 0x1B873593; };
  uint32_t hash = 104'729;
  size_t at = 0;
  for (; at + 4 <= bytes.size(); at += 4) {
    uint32_t word = 0;
    std::memcpy(&word, bytes.data() + at, 4);
    hash = std::rotl(hash ^ scramble(word), 13) * 5 + 0xE6546B64;
  }
  uint32_t tail = 0;
  for (int shift = 0; at < bytes.size(); ++at, shift += 8)
    tail ^= static_cast<uint32_t>(static_cast<int8_t>(bytes[at])) << shift;
  hash ^= scramble(tail) ^ static_cast<uint32_t>(bytes.size());
  hash = (hash ^ hash >> 16) * 0x85EBCA6B;
  hash = (hash ^ hash >> 13) * 0xC2B2AE35;
  return static_cast<int32_t>(hash ^ hash >> 16);
}

void appendBigEndian(std::string& out, Int128 value, int bytes) {
  while (bytes-- > 0) out.push_back(static_cast<char>(value >> (8 * bytes)));
}

int32_t murmurBigEndian(Int128 value, int bytes) {
  char text[16];
  for (int i = 0; i < bytes; ++i) text[i] = static_cast<char>(value >> (8 * (bytes - 1 - i)));
  return murmur({text, static_cast<size_t>(bytes)});
}

/// The fewest bytes that hold the value with its sign, as Java's BigInteger counts them.
int signedWidth(Int128 value) {
  int bytes = 1;
  while (value >> (8 * bytes - 1) != value >> 127) ++bytes;
  return bytes;
}

void appendVariableLong(std::string& out, int64_t value) {
  if (value >= -112 && value <= 127) return out.push_back(static_cast<char>(value));
  const auto magnitude = static_cast<uint64_t>(value < 0 ? ~value : value);
  const int bytes = static_cast<int>(std::bit_width(magnitude) + 7) / 8;
  out.push_back(static_cast<char>((value < 0 ? -120 : -112) - bytes));
  appendBigEndian(out, magnitude, bytes);
}

/// Hashes the bytes of a TimestampWritable.
int32_t murmurTimestamp(Int128 timestamp) {
  const auto [seconds, nanos] = splitTimestamp(timestamp);
  int32_t reversed = 0;
  for (int32_t rest = nanos, i = 0; i < 9; ++i, rest /= 10) reversed = reversed * 10 + rest % 10;
  const bool wide = seconds < 0 || seconds > INT32_MAX;
  const bool extended = wide || nanos != 0;
  std::string bytes;
  appendBigEndian(bytes, (seconds & INT32_MAX) | (extended ? int64_t{1} << 31 : 0), 4);
  if (extended) appendVariableLong(bytes, wide ? ~reversed : reversed);
  if (wide) appendVariableLong(bytes, seconds >> 31);
  return murmur(bytes);
}

int32_t murmurHash(const Type& type, const Datum& datum) {
  using enum TypeKind;
  switch (type.kind()) {
    case Boolean:
    case TinyInt: return javaHash(type, datum);
    case SmallInt: return murmurBigEndian(datum.as<int32_t>(), 2);
    case BigInt: return murmurBigEndian(datum.as<int64_t>(), 8);
    // Hive turns the bits into a floating-point number again before it hashes them.
    case Float: return murmurBigEndian(bitsOf(static_cast<float>(bitsOf(datum.as<float>()))), 4);
    case Double: return murmurBigEndian(bitsOf(static_cast<double>(bitsOf(datum.as<double>()))), 8);
    case Decimal: {
      const Int128 unscaled = decimalOf(type, datum).unscaled;
      return murmurBigEndian(unscaled, signedWidth(unscaled));
    }
    case String:
    case Varchar:
    case Char:
    case Binary: return murmur(datum.bytes());
    case Timestamp:
    case TimestampLocalTz: return murmurTimestamp(datum.as<Int128>());
    default: return murmurBigEndian(javaHash(type, datum), 4);
  }
}

int32_t hashNested(int version, const Type& type, const NestedView& value) {
  const auto member = [&](uint32_t index) {
    const Type& inner = memberType(type, value, index);
    return hiveHash(version, inner, value.at(index, inner));
  };
  if (type.is(TypeKind::Union)) return member(1);
  int32_t hash = 0;
  if (type.is(TypeKind::Map)) {
    // A map's values have the first version's hash in both versions.
    for (uint32_t i = 0; i < value.size(); i += 2)
      hash += member(i) ^ hiveHash(1, type.value(), value.at(i + 1, type.value()));
  } else {
    for (uint32_t i = 0; i < value.size(); ++i) hash = combineHiveHash(hash, member(i));
  }
  return hash;
}

}  // namespace

int32_t hiveHash(int bucketingVersion, const Type& type, const Datum& datum) {
  if (datum.isNull) return 0;
  if (type.isNested()) return hashNested(bucketingVersion, type, NestedView(datum));
  return bucketingVersion == 2 ? murmurHash(type, datum) : javaHash(type, datum);
}

}  // namespace hqlc
