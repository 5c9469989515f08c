#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

// Decimal digits, eight at a time: one to a byte of a word, the first in the lowest.
namespace hqlc {

constexpr uint64_t kEachByte = 0x0101010101010101;
constexpr uint64_t kZeroDigits = kEachByte * '0';
constexpr uint64_t kEightDigits = 100'000'000;

/// Whether every byte is 0 to 9.
inline bool areDigits(uint64_t word) {
  return (((word + kEachByte * 0x76) | word) & kEachByte * 0x80) == 0;
}

inline uint64_t valueOfDigits(uint64_t word) {
  word = (word * (1 + (10 << 8)) >> 8) & 0x00FF00FF00FF00FF;
  word = (word * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFF;
  return word * (1 + (uint64_t{10000} << 32)) >> 32;
}

/// One to eight characters as digits, moved to the top so that zeros lead. Reads eight bytes.
inline uint64_t loadDigits(const char* text, size_t size) {
  uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  return (word ^ kZeroDigits) << (64 - 8 * size);
}

/// False unless the text is one to sixteen digits. Reads at least eight bytes.
inline bool readDigits(const char* text, size_t size, int64_t& value) {
  if (size - 1 < 8) [[likely]] {
    const uint64_t word = loadDigits(text, size);
    value = static_cast<int64_t>(valueOfDigits(word));
    return areDigits(word);
  }
  if (size - 1 >= 16) return false;
  const uint64_t high = loadDigits(text, size - 8);
  const uint64_t low = loadDigits(text + size - 8, 8);
  value = static_cast<int64_t>(valueOfDigits(high) * kEightDigits + valueOfDigits(low));
  return areDigits(high) && areDigits(low);
}

/// For a number below 10^8.
inline uint64_t spreadDigits(uint64_t value) {
  const uint64_t fours = value / 10000 | (value % 10000) << 32;
  const uint64_t highPairs = (fours * 10486 >> 20) & 0x0000007F0000007F;
  const uint64_t pairs = highPairs | (fours - highPairs * 100) << 16;
  const uint64_t tens = (pairs * 103 >> 10) & 0x000F000F000F000F;
  return tens | (pairs - tens * 10) << 8;
}

/// With leading zeros up to `least` digits, which is 1 to 8. Writes eight bytes, and gives the end.
inline char* printFewDigits(char* out, uint64_t value, int least) {
  const uint64_t digits = spreadDigits(value);
  const int skipped = std::countr_zero(digits | uint64_t{1} << 8 * (8 - least)) / 8;
  const uint64_t text = (digits | kZeroDigits) >> 8 * skipped;
  std::memcpy(out, &text, sizeof text);
  return out + 8 - skipped;
}

/// The same for 9 to 19 digits.
inline char* printManyDigits(char* out, uint64_t value, int least) {
  uint64_t high = value / kEightDigits;
  int highDigits = std::max(least - 8, 1);
  if (high >= kEightDigits || least > 16) {
    out = printFewDigits(out, high / kEightDigits, std::max(least - 16, 1));
    high %= kEightDigits;
    highDigits = 8;
  }
  return printFewDigits(printFewDigits(out, high, highDigits), value % kEightDigits, 8);
}

/// May overwrite the eight bytes after the end that it gives.
[[gnu::always_inline]] inline char* printInteger(char* out, int64_t value, int least = 1) {
  *out = '-';
  out += value < 0;
  const uint64_t magnitude = value < 0 ? -static_cast<uint64_t>(value) : value;
  return magnitude < kEightDigits && least <= 8 ? printFewDigits(out, magnitude, least)
                                                : printManyDigits(out, magnitude, least);
}

/// For a scale of 1 to 8. May overwrite the eight bytes after the end that it gives.
inline char* printDecimal(char* out, int64_t value, int scale) {
  char* end = printInteger(out, value, scale + 1);
  char* point = end - scale;
  std::memmove(point + 1, point, 8);
  *point = '.';
  return end + 1;
}

/// What `printInteger` and `printDecimal` may touch.
constexpr size_t kIntegerRoom = 32;

}  // namespace hqlc
