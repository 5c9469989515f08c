#include "common/values/calendar.h"

#include <doctest/doctest.h>

#include <ctime>
#include <random>

#include "common/values/date_pattern.h"
#include "common/values/plain_time.h"
#include "common/values/time_zone.h"

namespace hqlc {
namespace {

Int128 at(int year, int month, int day, int hour, int minute = 0) {
  return timestampFromCivil({{year, month, day}, hour, minute});
}

}  // namespace

TEST_CASE("civil dates agree with the C library") {
  std::mt19937 random(1);
  for (int i = 0; i < 20'000; ++i) {
    const auto days = static_cast<int32_t>(random()) / (i % 2 == 0 ? 1 : 4096);
    const std::time_t seconds = days * kSecondsPerDay;
    std::tm expected{};
    gmtime_r(&seconds, &expected);
    const CivilDate date = civilFromDays(days);
    REQUIRE(date.year == expected.tm_year + 1900);
    REQUIRE(date.month == expected.tm_mon + 1);
    REQUIRE(date.day == expected.tm_mday);
    REQUIRE(isoWeekday(days) % 7 == expected.tm_wday);
    REQUIRE(daysFromCivil(date) == days);
  }
}

TEST_CASE("timestamps split into seconds and a fraction that is never negative") {
  std::mt19937_64 random(2);
  for (int i = 0; i < 20'000; ++i) {
    const int64_t seconds = static_cast<int64_t>(random()) >> (i % 60);
    const auto nanos = static_cast<int32_t>(random() % kNanosPerSecond);
    const SplitTimestamp split = splitTimestamp(makeTimestamp(seconds, nanos));
    REQUIRE(split.seconds == seconds);
    REQUIRE(split.nanos == nanos);
  }
}

TEST_CASE("plain dates and times are written and read back") {
  std::mt19937 random(3);
  for (int i = 0; i < 20'000; ++i) {
    const auto days = static_cast<int32_t>(daysFromCivil(1000, 1, 1) + random() % 3'000'000);
    const std::time_t seconds =
        days * kSecondsPerDay + static_cast<int64_t>(random() % kSecondsPerDay);
    std::tm parts{};
    char text[20];
    std::strftime(text, sizeof text, "%F %T", gmtime_r(&seconds, &parts));
    const StringRef written = writePlainDate(civilFromDays(days));
    REQUIRE(written.view() == std::string_view(text, 10));
    REQUIRE(readPlainSeconds(text).value() == seconds);
    text[random() % 19] = "/;x\xB0"[i % 4];
    REQUIRE(!readPlainSeconds(text));
  }
}

TEST_CASE("plain dates count leap days as the calendar does") {
  for (int year = 0; year <= 9999; ++year) {
    for (const CivilDate date :
         {CivilDate{year, 1, 1}, {year, 2, 30}, {year, 3, 1}, {year, 12, 31}}) {
      const StringRef text = writePlainDate(date);
      REQUIRE(readPlainDate(text.view()) == daysFromCivil(date));
    }
  }
}

TEST_CASE("plain patterns print what the C library does") {
  constexpr std::pair<std::string_view, const char*> kPatterns[] = {
      {"HH", "%H"},
      {"yyyyMMddHHmm", "%Y%m%d%H%M"},
      {"yyyy-MM-dd HH", "%Y-%m-%d %H"},
      {"ss''mm'T'HH 'of' dd.MM.yyyy, yyyyMM", "%S'%MT%H of %d.%m.%Y, %Y%m"},
      {"yyyy年MM月dd日 HH时mm分ss秒, yyyy", "%Y年%m月%d日 %H时%M分%S秒, %Y"}};
  std::mt19937_64 random(5);
  Arena arena;
  for (const auto& [ours, theirs] : kPatterns) {
    const DatePattern pattern = DatePattern::compile(ours).value();
    for (int i = 0; i < 2000; ++i) {
      const time_t seconds = static_cast<time_t>(random() % 260'000'000'000) - 10'000'000'000;
      std::tm parts{};
      char expected[64];
      std::strftime(expected, sizeof expected, theirs, gmtime_r(&seconds, &parts));
      const StringRef text = pattern.format(makeTimestamp(seconds), TimeZone(), arena);
      REQUIRE(text == StringRef(expected));
    }
  }
}

TEST_CASE("the hybrid calendar is Julian before October 1582") {
  CHECK(daysFromHybrid(kFirstGregorianDay) == daysFromCivil(1582, 10, 15));
  CHECK(daysFromHybrid(kFirstGregorianDay - 1) == daysFromCivil(1582, 10, 4));
  CHECK(daysToHybrid(daysFromCivil(1, 1, 1)) == daysFromCivil(1, 1, 1) - 2);
  for (int32_t days = daysFromCivil(1582, 10, 4); days > daysFromCivil(-400, 1, 1); days -= 17)
    REQUIRE(daysFromHybrid(daysToHybrid(days)) == days);
}

TEST_CASE("a zone resolves skipped and repeated times") {
  const TimeZone zone = TimeZone::find("US/Pacific").value();
  CHECK((zone.toLocal(at(2021, 7, 1, 12)) == at(2021, 7, 1, 5)));
  CHECK((zone.toLocal(at(2521, 7, 1, 12)) == at(2521, 7, 1, 5)));
  CHECK((zone.toUtc(at(2021, 3, 14, 2, 30)) == at(2021, 3, 14, 10, 30)));
  CHECK((zone.toUtc(at(2021, 11, 7, 1, 30)) == at(2021, 11, 7, 8, 30)));
  CHECK((zone.toUtc(at(2021, 11, 7, 1, 30), TimeZone::Overlap::Later) == at(2021, 11, 7, 9, 30)));
  CHECK(TimeZone::find("GMT+5:30").value().offsetAt(0) == 19'800);
  CHECK(!TimeZone::find("Mars/Olympus"));
}

}  // namespace hqlc
