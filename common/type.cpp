#include "common/type.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "common/strings.h"

namespace hqlc {
namespace {

// In the order of TypeKind.
constexpr std::string_view kNames[] = {"unknown",
                                       "void",
                                       "boolean",
                                       "tinyint",
                                       "smallint",
                                       "int",
                                       "bigint",
                                       "float",
                                       "double",
                                       "decimal",
                                       "string",
                                       "varchar",
                                       "char",
                                       "binary",
                                       "date",
                                       "timestamp",
                                       "timestamp with local time zone",
                                       "interval_year_month",
                                       "interval_day_time",
                                       "array",
                                       "map",
                                       "struct",
                                       "uniontype"};

class TypeReader {
 public:
  explicit TypeReader(std::string_view text) : rest_(text) {}

  std::optional<Type> whole() {
    Type type = read(0);
    if (failed_ || !trim(rest_).empty()) return std::nullopt;
    return type;
  }

 private:
  static constexpr int kMaxDepth = 1000;

  Type read(int depth) {
    const auto* name = std::find(std::begin(kNames), std::end(kNames), toLower(until("<>(),")));
    if (name == std::end(kNames) || depth > kMaxDepth) failed_ = true;
    if (failed_) return {};
    const auto kind = static_cast<TypeKind>(name - kNames);
    if (kind == TypeKind::Decimal) return decimal();
    if (kind == TypeKind::Varchar || kind == TypeKind::Char) {
      require(accept('('));
      const int length = number(1, kind == TypeKind::Char ? 255 : 65535);
      require(accept(')'));
      return kind == TypeKind::Char ? Type::fixedChar(length) : Type::varchar(length);
    }
    return Type(kind).isNested() ? nested(kind, depth) : Type(kind);
  }

  Type decimal() {
    if (!accept('(')) return Type::decimal(10, 0);
    const int precision = number(1, Type::kMaxPrecision);
    const int scale = accept(',') ? number(0, precision) : 0;
    require(accept(')'));
    return Type::decimal(precision, scale);
  }

  Type nested(TypeKind kind, int depth) {
    std::vector<Field> fields;
    std::vector<Type> types;
    require(accept('<'));
    do {
      const std::string name(kind == TypeKind::Struct ? until(":") : "");
      if (kind == TypeKind::Struct) require(accept(':'));
      types.push_back(read(depth + 1));
      fields.push_back({name, types.back()});
    } while (!failed_ && accept(','));
    require(accept('>'));
    if (kind == TypeKind::Struct) return Type::structOf(std::move(fields));
    if (kind == TypeKind::Union) return Type::unionOf(types);
    require(types.size() == (kind == TypeKind::Map ? 2U : 1U));
    return kind == TypeKind::Map ? Type::map(types[0], types.back()) : Type::array(types[0]);
  }

  std::string_view until(std::string_view stops) {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(word.size());
    return trim(word);
  }

  int number(int least, int most) {
    const int64_t value = toInteger(until(",)")).value_or(-1);
    require(least <= value && value <= most);
    return static_cast<int>(value);
  }

  bool accept(char symbol) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void require(bool condition) { failed_ |= !condition; }

  std::string_view rest_;
  bool failed_ = false;
};

}  // namespace

Type Type::decimal(int precision, int scale) {
  Type type(TypeKind::Decimal);
  type.precision_ = static_cast<uint8_t>(precision);
  type.scale_ = static_cast<uint8_t>(scale);
  return type;
}

Type Type::varchar(int length) {
  Type type(TypeKind::Varchar);
  type.length_ = static_cast<uint16_t>(length);
  return type;
}

Type Type::fixedChar(int length) {
  Type type = varchar(length);
  type.kind_ = TypeKind::Char;
  return type;
}

Type Type::nested(TypeKind kind, std::vector<Field> fields) {
  Type type(kind);
  type.fields_ = std::make_shared<const std::vector<Field>>(std::move(fields));
  return type;
}

Type Type::array(Type element) { return nested(TypeKind::Array, {{"", std::move(element)}}); }

Type Type::map(Type key, Type value) {
  return nested(TypeKind::Map, {{"", std::move(key)}, {"", std::move(value)}});
}

Type Type::structOf(std::vector<Field> fields) {
  return nested(TypeKind::Struct, std::move(fields));
}

Type Type::unionOf(const std::vector<Type>& alternatives) {
  std::vector<Field> fields;
  for (const Type& alternative : alternatives) fields.push_back({"", alternative});
  return nested(TypeKind::Union, std::move(fields));
}

std::optional<Type> Type::parse(std::string_view text) { return TypeReader(text).whole(); }

const std::vector<Field>& Type::fields() const {
  static const std::vector<Field> kNone;
  return fields_ ? *fields_ : kNone;
}

std::string Type::toString() const {
  std::string text(kNames[static_cast<size_t>(kind_)]);
  if (is(TypeKind::Decimal)) return fmt::format("{}({},{})", text, precision(), scale());
  if (is(TypeKind::Varchar) || is(TypeKind::Char)) return fmt::format("{}({})", text, length());
  if (!isNested()) return text;
  std::vector<std::string> parts;
  for (const Field& field : fields()) {
    parts.push_back((is(TypeKind::Struct) ? field.name + ":" : "") + field.type.toString());
  }
  return fmt::format("{}<{}>", text, join(parts, ","));
}

bool Type::operator==(const Type& other) const {
  if (kind_ != other.kind_ || precision_ != other.precision_ || scale_ != other.scale_ ||
      length_ != other.length_) {
    return false;
  }
  return fields_ == other.fields_ ||
         std::equal(fields().begin(), fields().end(), other.fields().begin(), other.fields().end(),
                    [](const Field& a, const Field& b) {
                      return equalsIgnoreCase(a.name, b.name) && a.type == b.type;
                    });
}

}  // namespace hqlc
