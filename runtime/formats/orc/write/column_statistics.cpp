#include "runtime/formats/orc/write/column_statistics.h"

#include "common/values/calendar.h"
#include "common/values/text.h"

// The numbers of the fields are those of orc_proto.proto in the ORC specification.
namespace hqlc::orc {
namespace {

/// Most strings differ in their first four bytes, which needs no call.
bool isLess(const StringRef& a, const StringRef& b) {
  const auto prefix = [](const StringRef& text) {
    return loadBig<uint32_t>(reinterpret_cast<const char*>(&text) + sizeof(uint32_t));
  };
  return prefix(a) != prefix(b) ? prefix(a) < prefix(b) : a.view() < b.view();
}

}  // namespace

std::string decimalText(Int128 unscaled, int scale) {
  const Decimal number = trimZeros({unscaled, scale});
  std::string text;
  appendDecimal(text, number.unscaled, number.scale);
  return text;
}

int64_t millisecondsOf(Int128 timestamp) {
  const auto [seconds, nanos] = splitTimestamp(timestamp);
  return seconds * 1000 + nanos / 1'000'000;
}

void ColumnStatistics::addToSum(__int128 part) {
  if (sum_ && __builtin_add_overflow(*sum_, part, &*sum_)) sum_.reset();
}

template <typename Cell>
void ColumnStatistics::addIntegers(const Cell* cells, Selection rows) {
  Cell least = cells[*rows.begin()];
  Cell greatest = least;
  __int128 sum = 0;
  for (const uint32_t row : rows) {
    const Cell value = cells[row];
    least = value < least ? value : least;
    greatest = value > greatest ? value : greatest;
    if constexpr (sizeof(Cell) < sizeof sum) {
      sum += value;
    } else {
      addToSum(value);
    }
  }
  least_ = std::min<__int128>(least_, least);
  greatest_ = std::max<__int128>(greatest_, greatest);
  addToSum(sum);
}

template <typename Cell>
void ColumnStatistics::addReals(const Cell* cells, Selection rows) {
  double least = leastReal_;
  double greatest = greatestReal_;
  double sum = realSum_;
  for (const uint32_t row : rows) {
    least = std::min<double>(least, cells[row]);
    greatest = std::max<double>(greatest, cells[row]);
    sum += cells[row];
  }
  leastReal_ = least;
  greatestReal_ = greatest;
  realSum_ = sum;
}

void ColumnStatistics::addStrings(const StringRef* cells, Selection rows) {
  StringRef least = count_ == 0 ? cells[*rows.begin()] : StringRef(leastString_);
  StringRef greatest = count_ == 0 ? least : StringRef(greatestString_);
  uint64_t bytes = 0;
  for (const uint32_t row : rows) {
    if (isLess(cells[row], least)) least = cells[row];
    if (isLess(greatest, cells[row])) greatest = cells[row];
    bytes += cells[row].size();
  }
  leastString_ = least.view();
  greatestString_ = greatest.view();
  addToSum(bytes);
}

void ColumnStatistics::add(const Type& type, const Vector& vector, Selection rows) {
  if (rows.count == 0) return;
  switch (type.physical()) {
    case Physical::Bool: addIntegers(vector.as<uint8_t>(), rows); break;
    case Physical::Int32: addIntegers(vector.as<int32_t>(), rows); break;
    case Physical::Int64: addIntegers(vector.as<int64_t>(), rows); break;
    case Physical::Int128: addIntegers(vector.as<__int128>(), rows); break;
    case Physical::Float: addReals(vector.as<float>(), rows); break;
    case Physical::Double: addReals(vector.as<double>(), rows); break;
    case Physical::Bytes:
      if (!type.isNested()) addStrings(vector.as<StringRef>(), rows);
  }
  count_ += rows.count;
}

void ColumnStatistics::merge(const ColumnStatistics& other) {
  hasNull_ = hasNull_ || other.hasNull_;
  if (other.count_ == 0) return;
  least_ = std::min(least_, other.least_);
  greatest_ = std::max(greatest_, other.greatest_);
  other.sum_ ? addToSum(*other.sum_) : sum_.reset();
  leastReal_ = std::min(leastReal_, other.leastReal_);
  greatestReal_ = std::max(greatestReal_, other.greatestReal_);
  realSum_ += other.realSum_;
  if (count_ == 0 || other.leastString_ < leastString_) leastString_ = other.leastString_;
  greatestString_ = std::max(greatestString_, other.greatestString_);
  count_ += other.count_;
}

ProtoWriter ColumnStatistics::integerMessage(const Type& type) const {
  ProtoWriter out;
  if (count_ != 0)
    out.signedInteger(1, static_cast<int64_t>(least_))
        .signedInteger(2, static_cast<int64_t>(greatest_));
  if (type.isInteger() && sum_ && fitsInt64(*sum_))
    out.signedInteger(3, static_cast<int64_t>(*sum_));
  return out;
}

ProtoWriter ColumnStatistics::decimalMessage(const Type& type) const {
  ProtoWriter out;
  if (count_ != 0)
    out.bytes(1, decimalText(least_, type.scale())).bytes(2, decimalText(greatest_, type.scale()));
  if (sum_ && fitsPrecision(*sum_, Type::kMaxPrecision))
    out.bytes(3, decimalText(*sum_, type.scale()));
  return out;
}

ProtoWriter ColumnStatistics::realMessage() const {
  ProtoWriter out;
  // Readers differ on where NaN sorts, so with one the ends must rule nothing out.
  const bool hasNaN = std::isnan(realSum_);
  if (count_ != 0)
    out.real(1, hasNaN ? -INFINITY : leastReal_).real(2, hasNaN ? INFINITY : greatestReal_);
  return out.real(3, realSum_);
}

ProtoWriter ColumnStatistics::stringMessage() const {
  ProtoWriter out;
  if (count_ != 0) out.bytes(1, leastString_).bytes(2, greatestString_);
  return out.signedInteger(3, static_cast<int64_t>(*sum_));
}

ProtoWriter ColumnStatistics::message(const Type& type) const {
  ProtoWriter out;
  ProtoWriter own;
  out.integer(1, count_);
  switch (type.kind()) {
    case TypeKind::TinyInt:
    case TypeKind::SmallInt:
    case TypeKind::Int:
    case TypeKind::BigInt: out.message(2, integerMessage(type)); break;
    case TypeKind::Float:
    case TypeKind::Double: out.message(3, realMessage()); break;
    case TypeKind::String:
    case TypeKind::Varchar:
    case TypeKind::Char: out.message(4, stringMessage()); break;
    case TypeKind::Boolean: out.message(5, own.integers(1, {static_cast<uint64_t>(*sum_)})); break;
    case TypeKind::Decimal: out.message(6, decimalMessage(type)); break;
    case TypeKind::Date: out.message(7, integerMessage(type)); break;
    case TypeKind::Binary: out.message(8, own.signedInteger(1, static_cast<int64_t>(*sum_))); break;
    case TypeKind::Timestamp:
    case TypeKind::TimestampLocalTz:
      if (count_ != 0)
        own.signedInteger(3, millisecondsOf(least_)).signedInteger(4, millisecondsOf(greatest_));
      out.message(9, own);
      break;
    default: break;
  }
  return out.integer(10, hasNull_ ? 1 : 0);
}

}  // namespace hqlc::orc
