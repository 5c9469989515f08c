#pragma once

#include <array>
#include <optional>

#include "common/values/datum.h"

// A DECIMAL is an unscaled integer; its type holds the precision and scale.
namespace hqlc {

using UInt128 = unsigned __int128;

inline constexpr auto kPowersOfTen = [] {
  std::array<__int128, 39> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

/// For exponents from 0 to 38.
constexpr Int128 powerOfTen(int exponent) { return kPowersOfTen[exponent]; }
constexpr bool fitsInt64(Int128 value) { return value == static_cast<int64_t>(value); }
constexpr UInt128 magnitudeOf(Int128 value) {
  return value < 0 ? -static_cast<UInt128>(value) : static_cast<UInt128>(value);
}
constexpr bool fitsPrecision(Int128 unscaled, int precision) {
  return magnitudeOf(unscaled) < static_cast<UInt128>(powerOfTen(precision));
}
/// The number of digits, 1 for zero.
constexpr int countDigits(Int128 value) {
  int digits = 1;
  while (digits < 39 && !fitsPrecision(value, digits)) ++digits;
  return digits;
}

/// Rounds halves away from zero. The divisor is not zero.
constexpr Int128 divideHalfUp(Int128 dividend, Int128 divisor) {
  const UInt128 bottom = magnitudeOf(divisor);
  const UInt128 top = magnitudeOf(dividend) + bottom / 2;
  const bool narrow = (top | bottom) >> 64 == 0;
  const auto quotient = static_cast<__int128>(
      narrow ? static_cast<uint64_t>(top) / static_cast<uint64_t>(bottom) : top / bottom);
  return (dividend < 0) != (divisor < 0) ? -quotient : quotient;
}

/// The same number at another scale, rounded half up; nothing if it does not fit the precision.
/// `fromScale` may be any integer.
constexpr std::optional<Int128> rescaleDecimal(Int128 unscaled, int fromScale, int toPrecision,
                                               int toScale) {
  if (toScale >= fromScale) {
    const int shift = toScale - fromScale;
    if (unscaled == 0) return 0;
    if (shift > toPrecision || !fitsPrecision(unscaled, toPrecision - shift)) return std::nullopt;
    return static_cast<__int128>(unscaled * powerOfTen(shift));
  }
  const int shift = fromScale - toScale;
  const __int128 rounded = shift > 38 ? 0 : divideHalfUp(unscaled, powerOfTen(shift));
  if (!fitsPrecision(rounded, toPrecision)) return std::nullopt;
  return rounded;
}

/// A number with a scale of its own.
struct Decimal {
  Int128 unscaled = 0;
  int scale = 0;
};

/// Without the zeros that end its fraction, which is how Hive holds every decimal.
constexpr Decimal trimZeros(Decimal number) {
  while (number.scale > 0 && number.unscaled % 10 == 0) {
    number.unscaled /= 10;
    --number.scale;
  }
  return number;
}

/// The nearest floating-point number.
double decimalToDouble(Int128 unscaled, int scale);
float decimalToFloat(Int128 unscaled, int scale);
/// The digits that Java prints for a finite number, with no zeros at their end; the scale may be
/// negative or large.
Decimal javaDigits(double value);
Decimal javaDigits(float value);

}  // namespace hqlc
