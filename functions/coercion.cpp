#include "functions/coercion.h"

#include <algorithm>

#include "common/values/convert.h"

namespace hqlc {
namespace {

using Meeting = std::optional<Type> (*)(const Type&, const Type&);

/// A number converts implicitly to any of a higher rank. DECIMAL ranks below FLOAT.
int numericRank(const Type& type) {
  if (type.isFloating()) return type.is(TypeKind::Float) ? 20 : 21;
  return static_cast<int>(type.kind());
}

int integerDigits(const Type& decimal) { return decimal.precision() - decimal.scale(); }

/// Past 38 digits, the fraction gives way.
Type commonDecimal(const Type& a, const Type& b) {
  const int whole = std::max(integerDigits(asDecimal(a)), integerDigits(asDecimal(b)));
  const int scale = std::min(std::max(a.scale(), b.scale()), Type::kMaxPrecision - whole);
  return Type::decimal(whole + scale, scale);
}

Type commonText(const Type& a, const Type& b) {
  if (a.kind() != b.kind()) return TypeKind::String;
  return a.length() > b.length() ? a : b;
}

std::optional<Type> meetMembers(const Type& a, const Type& b, Meeting meet) {
  if (a.kind() != b.kind() || a.fields().size() != b.fields().size()) return std::nullopt;
  std::vector<Field> fields = a.fields();
  std::vector<Type> types;
  for (size_t i = 0; i < fields.size(); ++i) {
    const std::optional<Type> member = meet(fields[i].type, b.fields()[i].type);
    if (!member) return std::nullopt;
    types.push_back(fields[i].type = *member);
  }
  switch (a.kind()) {
    case TypeKind::Array: return Type::array(types[0]);
    case TypeKind::Map: return Type::map(types[0], types[1]);
    case TypeKind::Union: return Type::unionOf(types);
    default: return Type::structOf(std::move(fields));
  }
}

/// Only an unknown or NULL member gives way to another type.
std::optional<Type> sameType(const Type& a, const Type& b) {
  if (a.is(TypeKind::Opaque) || b.is(TypeKind::Opaque)) return Type();
  if (a == b || b.is(TypeKind::Null)) return a;
  if (a.is(TypeKind::Null)) return b;
  return std::nullopt;
}

std::optional<Type> sameMembers(const Type& a, const Type& b) {
  return a.isNested() && b.isNested() ? meetMembers(a, b, sameMembers) : sameType(a, b);
}

/// What every rule agrees on: types of one group meet in the wider.
std::optional<Type> meetInGroup(const Type& a, const Type& b, Meeting meet) {
  if (auto type = sameType(a, b)) return type;
  // Hive widens the fields of structs, but not the members of arrays or maps.
  if (a.isNested() && b.isNested())
    return meetMembers(a, b, a.is(TypeKind::Struct) ? meet : sameMembers);
  if (a.isText() && b.isText()) return commonText(a, b);
  if (a.isTemporal() && b.isTemporal()) return a.kind() > b.kind() ? a : b;
  if (!a.isNumeric() || !b.isNumeric()) return std::nullopt;
  const Type& wider = numericRank(a) > numericRank(b) ? a : b;
  return wider.is(TypeKind::Decimal) ? commonDecimal(a, b) : wider;
}

/// How a value of type `a` is compared with one of another group, if `a` decides it.
std::optional<Type> comparisonAcrossGroups(const Type& a, const Type& b) {
  if (b.isText() && (a.isTemporal() || a.isInterval())) return a;
  if (b.isText() && a.is(TypeKind::Binary)) return TypeKind::String;
  if (b.isText() && (a.isNumeric() || a.is(TypeKind::Boolean))) return TypeKind::Double;
  if (b.isNumeric() && (a.is(TypeKind::Timestamp) || a.is(TypeKind::Boolean)))
    return TypeKind::Double;
  if (b.isNumeric() && a.isTemporal()) return TypeKind::String;
  if (b.is(TypeKind::Boolean) && a.is(TypeKind::Timestamp)) return TypeKind::Double;
  return std::nullopt;
}

}  // namespace

Type asDecimal(const Type& type) {
  switch (type.kind()) {
    case TypeKind::TinyInt: return Type::decimal(3, 0);
    case TypeKind::SmallInt: return Type::decimal(5, 0);
    case TypeKind::Int: return Type::decimal(10, 0);
    case TypeKind::BigInt: return Type::decimal(19, 0);
    default: return type;
  }
}

bool isCastable(const Type& from, const Type& to) {
  if (from.isNested() && !to.isNested()) return to.is(TypeKind::Opaque);
  return findConverter(from, to) != nullptr;
}

bool isImplicitlyConvertible(const Type& from, const Type& to) {
  if (from.is(TypeKind::Opaque) || to.is(TypeKind::Opaque) || from.is(TypeKind::Null)) return true;
  if (from.isNested() || to.isNested()) return from == to;
  if (from.kind() == to.kind()) return true;
  if (to.isText()) return from.isText() || from.isNumeric() || from.isTemporal();
  if (from.isText()) return to.is(TypeKind::Double);
  return from.isNumeric() && to.isNumeric() && numericRank(from) < numericRank(to);
}

std::optional<Type> commonType(const Type& a, const Type& b) {
  if (auto type = meetInGroup(a, b, commonType)) return type;
  if (a.isText() && (b.isNumeric() || b.isTemporal())) return a;
  if (b.isText() && (a.isNumeric() || a.isTemporal())) return b;
  return std::nullopt;
}

std::optional<Type> comparisonType(const Type& a, const Type& b) {
  std::optional<Type> type = meetInGroup(a, b, comparisonType);
  // Hive compares decimals exactly, so no digit of a fraction may be rounded away.
  if (type && type->is(TypeKind::Decimal))
    return Type::decimal(type->precision(), std::max(a.scale(), b.scale()));
  if (!type) type = comparisonAcrossGroups(a, b);
  return type ? type : comparisonAcrossGroups(b, a);
}

std::optional<Type> unionType(const Type& a, const Type& b) { return meetInGroup(a, b, unionType); }

}  // namespace hqlc
