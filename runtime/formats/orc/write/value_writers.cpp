// How each type but the strings is laid out in streams.
#include "common/diagnostic.h"
#include "common/values/calendar.h"
#include "common/values/nested.h"
#include "runtime/formats/orc/write/column_writer.h"

namespace hqlc::orc {
namespace {

template <typename Cell, typename Target>
void copyCells(const Vector& vector, Selection rows, Target* out) {
  for (const uint32_t row : rows) *out++ = vector.as<Cell>()[row];
}

class BooleanWriter final : public ColumnWriter {
  using ColumnWriter::ColumnWriter;
  void addValues(const Vector& vector, Selection rows) override {
    for (const uint32_t row : rows) bits_.add(vector.as<uint8_t>()[row] != 0);
  }

  BitWriter& bits_ = makeStream<BitWriter>(StreamKind::Data);
};

class TinyIntWriter final : public ColumnWriter {
  using ColumnWriter::ColumnWriter;
  void addValues(const Vector& vector, Selection rows) override {
    copyCells<int32_t>(vector, rows, bytes_.extend(rows.count));
  }

  ByteWriter& bytes_ = makeStream<ByteWriter>(StreamKind::Data);
};

/// SMALLINT, INT, BIGINT and DATE.
class WholeNumberWriter final : public ColumnWriter {
  using ColumnWriter::ColumnWriter;
  void addValues(const Vector& vector, Selection rows) override {
    int64_t* out = integers_.extend(rows.count);
    type().is(TypeKind::BigInt) ? copyCells<int64_t>(vector, rows, out)
                                : copyCells<int32_t>(vector, rows, out);
  }

  IntegerWriter& integers_ = makeIntegers(StreamKind::Data, true);
};

template <typename Cell>
class FloatingWriter final : public ColumnWriter {
  using ColumnWriter::ColumnWriter;
  void addValues(const Vector& vector, Selection rows) override {
    char* out = data_.reserve(rows.count * sizeof(Cell));
    for (const uint32_t row : rows) {
      std::memcpy(out, vector.as<Cell>() + row, sizeof(Cell));
      out += sizeof(Cell);
    }
    data_.commit(out);
  }

  StreamWriter& data_ = makeStream<StreamWriter>(StreamKind::Data);
};

template <typename Cell, typename Unsigned>
class DecimalWriter final : public ColumnWriter {
  using ColumnWriter::ColumnWriter;
  void addValues(const Vector& vector, Selection rows) override {
    char* out = data_.reserve(rows.count * (sizeof(Cell) * 8 / 7 + 1));
    for (const uint32_t row : rows) {
      const Cell value = vector.as<Cell>()[row];
      out = storeVarint<Unsigned>(
          out, static_cast<Unsigned>(value) << 1 ^ value >> (sizeof(Cell) * 8 - 1));
    }
    data_.commit(out);
    std::fill_n(scales_.extend(rows.count), rows.count, type().scale());
  }

  StreamWriter& data_ = makeStream<StreamWriter>(StreamKind::Data);
  IntegerWriter& scales_ = makeIntegers(StreamKind::Secondary, true);
};

class TimestampWriter final : public ColumnWriter {
  using ColumnWriter::ColumnWriter;
  void addValues(const Vector& vector, Selection rows) override {
    constexpr int64_t kEpoch = daysFromCivil(2015, 1, 1) * kSecondsPerDay;
    int64_t* secondsOut = seconds_.extend(rows.count);
    int64_t* nanosOut = nanos_.extend(rows.count);
    for (const uint32_t row : rows) {
      auto [seconds, nanos] = splitTimestamp(vector.as<Int128>()[row]);
      // Readers expect Java's rounding up before 1970. By that, the last second of 1969 would read
      // back as the first of 1970, so its fraction is written as negative.
      if (seconds < 0 && nanos > 999'999 && ++seconds == 0) nanos -= kNanosPerSecond;
      *secondsOut++ = seconds - kEpoch;
      *nanosOut++ = packNanos(nanos);
    }
  }

  /// The low three bits say how many decimal zeros were dropped, less one.
  static int64_t packNanos(int64_t nanos) {
    if (nanos == 0 || nanos % 100 != 0) return nanos * 8;
    int64_t code = 1;
    for (nanos /= 100; nanos % 10 == 0 && code < 7; nanos /= 10) ++code;
    return nanos * 8 + code;
  }

  IntegerWriter& seconds_ = makeIntegers(StreamKind::Data, true);
  IntegerWriter& nanos_ = makeIntegers(StreamKind::Secondary, false);
};

/// Gathers the members of nested values into vectors for a child.
class MemberBatch {
 public:
  explicit MemberBatch(ColumnWriter& child)
      : child_(child), physical_(child.type().physical()), cells_(child.type().width()) {}

  void add(const NestedView& value, uint32_t index) {
    cells_.set(count_++, value.at(index, physical_));
    if (count_ == kBatchRows) flush();
  }
  void flush() { child_.add(cells_.vector(), Selection::all(std::exchange(count_, 0))); }

 private:
  ColumnWriter& child_;
  Physical physical_;
  VectorBuffer cells_;
  uint32_t count_ = 0;
};

class NestedWriter final : public ColumnWriter {
 public:
  NestedWriter(const Type& type, const WriterSettings& settings) : ColumnWriter(type, settings) {
    for (const Field& field : type.fields())
      addChild(makeColumnWriter(field.name, field.type, settings));
    if (type.is(TypeKind::Union)) {
      tags_ = &makeStream<ByteWriter>(StreamKind::Data);
    } else if (!type.is(TypeKind::Struct)) {
      lengths_ = &makeIntegers(StreamKind::Length, false);
    }
  }

 private:
  void addValues(const Vector& vector, Selection rows) override {
    std::vector<MemberBatch> members;
    for (const auto& child : children()) members.emplace_back(*child);
    for (const uint32_t row : rows) {
      const NestedView value(vector.as<StringRef>()[row].view());
      if (tags_ != nullptr) {
        const auto tag = value.at(0, Physical::Int32).as<int32_t>();
        *tags_->extend(1) = tag;
        members[tag].add(value, 1);
        continue;
      }
      if (lengths_ != nullptr)
        *lengths_->extend(1) = value.size() / static_cast<uint32_t>(members.size());
      for (uint32_t index = 0; index < value.size();) {
        for (MemberBatch& member : members) member.add(value, index++);
      }
    }
    for (MemberBatch& member : members) member.flush();
  }

  ByteWriter* tags_ = nullptr;
  IntegerWriter* lengths_ = nullptr;
};

}  // namespace

std::unique_ptr<ColumnWriter> makeColumnWriter(std::string_view name, const Type& type,
                                               const WriterSettings& settings) {
  using enum TypeKind;
  if (type.isNested()) return std::make_unique<NestedWriter>(type, settings);
  switch (type.kind()) {
    case Boolean: return std::make_unique<BooleanWriter>(type, settings);
    case TinyInt: return std::make_unique<TinyIntWriter>(type, settings);
    case SmallInt:
    case Int:
    case BigInt:
    case Date: return std::make_unique<WholeNumberWriter>(type, settings);
    case Float: return std::make_unique<FloatingWriter<float>>(type, settings);
    case Double: return std::make_unique<FloatingWriter<double>>(type, settings);
    case TypeKind::Decimal:
      if (type.physical() == Physical::Int64)
        return std::make_unique<DecimalWriter<int64_t, uint64_t>>(type, settings);
      return std::make_unique<DecimalWriter<__int128, UInt128>>(type, settings);
    case Timestamp:
    case TimestampLocalTz: return std::make_unique<TimestampWriter>(type, settings);
    case String:
    case Varchar:
    case Char:
    case Binary: return makeStringWriter(type, settings);
    default: fail("ORC cannot hold '{}', which is of type {}", name, type.toString());
  }
}

}  // namespace hqlc::orc
