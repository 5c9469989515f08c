#include "common/values/calendar.h"

namespace hqlc {
namespace {

/// Days from the Julian 0000-03-01 to 1970.
constexpr int64_t kJulianEpoch = 719'470;

Int128 moveDay(Int128 timestamp, int32_t (*convert)(int32_t)) {
  const int32_t days = daysOfTimestamp(timestamp);
  return timestamp + timestampOfDays(convert(days) - days);
}

}  // namespace

int32_t daysFromHybrid(int32_t hybridDays) {
  if (hybridDays >= kFirstGregorianDay) return hybridDays;
  const int64_t quarters = 4 * (hybridDays + kJulianEpoch) + 3;
  const auto year = static_cast<int32_t>(floorDiv(quarters, 1461));
  const auto daysFromMarch = static_cast<int32_t>(floorMod(quarters, 1461) / 4);
  return daysFromCivil(year, 3, 1) + daysFromMarch;
}

int32_t daysToHybrid(int32_t days) {
  if (days >= kFirstGregorianDay) return days;
  const CivilDate date = civilFromDays(days);
  const int32_t year = date.year - (date.month <= 2 ? 1 : 0);
  const int32_t daysFromMarch = days - daysFromCivil(year, 3, 1);
  return static_cast<int32_t>(floorDiv(int64_t{year} * 1461, 4) + daysFromMarch - kJulianEpoch);
}

Int128 timestampFromHybrid(Int128 hybridTimestamp) {
  return moveDay(hybridTimestamp, daysFromHybrid);
}

Int128 timestampToHybrid(Int128 timestamp) { return moveDay(timestamp, daysToHybrid); }

}  // namespace hqlc
