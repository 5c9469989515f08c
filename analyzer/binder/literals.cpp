#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "analyzer/binder/expressions.h"
#include "common/strings.h"
#include "common/values/text.h"

namespace hqlc::binder {
namespace {

Value parsed(const Type& type, std::string_view text) { return {type, parseText(type, text)}; }

/// The narrowest DECIMAL that holds the digits: 1.50 is DECIMAL(2,1). Fraction digits beyond the
/// largest precision are rounded away. NULL if the whole part does not fit.
Value decimalLiteral(std::string_view text) {
  const size_t exponentAt = std::min(text.find_first_of("eE"), text.size());
  std::string_view exponent = text.substr(std::min(exponentAt + 1, text.size()));
  if (exponent.starts_with('+')) exponent.remove_prefix(1);
  const std::string_view mantissa = text.substr(0, exponentAt);
  const size_t first = mantissa.find_first_not_of("0.");
  if (first == std::string_view::npos) return parsed(Type::decimal(1, 0), "0");

  const auto point = static_cast<int64_t>(std::min(mantissa.find('.'), mantissa.size()));
  const int64_t shift = std::clamp<int64_t>(toInteger(exponent).value_or(0), -1'000'000, 1'000'000);
  const auto powerOfDigit = [&](size_t index) {
    const auto at = static_cast<int64_t>(index);
    return point - at - (at < point ? 1 : 0) + shift;
  };
  const int64_t whole = std::max<int64_t>(powerOfDigit(first) + 1, 0);
  if (whole > Type::kMaxPrecision) return Value(Type::decimal(1, 0));
  const int64_t scale = std::clamp<int64_t>(-powerOfDigit(mantissa.find_last_not_of("0.")), 0,
                                            Type::kMaxPrecision - whole);
  return parsed(Type::decimal(static_cast<int>(whole + scale), static_cast<int>(scale)), text);
}

/// A number without a suffix has the first of INT, BIGINT, DECIMAL and DOUBLE that holds it.
Value plainNumber(std::string_view text) {
  if (const std::optional<int64_t> integer = toInteger(text)) {
    return *integer <= INT32_MAX ? Value::ofInt(static_cast<int32_t>(*integer))
                                 : Value::ofBigInt(*integer);
  }
  if (text.find_first_of("eE") == std::string_view::npos) {
    if (Value decimal = decimalLiteral(text); !decimal.isNull()) return decimal;
  }
  return parsed(TypeKind::Double, text);
}

Value numberOf(const ast::Literal& literal) {
  using enum ast::LiteralKind;
  switch (literal.kind) {
    case TinyInt: return parsed(TypeKind::TinyInt, literal.text);
    case SmallInt: return parsed(TypeKind::SmallInt, literal.text);
    case BigInt: return parsed(TypeKind::BigInt, literal.text);
    case Double: return parsed(TypeKind::Double, literal.text);
    case Decimal: return decimalLiteral(literal.text);
    default: return plainNumber(literal.text);
  }
}

/// Hive's lexer takes a suffix in either case, but its analyzer only in upper case. A lower-case
/// `d` passes all the same, since Java reads it as part of a double.
bool hasLowerCaseSuffix(const ast::Literal& literal, Span span) {
  const std::string_view written = span.text();
  return literal.kind != ast::LiteralKind::Double && written.size() > literal.text.size() &&
         written.starts_with(literal.text) && written.back() >= 'a' && written.back() <= 'z';
}

ExprPtr bindNumber(Binder& binder, const ast::Literal& literal, Span span) {
  if (hasLowerCaseSuffix(literal, span)) {
    binder.error(kInvalidNumber, span, "the suffix of a number must be in upper case")
        .withFix(Safety::Safe, "write it in upper case", {{span, toUpper(span.text())}});
    return makeOpaque(span);
  }
  Value value = numberOf(literal);
  // A decimal that is too large is NULL.
  if (!value.isNull() || literal.kind == ast::LiteralKind::Decimal) {
    return makeLiteral(std::move(value), span);
  }
  return binder.invalid(kInvalidNumber, span, "{} does not fit the type of its suffix",
                        literal.text);
}

ExprPtr bindTemporal(Binder& binder, TypeKind kind, const std::string& text, Span span) {
  Value value = parsed(kind, text);
  if (!value.isNull()) return makeLiteral(std::move(value), span);
  return binder.invalid(kInvalidQuery, span, "'{}' is not a valid {}", text, Type(kind));
}

}  // namespace

ExprPtr bindLiteral(Binder& binder, const ast::Literal& literal, Span span) {
  using enum ast::LiteralKind;
  if (literal.opaque) return makeOpaque(span);
  switch (literal.kind) {
    case Null: return makeLiteral(Value(), span);
    case Boolean: return makeLiteral(Value::ofBoolean(literal.text == "true"), span);
    case String: return makeLiteral(Value::ofString(literal.text), span);
    case Date: return bindTemporal(binder, TypeKind::Date, literal.text, span);
    case Timestamp: return bindTemporal(binder, TypeKind::Timestamp, literal.text, span);
    case TimestampLocalTz:
      return bindTemporal(binder, TypeKind::TimestampLocalTz, literal.text, span);
    default: return bindNumber(binder, literal, span);
  }
}

ExprPtr bindInterval(const ast::Interval& interval, Span span, const Place& place) {
  // In the order of IntervalUnit.
  static constexpr std::string_view kUnits[] = {"interval_year_month",
                                                "interval_day_time",
                                                "year",
                                                "month",
                                                "day",
                                                "hour",
                                                "minute",
                                                "second"};
  const std::string_view unit = kUnits[static_cast<size_t>(interval.unit)];
  ExprPtr value = bindExpr(*interval.value, place);
  if (interval.unit <= ast::IntervalUnit::DayToSecond) {
    return callBuiltIn(place.binder, unit, {value}, span);
  }
  if (value->type.isNumeric() && !value->type.isInteger()) value = convert(value, TypeKind::String);
  return callBuiltIn(place.binder, "internal_interval", {makeLiteral(Value::ofString(unit)), value},
                     span);
}

}  // namespace hqlc::binder
