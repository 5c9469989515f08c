#pragma once

#include <optional>
#include <string_view>

#include <array>
#include <bit>
#include "common/values/calendar.h"

// Nearly all dates in text are written yyyy-MM-dd, and nearly all times yyyy-MM-dd HH:mm:ss. These
// handle just those forms, eight bytes at a time; the general parsers take what they refuse.
namespace hqlc {

struct DigitPairs {
  bool isValid;
  int32_t first;
  int32_t second;
  int32_t third;
};

/// Reads "12-34-56" with the given separator.
inline DigitPairs readDigitPairs(const char* text, uint64_t separator) {
  uint64_t word = 0;
  std::memcpy(&word, text, 8);
  word ^= 0x3030'0030'3000'3030 | separator << 16 | separator << 40;
  // The sum sets a byte's top bit if a digit is above 9 or a separator is not now zero.
  const bool isValid = (((word + 0x7676'7F76'767F'7676) | word) & 0x8080'8080'8080'8080) == 0;
  word = word * 10 + (word >> 8);
  return {isValid, static_cast<uint8_t>(word), static_cast<uint8_t>(word >> 24),
          static_cast<uint8_t>(word >> 48)};
}

/// Days since 1970, from a date that ends the text or comes before a space.
[[gnu::always_inline]] inline std::optional<int32_t> readPlainDate(std::string_view text) {
  if (text.size() < 10 || (text.size() > 10 && text[10] != ' ')) return std::nullopt;
  const auto thousands = static_cast<uint8_t>(text[0] - '0');
  const auto hundreds = static_cast<uint8_t>(text[1] - '0');
  const auto [isValid, year, month, day] = readDigitPairs(text.data() + 2, '-');
  if (!isValid || thousands > 9 || hundreds > 9 || month < 1 || month > 12) return std::nullopt;
  static constexpr int16_t kDaysBeforeMonth[] = {0,   0,   31,  59,  90,  120, 151,
                                                 181, 212, 243, 273, 304, 334};
  // The digits give the century, so no count of leap years needs a division.
  const int32_t century = thousands * 10 + hundreds;
  const bool leapDayIsAhead = (month <= 2) & ((year != 0 ? year : century) % 4 == 0);
  constexpr int32_t kDaysBefore1970 = 719'528;
  return century * 36'524 + (century >> 2) + (year * 1461 >> 2) + kDaysBeforeMonth[month] + day -
         leapDayIsAhead - kDaysBefore1970;
}

/// Seconds since 1970, from the whole text.
[[gnu::always_inline]] inline std::optional<int64_t> readPlainSeconds(std::string_view text) {
  if (text.size() != 19) return std::nullopt;
  const std::optional<int32_t> days = readPlainDate(text);
  const auto [isValid, hour, minute, second] = readDigitPairs(text.data() + 11, ':');
  if (!days || !isValid) return std::nullopt;
  return *days * kSecondsPerDay + (hour * 60 + minute) * 60 + second;
}

/// "12-34-56" as one word, from numbers below 100. Text that is stored a pair at a time stalls the
/// wider loads that copy it.
inline uint64_t writeDigitPairs(uint64_t first, uint64_t second, uint64_t third,
                                uint64_t separator) {
  const uint64_t values = first | second << 24 | third << 48;
  const uint64_t tens = values * 103 >> 10 & 0x000F'0000'0F00'000F;
  return (tens | (values - tens * 10) << 8) | 0x3030'0030'3000'3030 | separator << 16 |
         separator << 40;
}

/// For the years 0 to 9999.
inline StringRef writePlainDate(CivilDate date) {
  const uint64_t century = writeDigitPairs(date.year / 100, 0, 0, 0);
  const uint64_t rest = writeDigitPairs(date.year % 100, date.month, date.day, '-');
  // The words of an inline string: its size and four bytes, then the rest.
  return std::bit_cast<StringRef>(
      std::array<uint64_t, 2>{10 | (century & 0xFFFF) << 32 | rest << 48, rest >> 16});
}

}  // namespace hqlc
