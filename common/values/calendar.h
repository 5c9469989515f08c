#pragma once

#include <cstdint>

#include "common/values/datum.h"

// The proleptic Gregorian calendar, as in Hive 3.1. Days, seconds and nanoseconds count from 1970.
// Time zones are in time_zone.h.
namespace hqlc {

inline constexpr int64_t kNanosPerSecond = 1'000'000'000;
inline constexpr int64_t kSecondsPerDay = 86'400;
inline constexpr int64_t kNanosPerDay = kSecondsPerDay * kNanosPerSecond;

/// For a positive divisor.
constexpr int64_t floorDiv(int64_t value, int64_t divisor) {
  // Most times are after 1970, and an unsigned quotient needs no corrections.
  if (value >= 0) [[likely]]
    return static_cast<int64_t>(static_cast<uint64_t>(value) / static_cast<uint64_t>(divisor));
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}
constexpr int64_t floorMod(int64_t value, int64_t divisor) {
  return value - floorDiv(value, divisor) * divisor;
}

struct CivilDate {
  int32_t year = 1970;
  int32_t month = 1;
  int32_t day = 1;
};

constexpr bool isLeapYear(int32_t year) {
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}
constexpr int32_t daysInMonth(int32_t year, int32_t month) {
  return month == 2 ? 28 + (isLeapYear(year) ? 1 : 0) : 30 + ((month + month / 8) & 1);
}

/// The month is 1 to 12; a day outside the month runs over into its neighbours.
constexpr int32_t daysFromCivil(int32_t year, int32_t month, int32_t day) {
  // Years begin in March here, so that the leap day is the last.
  const int64_t shifted = int64_t{year} - (month <= 2 ? 1 : 0);
  const int64_t dayOfYear = (153 * (month + (month <= 2 ? 9 : -3)) + 2) / 5 + day - 1;
  const int64_t leapDays = (shifted >> 2) - floorDiv(shifted, 100) + floorDiv(shifted, 400);
  return static_cast<int32_t>(shifted * 365 + leapDays + dayOfYear - 719'468);
}
constexpr int32_t daysFromCivil(CivilDate date) {
  return daysFromCivil(date.year, date.month, date.day);
}

constexpr CivilDate civilFromDays(int32_t days) {
  // Moving by whole 400-year cycles makes every value positive, so divisions are multiplications.
  constexpr int64_t kCycles = 14'700;
  const uint64_t quarters =
      4 * static_cast<uint64_t>(int64_t{days} + 719'468 + 146'097 * kCycles) + 3;
  const uint32_t inCentury = static_cast<uint32_t>(quarters % 146'097) | 3;
  const uint32_t dayOfYear = inCentury % 1461 / 4;
  const uint32_t fromMarch = (5 * dayOfYear + 2) / 153;
  const auto year = static_cast<int64_t>(quarters / 146'097 * 100 + inCentury / 1461);
  return {static_cast<int32_t>(year - 400 * kCycles + (fromMarch >= 10 ? 1 : 0)),
          static_cast<int32_t>(fromMarch >= 10 ? fromMarch - 9 : fromMarch + 3),
          static_cast<int32_t>(dayOfYear - (153 * fromMarch + 2) / 5 + 1)};
}

/// 1 for Monday to 7 for Sunday.
constexpr int32_t isoWeekday(int32_t days) {
  return static_cast<int32_t>(floorMod(int64_t{days} + 3, 7)) + 1;
}

/// A day past the end of the new month becomes its last.
constexpr int32_t addMonths(int32_t days, int64_t months) {
  const CivilDate date = civilFromDays(days);
  const int64_t total = int64_t{date.year} * 12 + date.month - 1 + months;
  const auto year = static_cast<int32_t>(floorDiv(total, 12));
  const auto month = static_cast<int32_t>(floorMod(total, 12)) + 1;
  const int32_t last = daysInMonth(year, month);
  return daysFromCivil(year, month, date.day < last ? date.day : last);
}

struct SplitTimestamp {
  int64_t seconds = 0;
  /// Never negative.
  int32_t nanos = 0;
};

constexpr SplitTimestamp splitTimestamp(Int128 timestamp) {
  if (const auto recent = static_cast<uint64_t>(timestamp); recent == timestamp)
    return {static_cast<int64_t>(recent / kNanosPerSecond),
            static_cast<int32_t>(recent % kNanosPerSecond)};
  // 10^9 is 2^9 * 1953125, and shifting first avoids a 128-bit division for 149,000 years.
  const Int128 shifted = timestamp >> 9;
  const auto seconds =
      shifted == static_cast<int64_t>(shifted)
          ? floorDiv(static_cast<int64_t>(shifted), 1'953'125)
          : static_cast<int64_t>(shifted / 1'953'125 - (shifted % 1'953'125 < 0 ? 1 : 0));
  return {seconds, static_cast<int32_t>(timestamp - Int128{seconds} * kNanosPerSecond)};
}
constexpr Int128 makeTimestamp(int64_t seconds, int64_t nanos = 0) {
  return Int128{seconds} * kNanosPerSecond + nanos;
}
constexpr Int128 timestampOfDays(int32_t days) { return Int128{days} * kNanosPerDay; }
constexpr int32_t daysOfTimestamp(Int128 timestamp) {
  return static_cast<int32_t>(floorDiv(splitTimestamp(timestamp).seconds, kSecondsPerDay));
}

struct CivilTime {
  CivilDate date;
  int32_t hour = 0;
  int32_t minute = 0;
  int32_t second = 0;
  int32_t nanos = 0;
};

constexpr CivilTime civilFromTimestamp(Int128 timestamp) {
  const auto [seconds, nanos] = splitTimestamp(timestamp);
  const auto inDay = static_cast<int32_t>(floorMod(seconds, kSecondsPerDay));
  return {civilFromDays(static_cast<int32_t>(floorDiv(seconds, kSecondsPerDay))), inDay / 3600,
          inDay / 60 % 60, inDay % 60, nanos};
}
constexpr Int128 timestampFromCivil(const CivilTime& time) {
  return makeTimestamp(daysFromCivil(time.date) * kSecondsPerDay + int64_t{time.hour} * 3600 +
                           int64_t{time.minute} * 60 + time.second,
                       time.nanos);
}

/// 1582-10-15. Before it, java.util's hybrid calendar, which older writers use, is Julian.
inline constexpr int32_t kFirstGregorianDay = -141'427;

/// Each keeps the year, month and day that the other calendar shows.
int32_t daysFromHybrid(int32_t hybridDays);
int32_t daysToHybrid(int32_t days);
Int128 timestampFromHybrid(Int128 hybridTimestamp);
Int128 timestampToHybrid(Int128 timestamp);

}  // namespace hqlc
