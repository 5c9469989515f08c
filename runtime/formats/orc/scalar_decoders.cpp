#include "common/values/calendar.h"
#include "common/values/decimal.h"
#include "runtime/formats/orc/conversion.h"
#include "runtime/formats/orc/decoder.h"

namespace hqlc::orc {
namespace {

class BooleanDecoder final : public Decoder {
  using Decoder::Decoder;
  void openValues(const StripeSource& source) override {
    openStream(source, StreamKind::Data, bits_.restart());
  }
  void seekValues(Positions& positions) override { bits_.seek(positions); }
  void skipValues(uint64_t count) override { bits_.skip(count); }
  void readValues(char* cells, uint32_t count, Selection) override {
    bits_.read(reinterpret_cast<uint8_t*>(cells), count, false);
  }

  BitDecoder bits_;
};

class TinyIntDecoder final : public Decoder {
  using Decoder::Decoder;
  void openValues(const StripeSource& source) override {
    openStream(source, StreamKind::Data, bytes_.restart());
  }
  void seekValues(Positions& positions) override { bytes_.seek(positions); }
  void skipValues(uint64_t count) override { bytes_.skip(count); }
  void readValues(char* cells, uint32_t count, Selection) override {
    narrow_.reserve(count);
    bytes_.read(narrow_.as<uint8_t>(), count);
    std::copy_n(narrow_.as<int8_t>(), count, reinterpret_cast<int32_t*>(cells));
  }

  ByteDecoder bytes_;
  Block narrow_;
};

/// SMALLINT, INT, BIGINT and DATE.
class WholeNumberDecoder final : public Decoder {
  using Decoder::Decoder;
  void openValues(const StripeSource& source) override {
    isHybrid_ = type().is(TypeKind::Date) && source.footer.hasJulianDates;
    openIntegers(source, StreamKind::Data, Sign::Signed, integers_);
  }
  void seekValues(Positions& positions) override { integers_.seek(positions); }
  void skipValues(uint64_t count) override { integers_.skip(count); }
  void readValues(char* cells, uint32_t count, Selection) override {
    if (type().is(TypeKind::BigInt))
      return integers_.read(reinterpret_cast<int64_t*>(cells), count);
    auto* values = reinterpret_cast<int32_t*>(cells);
    integers_.read(values, count);
    if (isHybrid_) std::transform(values, values + count, values, daysFromHybrid);
  }

  IntegerDecoder integers_;
  bool isHybrid_ = false;
};

class FloatingDecoder final : public Decoder {
  using Decoder::Decoder;
  void openValues(const StripeSource& source) override {
    openStream(source, StreamKind::Data, data_);
  }
  void seekValues(Positions& positions) override { data_.seek(positions); }
  void skipValues(uint64_t count) override { data_.skip(count * type().width()); }
  void readValues(char* cells, uint32_t count, Selection) override {
    const size_t size = count * type().width();
    std::memcpy(cells, data_.take(size), size);
  }

  Stream data_;
};

/// Text and BINARY; each stripe chooses whether to have a dictionary.
class BytesDecoder final : public Decoder {
  using Decoder::Decoder;
  void openValues(const StripeSource& source) override {
    hasDictionary_ = encoding(source).hasDictionary;
    openIntegers(source, StreamKind::Length, Sign::Unsigned, lengths_);
    openStream(source, hasDictionary_ ? StreamKind::DictionaryData : StreamKind::Data, bytes_);
    if (!hasDictionary_) return;
    openIntegers(source, StreamKind::Data, Sign::Unsigned, codes_);
    const uint64_t size = encoding(source).dictionarySize;
    if (size > INT32_MAX) failDamaged("a dictionary is too large");
    entries_.reserve(size * sizeof(StringRef));
    readStrings(entries_.as<StringRef>(), size);
    dictionary_ = {newDictionaryId(), static_cast<uint32_t>(size), entries_.data()};
  }
  void seekValues(Positions& positions) override {
    if (hasDictionary_) return codes_.seek(positions);
    bytes_.seek(positions);
    lengths_.seek(positions);
  }
  void skipValues(uint64_t count) override {
    hasDictionary_ ? codes_.skip(count) : bytes_.skip(lengths_.sum(count));
  }
  void readValues(char* cells, uint32_t count, Selection) override {
    if (!hasDictionary_) return readStrings(reinterpret_cast<StringRef*>(cells), count);
    auto* codes = reinterpret_cast<uint32_t*>(cells);
    codes_.read(codes, count);
    checkCodes(codes, count, dictionary_.size);
  }
  const Dictionary* dictionary() const override { return hasDictionary_ ? &dictionary_ : nullptr; }

  void readStrings(StringRef* out, uint32_t count) {
    sizes_.reserve(size_t{count} * sizeof(uint32_t));
    auto* sizes = sizes_.as<uint32_t>();
    lengths_.read(sizes, count);
    size_t total = 0;
    for (uint32_t i = 0; i < count; ++i) total += sizes[i];
    const char* next = bytes_.take(total);
    const bool isPadded = type().is(TypeKind::Char);
    for (uint32_t i = 0; i < count; next += sizes[i++]) {
      uint32_t size = sizes[i];
      while (isPadded && size > 0 && next[size - 1] == ' ') --size;
      out[i] = StringRef::fromPadded(next, size);
    }
  }

  bool hasDictionary_ = false;
  IntegerDecoder lengths_;
  Stream bytes_;
  Block sizes_;
  IntegerDecoder codes_;
  Block entries_;
  Dictionary dictionary_;
};

/// Each value is a zigzag varint of up to 128 bits, with a scale of its own.
class DecimalDecoder final : public Decoder {
  using Decoder::Decoder;
  static constexpr size_t kLongestVarint = 19;
  static constexpr uint64_t kTopBits = 0x8080808080808080;

  void openValues(const StripeSource& source) override {
    openStream(source, StreamKind::Data, data_);
    openIntegers(source, StreamKind::Secondary, Sign::Signed, scales_);
  }
  void seekValues(Positions& positions) override {
    data_.seek(positions);
    scales_.seek(positions);
  }
  void skipValues(uint64_t count) override {
    scales_.skip(count);
    for (; count > 0; count -= std::min<uint64_t>(count, kBatchRows))
      takeVarints(std::min<uint64_t>(count, kBatchRows));
  }
  void readValues(char* cells, uint32_t count, Selection wanted) override {
    valueScales_.reserve(size_t{count} * sizeof(int32_t));
    scales_.read(valueScales_.as<int32_t>(), count);
    const char* bytes = takeVarints(count);
    if (type().physical() == Physical::Int64) {
      decode(bytes, reinterpret_cast<int64_t*>(cells), count, wanted);
    } else {
      decode(bytes, reinterpret_cast<__int128*>(cells), count, wanted);
    }
  }

  /// Finds where each varint starts, 64 bytes at a time, so that decoding one need not wait for
  /// the one before and unwanted ones need no decoding.
  const char* takeVarints(uint32_t count) {
    const std::string_view bytes = data_.peek(count * kLongestVarint);
    starts_.reserve((size_t{count} + 65) * sizeof(uint32_t));
    auto* starts = starts_.as<uint32_t>();
    starts[0] = 0;
    uint32_t found = 0;
    for (uint32_t at = 0; found < count && at < bytes.size(); at += 64) {
      for (uint64_t ends = lastBytes(bytes.data() + at); ends != 0; ends &= ends - 1)
        starts[++found] = at + std::countr_zero(ends) + 1;
    }
    if (found < count || starts[count] > bytes.size()) failDamaged("a stream ends early");
    data_.consume(starts[count]);
    return bytes.data();
  }

  /// A bit for each of 64 bytes, set if it ends a varint.
  static uint64_t lastBytes(const char* bytes) {
    uint64_t bits = 0;
    for (int at = 0; at < 64; at += 8)
      bits |= (~loadLittle<uint64_t>(bytes + at) & kTopBits) * 0x0002040810204081 >> 56 << at;
    return bits;
  }

  template <typename Cell>
  void decode(const char* bytes, Cell* out, uint32_t count, Selection wanted) {
    const uint32_t* starts = starts_.as<uint32_t>();
    const int32_t* scales = valueScales_.as<int32_t>();
    const int32_t scale = type().scale();
    const auto decodeOne = [&](uint32_t i) {
      const uint32_t size = starts[i + 1] - starts[i];
      if (size <= 8 && scales[i] == scale) [[likely]] {
        out[i] = shortVarint(bytes + starts[i], size);
      } else if (const auto value = rescaled({bytes + starts[i], size}, scales[i])) {
        out[i] = static_cast<Cell>(*value);
      } else {
        makeNull(i);
      }
    };
    if (wanted.count != 0) {
      for (const uint32_t i : wanted) decodeOne(i);
    } else {
      for (uint32_t i = 0; i < count; ++i) decodeOne(i);
    }
  }

  static int64_t shortVarint(const char* bytes, uint32_t size) {
    uint64_t word = loadLittle<uint64_t>(bytes) & (~kTopBits >> (64 - 8 * size));
    word -= (word & 0xFF00FF00FF00FF00) >> 1;
    word = (word & 0x0000FFFF0000FFFF) | (word & 0xFFFF0000FFFF0000) >> 2;
    word = (word & 0x00000000FFFFFFFF) | (word >> 32) << 28;
    return static_cast<int64_t>(word >> 1 ^ -(word & 1));
  }

  std::optional<Int128> rescaled(std::string_view varint, int32_t scale) const {
    if (varint.size() > kLongestVarint || std::abs(int64_t{scale}) > INT16_MAX) return std::nullopt;
    UInt128 word = 0;
    for (size_t i = varint.size(); i-- > 0;) word = word << 7 | (varint[i] & 0x7F);
    return rescaleDecimal(static_cast<Int128>(word >> 1 ^ -(word & 1)), scale, type().precision(),
                          type().scale());
  }

  Stream data_;
  IntegerDecoder scales_;
  Block valueScales_;
  Block starts_;
};

/// Seconds count from 2015 in the writer's zone, and Hive shows the writer's wall clock.
class TimestampDecoder final : public Decoder {
  using Decoder::Decoder;
  void openValues(const StripeSource& source) override {
    openIntegers(source, StreamKind::Data, Sign::Signed, seconds_);
    openIntegers(source, StreamKind::Secondary, Sign::Unsigned, nanos_);
    if (type().is(TypeKind::Timestamp)) zone_ = writerZone(source.stripe.writerZone);
    epoch_ = splitTimestamp(zone_.toUtc(timestampOfDays(daysFromCivil(2015, 1, 1)))).seconds;
    isHybrid_ = source.footer.hasJulianDates;
  }
  void seekValues(Positions& positions) override {
    seconds_.seek(positions);
    nanos_.seek(positions);
  }
  void skipValues(uint64_t count) override {
    seconds_.skip(count);
    nanos_.skip(count);
  }
  void readValues(char* cells, uint32_t count, Selection) override {
    parts_.reserve(size_t{count} * 2 * sizeof(int64_t));
    auto* parts = parts_.as<int64_t>();
    seconds_.read(parts, count);
    nanos_.read(parts + count, count);
    auto* out = reinterpret_cast<__int128*>(cells);
    for (uint32_t i = 0; i < count; ++i) out[i] = timestamp(parts[i] + epoch_, parts[count + i]);
    if (isHybrid_) std::transform(out, out + count, out, timestampFromHybrid);
  }

  Int128 timestamp(int64_t seconds, int64_t packedNanos) const {
    // The low three bits say how many decimal zeros were dropped.
    constexpr int64_t kFactors[] = {1,       100,       1000,       10'000,
                                    100'000, 1'000'000, 10'000'000, 100'000'000};
    const int64_t nanos = (packedNanos >> 3) * kFactors[packedNanos & 7];
    // Java's writer divides milliseconds by 1000, which rounds up before 1970.
    if (seconds < 0 && nanos > 999'999) --seconds;
    return makeTimestamp(seconds + javaOffset(zone_, seconds), nanos);
  }

  static TimeZone writerZone(const std::string& name) {
    if (name.empty()) return TimeZone::local();  // Older files do not say.
    const auto zone = TimeZone::find(name);
    if (!zone) fail("it was written in the time zone '{}', which is unknown", name);
    return *zone;
  }

  IntegerDecoder seconds_;
  IntegerDecoder nanos_;
  TimeZone zone_;
  int64_t epoch_ = 0;
  bool isHybrid_ = false;
  Block parts_;
};

}  // namespace

Type decodedType(const FileType& type, const Type& wanted) {
  const int length = std::min<uint64_t>(type.length, UINT16_MAX);
  switch (type.kind) {
    case TypeKind::Char: return Type::fixedChar(length);
    case TypeKind::Varchar: return Type::varchar(length);
    case TypeKind::Decimal:
      // Values carry their scales, so they can be decoded as any decimal type.
      if (wanted.is(TypeKind::Decimal)) return wanted;
      if (type.precision == 0) return Type::decimal(Type::kMaxPrecision, 18);
      return Type::decimal(static_cast<int>(type.precision), static_cast<int>(type.scale));
    default: return type.kind;
  }
}

std::unique_ptr<Decoder> makeScalarDecoder(uint32_t column, const Type& type) {
  using enum TypeKind;
  switch (type.kind()) {
    case Boolean: return std::make_unique<BooleanDecoder>(column, type);
    case TinyInt: return std::make_unique<TinyIntDecoder>(column, type);
    case SmallInt:
    case Int:
    case BigInt:
    case Date: return std::make_unique<WholeNumberDecoder>(column, type);
    case Float:
    case Double: return std::make_unique<FloatingDecoder>(column, type);
    case TypeKind::Decimal: return std::make_unique<DecimalDecoder>(column, type);
    case Timestamp:
    case TimestampLocalTz: return std::make_unique<TimestampDecoder>(column, type);
    default: return std::make_unique<BytesDecoder>(column, type);
  }
}

}  // namespace hqlc::orc
