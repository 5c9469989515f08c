#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hqlc {

enum class TypeKind : uint8_t {
  /// Unknown to lint (an undeclared table or function), or already in error. Fits anything.
  Opaque,
  /// The type of a bare NULL, which Hive calls void.
  Null,
  Boolean,
  TinyInt,
  SmallInt,
  Int,
  BigInt,
  Float,
  Double,
  Decimal,
  String,
  Varchar,
  Char,
  Binary,
  Date,
  Timestamp,
  TimestampLocalTz,
  IntervalYearMonth,
  IntervalDayTime,
  Array,
  Map,
  Struct,
  Union,
};

/// How a value lies in memory.
enum class Physical : uint8_t {
  Bool,    ///< One byte, 0 or 1. Also the type of NULL.
  Int32,   ///< TINYINT to INT; DATE in days since 1970; year-month intervals in months.
  Int64,   ///< BIGINT; unscaled DECIMAL up to precision 18.
  Int128,  ///< Wider DECIMAL; timestamps in nanoseconds since 1970; day-time intervals likewise.
  Float,
  Double,
  Bytes,  ///< A StringRef: text (CHAR without its padding), BINARY, and nested values.
};

constexpr size_t widthOf(Physical physical) {
  constexpr size_t kWidths[] = {1, 4, 8, 16, 4, 8, 16};
  return kWidths[static_cast<size_t>(physical)];
}

struct Field;

class Type {
 public:
  static constexpr int kMaxPrecision = 38;
  static constexpr int kMaxInt64Precision = 18;

  Type() = default;
  /// For the kinds without parameters.
  Type(TypeKind kind) : kind_(kind) {}
  static Type decimal(int precision, int scale);
  static Type varchar(int length);
  static Type fixedChar(int length);
  static Type array(Type element);
  static Type map(Type key, Type value);
  static Type structOf(std::vector<Field> fields);
  static Type unionOf(const std::vector<Type>& alternatives);
  /// Reads what `toString` and Hive's metastore write, such as "map<string,decimal(10,2)>".
  static std::optional<Type> parse(std::string_view text);

  TypeKind kind() const { return kind_; }
  bool is(TypeKind kind) const { return kind_ == kind; }
  int precision() const { return precision_; }
  int scale() const { return scale_; }
  int length() const { return length_; }
  /// An array's element; a map's key and value; a struct's fields; a union's alternatives.
  const std::vector<Field>& fields() const;
  const Type& element() const;
  const Type& key() const;
  const Type& value() const;

  bool isInteger() const { return within(TypeKind::TinyInt, TypeKind::BigInt); }
  bool isFloating() const { return within(TypeKind::Float, TypeKind::Double); }
  bool isNumeric() const { return within(TypeKind::TinyInt, TypeKind::Decimal); }
  bool isText() const { return within(TypeKind::String, TypeKind::Char); }
  bool isTemporal() const { return within(TypeKind::Date, TypeKind::TimestampLocalTz); }
  bool isInterval() const { return within(TypeKind::IntervalYearMonth, TypeKind::IntervalDayTime); }
  bool isNested() const { return within(TypeKind::Array, TypeKind::Union); }

  Physical physical() const {
    using enum TypeKind;
    switch (kind_) {
      case Opaque:
      case Null:
      case Boolean: return Physical::Bool;
      case TinyInt:
      case SmallInt:
      case Int:
      case Date:
      case IntervalYearMonth: return Physical::Int32;
      case BigInt: return Physical::Int64;
      case Float: return Physical::Float;
      case Double: return Physical::Double;
      case Decimal: return precision_ <= kMaxInt64Precision ? Physical::Int64 : Physical::Int128;
      case Timestamp:
      case TimestampLocalTz:
      case IntervalDayTime: return Physical::Int128;
      default: return Physical::Bytes;
    }
  }
  size_t width() const { return widthOf(physical()); }

  /// As Hive prints it.
  std::string toString() const;
  /// Field names are compared ignoring case.
  bool operator==(const Type& other) const;

 private:
  bool within(TypeKind first, TypeKind last) const { return first <= kind_ && kind_ <= last; }
  static Type nested(TypeKind kind, std::vector<Field> fields);

  TypeKind kind_ = TypeKind::Opaque;
  uint8_t precision_ = 0;
  uint8_t scale_ = 0;
  uint16_t length_ = 0;
  std::shared_ptr<const std::vector<Field>> fields_;
};

struct Field {
  std::string name;
  Type type;
};

inline const Type& Type::element() const { return (*fields_)[0].type; }
inline const Type& Type::key() const { return (*fields_)[0].type; }
inline const Type& Type::value() const { return (*fields_)[1].type; }

inline std::string format_as(const Type& type) { return type.toString(); }

}  // namespace hqlc
