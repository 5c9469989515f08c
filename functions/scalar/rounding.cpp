#include "functions/scalar/rounding.h"

#include <algorithm>
#include <cmath>

#include "common/values/convert.h"
#include "functions/framework/arguments.h"
#include "functions/framework/definitions.h"
#include "functions/framework/signature.h"

namespace hqlc::functions {
namespace {

constexpr int kMax = Type::kMaxPrecision;

/// The number of whole units.
template <typename Unsigned>
[[gnu::always_inline]] inline Unsigned roundMagnitude(Unsigned magnitude, Unsigned unit,
                                                      bool negative, Rounding rounding) {
  const Unsigned kept = magnitude / unit;
  const Unsigned rest = magnitude % unit;
  switch (rounding) {
    case Rounding::HalfUp: return kept + (rest >= unit / 2);
    case Rounding::HalfEven: return kept + (rest + kept % 2 > unit / 2);
    case Rounding::Floor: return kept + (negative & (rest != 0));
    case Rounding::Ceiling: return kept + (!negative & (rest != 0));
    case Rounding::Down: break;
  }
  return kept;
}

/// Rounds the digits that Java prints, not the binary value: 2.675 becomes 2.68.
double roundDouble(double value, int places, Rounding rounding) {
  if (!std::isfinite(value)) return value;
  if (rounding != Rounding::Down && places >= 0 && places <= 15) {
    // Away from a tie, the two agree.
    const auto factor = static_cast<double>(static_cast<int64_t>(powerOfTen(places)));
    const double scaled = value * factor;
    if (std::abs(scaled) < 1e12) {
      const auto nearest =
          static_cast<double>(static_cast<int64_t>(scaled + std::copysign(0.5, scaled)));
      if (std::abs(scaled - nearest) < 0.499) return nearest / factor;
    }
  }
  const Decimal rounded = roundDecimal(javaDigits(value), places, rounding);
  return decimalToDouble(rounded.unscaled, rounded.scale);
}

Datum roundDatum(const Datum& value, const Type& type, const Type& result, int places,
                 Rounding rounding) {
  if (type.is(TypeKind::Double))
    return Datum::of(roundDouble(value.as<double>(), places, rounding));
  if (type.is(TypeKind::Float))
    return Datum::of(static_cast<float>(roundDouble(value.as<float>(), places, rounding)));
  const Decimal rounded =
      roundDecimal({integerOf(value, type.physical()), type.scale()}, places, rounding);
  const auto unscaled =
      rescaleDecimal(rounded.unscaled, rounded.scale, type.isInteger() ? kMax : result.precision(),
                     result.scale());
  if (!unscaled) return {};
  if (type.is(TypeKind::TinyInt)) return toDatum(static_cast<int8_t>(*unscaled));
  if (type.is(TypeKind::SmallInt)) return toDatum(static_cast<int16_t>(*unscaled));
  return integerDatum(*unscaled);
}

/// Far beyond the digits of any number, and safe to subtract from a scale.
int clampPlaces(int64_t places) {
  return static_cast<int>(std::clamp<int64_t>(places, -1000, 1000));
}

BoundFunction bindRounding(const CallSite& call, const Type& type, const Type& result,
                           Rounding rounding) {
  std::vector<Type> parameters = {type, TypeKind::BigInt};
  parameters.resize(call.types.size());
  BoundFunction function =
      bindScalar(parameters, result, [=, count = parameters.size()](const Datum* arguments) {
        const bool hasPlaces = count == 2 && !arguments[1].isNull;
        const int places = hasPlaces ? clampPlaces(arguments[1].as<int64_t>()) : 0;
        return arguments[0].isNull ? Datum()
                                   : roundDatum(arguments[0], type, result, places, rounding);
      });
  // Only trunc takes NULL places for none.
  function.propagatesNull = rounding != Rounding::Down;
  return function;
}

/// Most decimals fit 64 bits and lose digits of their fraction, which always fits the result.
std::optional<BoundFunction> bindShortRounding(const CallSite& call, const Type& result, int places,
                                               Rounding rounding) {
  const Type& type = call.types[0];
  if (type.physical() != Physical::Int64 || places < 0 || places >= type.scale())
    return std::nullopt;
  std::vector<Type> parameters = {type, TypeKind::BigInt};
  parameters.resize(call.types.size());
  const auto unit = static_cast<uint64_t>(powerOfTen(type.scale() - places));
  return bindScalar(parameters, result, [=](const Datum* arguments) {
    const auto value = arguments[0].as<int64_t>();
    const auto units =
        static_cast<int64_t>(roundMagnitude<uint64_t>(std::abs(value), unit, value < 0, rounding));
    return integerDatum(value < 0 ? -units : units);
  });
}

Type roundedOperand(const CallSite& call) {
  requirePrimitives(call);
  const Type& type = call.types[0];
  if (type.isNumeric()) return type;
  if (!type.isText() && !type.is(TypeKind::Null)) rejectArgument(call, 0, "a number");
  return TypeKind::Double;
}

/// Rounding may carry into one more digit.
Type roundedDecimal(const Type& type, int places) {
  const int whole = type.precision() - type.scale() + (places < type.scale() ? 1 : 0);
  const int scale = std::clamp(places, 0, kMax);
  return Type::decimal(std::clamp(whole + scale, 1, kMax), scale);
}

bool hasIntegerPlaces(const CallSite& call) {
  return call.types.size() == 1 || call.types[1].isInteger() || call.types[1].is(TypeKind::Null);
}

template <Rounding kRounding>
BoundFunction resolveRound(const CallSite& call) {
  requireCount(call, 1, 2);
  const Type type = roundedOperand(call);
  if (!hasIntegerPlaces(call)) rejectArgument(call, 1, "an integer");
  if (!type.is(TypeKind::Decimal)) return bindRounding(call, type, type, kRounding);
  int places = 0;
  if (call.types.size() == 2) {
    const std::optional<Value> constant = constantArgument(call, 1);
    places = constant && !constant->isNull()
                 ? clampPlaces(static_cast<int64_t>(constant->integer()))
                 : type.scale();
  }
  const Type result = roundedDecimal(type, places);
  if (auto quick = bindShortRounding(call, result, places, kRounding)) return std::move(*quick);
  return bindRounding(call, type, result, kRounding);
}

template <Rounding kRounding>
BoundFunction resolveWhole(const CallSite& call) {
  requireCount(call, 1, 1, kWrongArguments);
  const Type type = roundedOperand(call);
  if (type.is(TypeKind::Decimal))
    return bindRounding(call, type, roundedDecimal(type, -1), kRounding);
  return bindScalar({TypeKind::Double}, TypeKind::BigInt, [](const Datum* arguments) {
    const auto value = arguments[0].as<double>();
    return Datum::of(
        saturate<int64_t>(kRounding == Rounding::Floor ? std::floor(value) : std::ceil(value)));
  });
}

constexpr FunctionDef kFunctions[] = {
    scalar(resolveRound<Rounding::HalfUp>, "round(x [, places])", "Rounds, halves away from zero.",
           {"round(2.675D, 2)", "2.68"}),
    scalar(resolveRound<Rounding::HalfEven>, "bround(x [, places])",
           "Rounds, halves to the even digit.", {"bround(2.5)", "2"}),
    scalar(resolveWhole<Rounding::Floor>, "floor(x)", "The greatest whole number not above x.",
           {"floor(-1.5)", "-2"}),
    scalar(resolveWhole<Rounding::Ceiling>, "ceil(x)", "The least whole number not below x.",
           {"ceil(1.2)", "2"}),
};

}  // namespace

Decimal roundDecimal(Decimal number, int places, Rounding rounding) {
  if (places >= number.scale) return number;
  const int dropped = number.scale - places;
  const bool negative = number.unscaled < 0;
  const UInt128 magnitude = magnitudeOf(number.unscaled);
  const UInt128 unit = dropped > kMax ? ~UInt128{0} - 1 : static_cast<UInt128>(powerOfTen(dropped));
  const auto rounded = static_cast<Int128>(
      (magnitude | unit) >> 64 == 0 ? roundMagnitude<uint64_t>(magnitude, unit, negative, rounding)
                                    : roundMagnitude(magnitude, unit, negative, rounding));
  return {negative ? -rounded : rounded, places};
}

BoundFunction resolveTruncateNumber(const CallSite& call) {
  if (!hasIntegerPlaces(call)) rejectArguments(call);
  return bindRounding(call, call.types[0], call.types[0], Rounding::Down);
}

extern const FunctionTable kRoundingFunctions = kFunctions;

}  // namespace hqlc::functions
