#include "common/values/decimal.h"

#include <charconv>
#include <cmath>
#include <limits>

namespace hqlc {
namespace {

template <typename Floating>
Floating parseDigits(Int128 unscaled, int scale) {
  char text[64];
  char* end = text + 44;
  char* begin = end;
  for (UInt128 rest = magnitudeOf(unscaled); rest != 0 || begin == end; rest /= 10)
    *--begin = static_cast<char>('0' + static_cast<int>(rest % 10));
  *end++ = 'e';
  end = std::to_chars(end, std::end(text), -scale).ptr;
  Floating value = 0;
  std::from_chars(begin, end, value);
  return unscaled < 0 ? -value : value;
}

/// Java 8 prints a whole number below 2^63 in full, less only the digits beneath its last bit. So
/// the FLOAT 2^31 is 2.14748365E9, though 2.1474836E9 would read back the same.
template <typename Floating>
Decimal wholeNumberDigits(Floating magnitude) {
  const int spareBits = std::ilogb(magnitude) - std::numeric_limits<Floating>::digits - 1;
  int dropped = spareBits > 1 ? countDigits(Int128{1} << spareBits) - 1 : 0;
  auto digits = static_cast<uint64_t>(magnitude);
  if (dropped > 0) digits = static_cast<uint64_t>(divideHalfUp(digits, powerOfTen(dropped)));
  for (; digits % 10 == 0; digits /= 10) ++dropped;
  return {digits, -dropped};
}

/// No two decimals of 15 digits read as the same double, so one that reads back is the shortest.
std::optional<Decimal> fewDigits(double magnitude) {
  constexpr double kPowers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  if (!(magnitude > 0 && magnitude < 1e14)) return std::nullopt;
  int scale = 15 - countDigits(static_cast<int64_t>(magnitude) | 1);
  auto digits = static_cast<uint64_t>(std::rint(magnitude * kPowers[scale]));
  if (static_cast<double>(digits) / kPowers[scale] != magnitude) return std::nullopt;
  const auto dropZeros = [&](uint64_t power, int zeros) {
    const bool divides = digits % power == 0;
    digits = divides ? digits / power : digits;
    scale -= divides ? zeros : 0;
  };
  dropZeros(100'000'000, 8);
  dropZeros(10'000, 4);
  dropZeros(100, 2);
  dropZeros(10, 1);
  return Decimal{digits, scale};
}

template <typename Floating>
Decimal shortestDigits(Floating magnitude) {
  if constexpr (std::is_same_v<Floating, double>) {
    if (const std::optional<Decimal> few = fewDigits(magnitude)) return *few;
  }
  char text[32];
  constexpr auto kFormat = std::chars_format::scientific;
  // Java prints at least two digits, which shows only in the smallest number: 4.9E-324.
  const char* end = magnitude == std::numeric_limits<Floating>::denorm_min()
                        ? std::to_chars(text, std::end(text), magnitude, kFormat, 1).ptr
                        : std::to_chars(text, std::end(text), magnitude, kFormat).ptr;
  int64_t digits = 0;
  int count = 0;
  const char* at = text;
  for (; *at != 'e'; ++at) {
    if (*at == '.') continue;
    digits = digits * 10 + (*at - '0');
    ++count;
  }
  int exponent = 0;
  std::from_chars(at + (at[1] == '+' ? 2 : 1), end, exponent);
  return {digits, count - 1 - exponent};
}

template <typename Floating>
Decimal digitsOf(Floating value) {
  if (value == 0) return {};
  const Floating magnitude = std::abs(value);
  const bool whole = magnitude < 0x1p63 && magnitude == static_cast<int64_t>(magnitude);
  Decimal number = whole ? wholeNumberDigits(magnitude) : shortestDigits(magnitude);
  if (value < 0) number.unscaled = -number.unscaled;
  return number;
}

}  // namespace

double decimalToDouble(Int128 unscaled, int scale) {
  // Both operands are exact, so their quotient is correctly rounded.
  if (magnitudeOf(unscaled) < UInt128{1} << 53 && scale >= 0 && scale <= 18) {
    return static_cast<double>(static_cast<int64_t>(unscaled)) /
           static_cast<double>(static_cast<int64_t>(powerOfTen(scale)));
  }
  return parseDigits<double>(unscaled, scale);
}

float decimalToFloat(Int128 unscaled, int scale) { return parseDigits<float>(unscaled, scale); }

Decimal javaDigits(double value) { return digitsOf(value); }
Decimal javaDigits(float value) { return digitsOf(value); }

}  // namespace hqlc
