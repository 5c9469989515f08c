#include "runtime/formats/avro/avro_encoder.h"

#include "common/diagnostic.h"
#include "common/values/calendar.h"
#include "common/values/nested.h"
#include "runtime/formats/bytes.h"

namespace hqlc {
namespace {

using Kind = AvroSchema::Kind;

bool isSameShape(const Type& field, const Type& column) {
  if (field.is(TypeKind::Int) && column.isInteger()) return !column.is(TypeKind::BigInt);
  if (!field.isNested() || !column.is(field.kind())) return field == column;
  return std::equal(field.fields().begin(), field.fields().end(), column.fields().begin(),
                    column.fields().end(),
                    [](const Field& a, const Field& b) { return isSameShape(a.type, b.type); });
}

/// Appends the values of one column.
class ValueWriter {
 public:
  ValueWriter(std::string& out, std::string_view column) : out_(out), column_(column) {}

  void append(const AvroSchema& schema, const Datum& value) {
    if (schema.kind == Kind::Union) return appendUnion(schema, value);
    if (value.isNull != (schema.kind == Kind::Null)) failNull();
    switch (schema.kind) {
      case Kind::Boolean: return out_.push_back(value.as<bool>() ? 1 : 0);
      case Kind::Int: return appendZigzag(out_, value.as<int32_t>());
      case Kind::Long: return appendLong(schema, value);
      case Kind::Float: return appendLittle(out_, value.as<float>());
      case Kind::Double: return appendLittle(out_, value.as<double>());
      case Kind::String: return appendSized(value.bytes());
      case Kind::Enum: return appendSymbol(schema, value.bytes());
      case Kind::Bytes:
      case Kind::Fixed: return appendBytes(schema, value);
      case Kind::Record:
      case Kind::Array:
      case Kind::Map: return appendNested(schema, NestedView(value));
      default: return;
    }
  }

  /// Appends the index of the null branch, or of the `position`th of the others.
  const AvroSchema& appendBranch(const AvroSchema& schema, bool isNull, int32_t position) {
    for (size_t index = 0; index < schema.members.size(); ++index) {
      const AvroSchema& branch = *schema.members[index].schema;
      if (isNull != (branch.kind == Kind::Null) || (!isNull && position-- > 0)) continue;
      appendZigzag(out_, static_cast<int64_t>(index));
      return branch;
    }
    failNull();
  }

 private:
  [[noreturn]] void failNull() const {
    fail("column '{}' has a NULL where its Avro schema allows none", column_);
  }

  void appendUnion(const AvroSchema& schema, const Datum& value) {
    if (value.isNull || !schema.type.is(TypeKind::Union)) {
      return append(appendBranch(schema, value.isNull, 0), value);
    }
    const NestedView members(value);
    const auto tag = members.at(0, Physical::Int32).as<int32_t>();
    const AvroSchema& branch = appendBranch(schema, members.isNull(1), tag);
    append(branch, members.at(1, branch.type));
  }

  void appendLong(const AvroSchema& schema, const Datum& value) {
    if (!schema.type.is(TypeKind::Timestamp)) return appendZigzag(out_, value.as<int64_t>());
    const auto [seconds, nanos] = splitTimestamp(value.as<Int128>());
    appendZigzag(out_, seconds * 1000 + nanos / 1'000'000);
  }

  void appendSized(std::string_view bytes) {
    appendZigzag(out_, static_cast<int64_t>(bytes.size()));
    out_ += bytes;
  }

  void appendSymbol(const AvroSchema& schema, std::string_view symbol) {
    const auto found = std::find(schema.symbols.begin(), schema.symbols.end(), symbol);
    if (found == schema.symbols.end()) {
      fail("'{}' is not a symbol of the Avro enum of column '{}'", symbol, column_);
    }
    appendZigzag(out_, found - schema.symbols.begin());
  }

  void appendBytes(const AvroSchema& schema, const Datum& value) {
    std::string number;
    if (schema.type.is(TypeKind::Decimal)) {
      const Int128 unscaled = integerOf(value, schema.type.physical());
      appendBigInteger(number, unscaled);
      if (number.size() < schema.size) {
        number.insert(0, schema.size - number.size(), unscaled < 0 ? '\xFF' : '\0');
      }
    }
    const std::string_view bytes = number.empty() ? value.bytes() : number;
    if (schema.kind == Kind::Bytes) return appendSized(bytes);
    if (bytes.size() != schema.size) {
      fail("column '{}' has a value of {} bytes, and its Avro schema fixes {}", column_,
           bytes.size(), schema.size);
    }
    out_ += bytes;
  }

  void appendNested(const AvroSchema& schema, const NestedView& members) {
    const bool isRecord = schema.kind == Kind::Record;
    const bool isMap = schema.kind == Kind::Map;
    if (!isRecord && members.size() > 0) appendZigzag(out_, members.size() / (isMap ? 2 : 1));
    for (uint32_t index = 0; index < members.size(); ++index) {
      if (isMap && members.isNull(index)) failNull();
      if (isMap) appendSized(members.raw(index++));
      const AvroSchema& member = *schema.members[isRecord ? index : 0].schema;
      append(member, members.at(index, member.type));
    }
    if (!isRecord) out_.push_back(0);
  }

  std::string& out_;
  std::string_view column_;
};

}  // namespace

void appendAvroRow(std::string& out, const AvroSchema& schema, const std::vector<Column>& columns,
                   const Datum* row) {
  const AvroSchema& record =
      schema.kind == Kind::Union ? ValueWriter(out, "").appendBranch(schema, false, 0) : schema;
  for (size_t index = 0; index < columns.size(); ++index) {
    ValueWriter(out, columns[index].name).append(*record.members[index].schema, row[index]);
  }
}

void requireAvroWritable(const AvroSchema& schema, const std::vector<Column>& columns) {
  const std::vector<Field>& fields = schema.type.fields();
  if (fields.size() != columns.size()) {
    fail("the Avro schema has {} fields, and the table {} columns", fields.size(), columns.size());
  }
  for (size_t index = 0; index < columns.size(); ++index) {
    if (isSameShape(fields[index].type, columns[index].type)) continue;
    fail("column '{}' is {}, but its field in the Avro schema is {}", columns[index].name,
         columns[index].type.toString(), fields[index].type.toString());
  }
}

}  // namespace hqlc
