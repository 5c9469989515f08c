#pragma once

#include <memory>
#include <string>

#include "common/memory.h"
#include "common/type.h"
#include "common/values/datum.h"

namespace hqlc {

/// A constant that knows its type and owns its bytes.
class Value {
 public:
  /// NULL of the given type.
  explicit Value(Type type) : type_(std::move(type)) {}
  Value() : type_(TypeKind::Null) {}
  Value(Type type, const Datum& datum);
  static Value ofBoolean(bool value) { return {TypeKind::Boolean, Datum::of(value)}; }
  static Value ofInt(int32_t value) { return {TypeKind::Int, Datum::of(value)}; }
  static Value ofBigInt(int64_t value) { return {TypeKind::BigInt, Datum::of(value)}; }
  static Value ofDouble(double value) { return {TypeKind::Double, Datum::of(value)}; }
  static Value ofString(std::string_view text) { return {TypeKind::String, Datum::ofBytes(text)}; }

  const Type& type() const { return type_; }
  const Datum& datum() const { return datum_; }
  bool isNull() const { return datum_.isNull; }
  std::string_view bytes() const { return datum_.bytes(); }
  /// For the types held as integers.
  Int128 integer() const;

  /// Same type and same bits; NULL equals NULL.
  bool operator==(const Value& other) const;

 private:
  Type type_;
  Datum datum_;
  std::shared_ptr<const std::string> owned_;
};

/// Reads or makes a datum of any type that is held as an integer.
inline Int128 integerOf(const Datum& datum, Physical physical) {
  switch (physical) {
    case Physical::Bool: return datum.as<bool>();
    case Physical::Int32: return datum.as<int32_t>();
    case Physical::Int64: return datum.as<int64_t>();
    default: return datum.as<Int128>();
  }
}
inline Datum integerDatum(Int128 value) { return Datum::of(value); }  // Little-endian: any width.

/// The same value, with its bytes moved into the arena.
inline Datum keep(const Datum& datum, Physical physical, Arena& arena) {
  if (physical != Physical::Bytes || datum.isNull || datum.storage.isInline()) return datum;
  return Datum::ofBytes(arena.copy(datum.bytes()));
}

/// Hive's sort order, as a negative, zero or positive number: NULL first, NaN last, text by its
/// bytes, nested values element by element.
int compareValues(const Type& type, const Datum& a, const Datum& b);

}  // namespace hqlc
