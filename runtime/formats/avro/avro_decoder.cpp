#include "runtime/formats/avro/avro_decoder.h"

#include "common/diagnostic.h"
#include "common/strings.h"
#include "common/values/calendar.h"
#include "common/values/convert.h"
#include "common/values/decimal.h"
#include "common/values/text.h"
#include "runtime/formats/serde/map_keys.h"

namespace hqlc {

using Kind = AvroSchema::Kind;

/// How to read a value of the file's schema as a type of the table.
struct AvroDecoder::Plan {
  /// A field of the table that the file lacks.
  struct Default {
    size_t field;
    Value value;
  };

  const AvroSchema* written = nullptr;
  /// What the value is read as; opaque for one that is only skipped.
  Type type;
  /// From `type` to the table's, if they differ.
  Converter convert;
  /// Why such a value cannot be read. Avro fails only when it meets one.
  std::string mismatch;
  /// The field of the parent struct that it fills.
  size_t field = 0;
  /// The alternative of the table's union that it becomes.
  std::optional<int32_t> tag;
  Type alternative;
  /// One for each of `written`'s.
  std::vector<Plan> members;
  std::vector<Default> defaults;
};

namespace {

using Plan = AvroDecoder::Plan;

/// Items that take no bytes, such as nulls, are not limited by the size of the file.
constexpr uint64_t kMaxEmptyItems = 1 << 16;

Plan planOf(const AvroSchema& written, const AvroSchema* declared, const Type& type,
            const std::string& name);

const AvroMember* fieldNamed(const AvroSchema* record, std::string_view name) {
  if (record == nullptr || record->kind != Kind::Record) return nullptr;
  const AvroMember* found = nullptr;
  for (const AvroMember& field : record->members) {
    if (field.name == name) return &field;
    if (found == nullptr && equalsIgnoreCase(field.name, name)) found = &field;
  }
  return found;
}

/// Fields of opaque type are not wanted.
Plan planOfRecord(const AvroSchema& written, const AvroSchema* declared, const Type& type) {
  Plan plan{&written, type};
  for (const AvroMember& field : written.members) plan.members.push_back({field.schema.get()});
  for (size_t index = 0; index < type.fields().size(); ++index) {
    const auto& [name, fieldType] = type.fields()[index];
    if (fieldType.is(TypeKind::Opaque)) continue;
    const AvroMember* wanted = fieldNamed(declared, name);
    const AvroMember* found = fieldNamed(&written, name);
    for (size_t alias = 0; !found && wanted && alias < wanted->aliases.size(); ++alias) {
      found = fieldNamed(&written, wanted->aliases[alias]);
    }
    if (found != nullptr) {
      Plan& member = plan.members[found - written.members.data()];
      member = planOf(*found->schema, wanted ? wanted->schema.get() : nullptr, fieldType, name);
      member.field = index;
    } else if (wanted != nullptr && wanted->defaultValue.type() == fieldType) {
      plan.defaults.push_back({index, wanted->defaultValue});
    }
  }
  return plan;
}

/// The alternative of the same type, or else of the same kind, or else one that it widens to.
std::optional<int32_t> alternativeFor(const Type& written, const Type& type) {
  std::optional<int32_t> best;
  int bestFit = 0;
  for (size_t tag = 0; tag < type.fields().size(); ++tag) {
    const Type& other = type.fields()[tag].type;
    const bool widens =
        written.isNumeric() ? other.isNumeric() : written.isText() && other.isText();
    const int fit = other == written ? 3 : other.is(written.kind()) ? 2 : widens ? 1 : 0;
    if (fit > bestFit) best = tag;
    bestFit = std::max(fit, bestFit);
  }
  return best;
}

/// Logical types only annotate, so the table's type may ignore one or supply one.
Type scalarTypeOf(const AvroSchema& written, const Type& type) {
  switch (written.kind) {
    case Kind::Int:
      if (type.is(TypeKind::Date)) return type;
      return type.isNumeric() ? TypeKind::Int : written.type;
    case Kind::Long:
      if (type.is(TypeKind::Timestamp)) return type;
      return type.isNumeric() ? TypeKind::BigInt : written.type;
    case Kind::Bytes:
    case Kind::Fixed:
      if (written.type.is(TypeKind::Decimal) && !type.is(TypeKind::Binary)) return written.type;
      return type.is(TypeKind::Decimal) || type.isText() ? type : TypeKind::Binary;
    case Kind::String: return type.isText() || type.is(TypeKind::Binary) ? type : written.type;
    default: return written.type;
  }
}

Plan planOf(const AvroSchema& written, const AvroSchema* declared, const Type& type,
            const std::string& name) {
  if (declared != nullptr) declared = &declared->withoutNull();
  Plan plan{&written, type};
  if (written.kind == Kind::Null) return plan;
  if (written.kind == Kind::Union) {
    int32_t position = 0;
    for (const AvroMember& branch : written.members) {
      plan.members.push_back(planOf(*branch.schema, declared, type, name));
      // Two records of one shape are told apart only by their order.
      if (plan.members.back().tag && written.type == type) plan.members.back().tag = position++;
    }
    return plan;
  }
  if (type.is(TypeKind::Union)) {
    if (const auto tag = alternativeFor(written.type, type)) {
      plan = planOf(written, nullptr, type.fields()[*tag].type, name);
      plan.tag = tag;
      plan.alternative = type.fields()[*tag].type;
      return plan;
    }
  } else if (written.kind == Kind::Record && type.is(TypeKind::Struct)) {
    return planOfRecord(written, declared, type);
  } else if (written.type.isNested() && written.type.is(type.kind())) {
    const bool declaresItems = declared != nullptr && declared->kind == written.kind;
    plan.members.push_back(planOf(*written.members[0].schema,
                                  declaresItems ? declared->members[0].schema.get() : nullptr,
                                  type.fields().back().type, name));
    return plan;
  } else if (!written.type.isNested() && !type.isNested()) {
    plan.type = scalarTypeOf(written, type);
    if (plan.type == type || (plan.convert = findConverter(plan.type, type))) return plan;
  }
  plan.mismatch = "its field '" + name + "' is " + written.type.toString() +
                  ", which cannot be read as " + type.toString();
  return plan;
}

size_t readChoice(ByteReader& reader, size_t choices) {
  const auto index = static_cast<uint64_t>(reader.zigzag());
  if (index >= choices) failDamaged("a union or an enum has no such choice");
  return index;
}

std::string_view readBytes(const AvroSchema& schema, ByteReader& reader) {
  return reader.bytes(schema.kind == Kind::Fixed ? schema.size : reader.zigzag());
}

/// Arrays and maps come in blocks. A negative count is followed by the block's size.
template <typename Visit>
void forEachItem(ByteReader& reader, Visit visit) {
  uint64_t empty = 0;
  while (int64_t count = reader.zigzag()) {
    if (count < 0) reader.zigzag();
    for (count = count < 0 ? -count : count; count != 0; --count) {
      const size_t before = reader.remaining();
      visit();
      if (reader.remaining() == before && ++empty > kMaxEmptyItems) {
        failDamaged("an array is longer than its bytes");
      }
    }
  }
}

void skip(const AvroSchema& schema, ByteReader& reader) {
  switch (schema.kind) {
    case Kind::Null: return;
    case Kind::Boolean: return reader.skip(1);
    case Kind::Float: return reader.skip(4);
    case Kind::Double: return reader.skip(8);
    case Kind::Int:
    case Kind::Long:
    case Kind::Enum: return void(reader.varint());
    case Kind::Bytes:
    case Kind::String:
    case Kind::Fixed: return void(readBytes(schema, reader));
    case Kind::Union:
      return skip(*schema.members[readChoice(reader, schema.members.size())].schema, reader);
    case Kind::Record:
      for (const AvroMember& field : schema.members) skip(*field.schema, reader);
      return;
    case Kind::Array:
    case Kind::Map:
      return forEachItem(reader, [&] {
        if (schema.kind == Kind::Map) reader.skip(reader.zigzag());
        skip(*schema.members[0].schema, reader);
      });
  }
}

Datum bytesAs(const Type& type, std::string_view bytes) {
  if (!type.is(TypeKind::Decimal)) return parseText(type, bytes);
  const __int128 unscaled = loadBigInteger(bytes);
  return fitsPrecision(unscaled, type.precision()) ? Datum::of(unscaled) : Datum();
}

}  // namespace

AvroDecoder::AvroDecoder(const AvroSchema& written, const AvroSchema* declared,
                         const std::vector<Column>& columns, const std::vector<uint32_t>& wanted,
                         AvroClock clock)
    : clock_(std::move(clock)) {
  std::vector<Field> fields(columns.size());
  for (const uint32_t index : wanted) fields[index] = {columns[index].name, columns[index].type};
  root_ = std::make_unique<Plan>(planOf(written, declared, Type::structOf(std::move(fields)), ""));
}

AvroDecoder::~AvroDecoder() = default;

void AvroDecoder::decode(ByteReader& reader, Datum* row, Arena& arena) {
  const Plan* plan = root_.get();
  if (plan->written->kind == Kind::Union)
    plan = &plan->members[readChoice(reader, plan->members.size())];
  readFields(*plan, reader, row, arena, 0);
}

void AvroDecoder::readFields(const Plan& plan, ByteReader& reader, Datum* values, Arena& arena,
                             size_t level) {
  for (const Plan& member : plan.members) {
    if (member.type.is(TypeKind::Opaque)) {
      skip(*member.written, reader);
    } else {
      values[member.field] = read(member, reader, arena, level);
    }
  }
  for (const Plan::Default& missing : plan.defaults) values[missing.field] = missing.value.datum();
}

Datum AvroDecoder::read(const Plan& outer, ByteReader& reader, Arena& arena, size_t level) {
  const bool isUnion = outer.written->kind == Kind::Union;
  const Plan& plan = isUnion ? outer.members[readChoice(reader, outer.members.size())] : outer;
  if (!plan.mismatch.empty()) fail("{}", plan.mismatch);
  Datum value = readAsWritten(plan, reader, arena, level);
  if (plan.convert && !value.isNull) value = plan.convert(value, arena);
  if (!plan.tag) return value;
  NestedBuilder& builder = builders_.at(level);
  builder.add(Datum::of(*plan.tag), Physical::Int32);
  builder.add(value, plan.alternative);
  return builder.finish(arena);
}

Datum AvroDecoder::readAsWritten(const Plan& plan, ByteReader& reader, Arena& arena, size_t level) {
  const AvroSchema& schema = *plan.written;
  switch (schema.kind) {
    case Kind::Boolean: return Datum::of(reader.byte() != 0);
    case Kind::Int: {
      const auto value = static_cast<int32_t>(reader.zigzag());
      return Datum::of(plan.type.is(TypeKind::Date) && clock_.isHybrid ? daysFromHybrid(value)
                                                                       : value);
    }
    case Kind::Long: {
      const int64_t value = reader.zigzag();
      return plan.type.is(TypeKind::Timestamp) ? readTimestamp(schema, value) : Datum::of(value);
    }
    case Kind::Float: return Datum::of(reader.little<float>());
    case Kind::Double: return Datum::of(reader.little<double>());
    case Kind::Enum:
      return Datum::ofBytes(schema.symbols[readChoice(reader, schema.symbols.size())]);
    case Kind::Bytes:
    case Kind::String:
    case Kind::Fixed: return bytesAs(plan.type, readBytes(schema, reader));
    case Kind::Record: return readStruct(plan, reader, arena, level);
    case Kind::Array:
    case Kind::Map: return readCollection(plan, reader, arena, level);
    default: return {};
  }
}

Datum AvroDecoder::readTimestamp(const AvroSchema& schema, int64_t ticks) const {
  const Int128 nanos = Int128{ticks} * (schema.nanosPerTick != 0 ? schema.nanosPerTick : 1'000'000);
  const Int128 local = schema.isInstant ? clock_.zone.toLocal(nanos) : nanos;
  return Datum::of(clock_.isHybrid ? timestampFromHybrid(local) : local);
}

Datum AvroDecoder::readStruct(const Plan& plan, ByteReader& reader, Arena& arena, size_t level) {
  const std::vector<Field>& fields = plan.type.fields();
  auto* values = reinterpret_cast<Datum*>(arena.allocate(fields.size() * sizeof(Datum)));
  std::uninitialized_fill_n(values, fields.size(), Datum());
  readFields(plan, reader, values, arena, level);
  NestedBuilder& builder = builders_.at(level);
  for (size_t index = 0; index < fields.size(); ++index)
    builder.add(values[index], fields[index].type);
  return builder.finish(arena);
}

Datum AvroDecoder::readCollection(const Plan& plan, ByteReader& reader, Arena& arena,
                                  size_t level) {
  const bool isMap = plan.type.is(TypeKind::Map);
  NestedBuilder& builder = builders_.at(level);
  forEachItem(reader, [&] {
    if (isMap)
      builder.add(parseText(plan.type.key(), reader.bytes(reader.zigzag())), plan.type.key());
    builder.add(read(plan.members[0], reader, arena, level + 1), plan.type.fields().back().type);
  });
  const Datum value = builder.finish(arena);
  return isMap ? withUniqueKeys(value, RepeatedKey::LastWins, arena) : value;
}

}  // namespace hqlc
