#include "common/values/number_text.h"

#include "common/values/digits.h"

namespace hqlc {

StringRef integerText(int64_t value, Arena& arena) {
  if (static_cast<uint64_t>(value) < kEightDigits) {
    // The words of an inline string, made in registers: its size and four bytes, then the rest.
    char digits[8];
    const uint64_t size = printFewDigits(digits, value, 1) - digits;
    const auto word = std::bit_cast<uint64_t>(digits);
    return std::bit_cast<StringRef>(std::array{size | word << 32, word >> 32});
  }
  char* digits = arena.allocate(kIntegerRoom);
  return StringRef({digits, printInteger(digits, value)});
}

StringRef decimalText(int64_t unscaled, int scale, Arena& arena) {
  for (; scale > 0 && unscaled % 10 == 0; --scale) unscaled /= 10;
  if (scale == 0) return integerText(unscaled, arena);
  char* digits = arena.allocate(kIntegerRoom);
  return StringRef::fromPadded(digits, printDecimal(digits, unscaled, scale) - digits);
}

}  // namespace hqlc
