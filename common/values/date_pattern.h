#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/values/plain_pattern.h"
#include "common/values/time_zone.h"

namespace hqlc {

/// A pattern of Java's SimpleDateFormat in the US locale, such as "yyyy-MM-dd HH:mm". Like that
/// class it uses the hybrid calendar, and its weeks begin on Sunday.
class DatePattern {
 public:
  /// A run of one pattern letter, or literal text if `letter` is 0.
  struct Part {
    char letter = 0;
    int count = 0;
    std::string text;
  };

  /// Nothing if it has an unknown letter or an open quote.
  static std::optional<DatePattern> compile(std::string_view pattern);

  /// A long text lies in the arena.
  StringRef format(Int128 instant, const TimeZone& zone, Arena& arena) const;
  /// The instant, in `zone` unless the text names its own. Fields may overflow into their
  /// neighbours, and text after the last is ignored.
  std::optional<Int128> parse(std::string_view text, const TimeZone& zone) const;
  /// As Joda reads `timestamp.formats`: the whole text must fit, each field must be in its range,
  /// and S is a fraction of a second, cut to milliseconds. The result is in UTC.
  std::optional<Int128> parseStrictly(std::string_view text) const;

 private:
  std::vector<Part> parts_;
  bool showsOnlyClock_ = false;
  std::optional<PlainPattern> plain_;
};

/// Days since 1970 of the Sunday that begins the week of January 1.
int32_t firstWeekStart(int32_t year);

inline constexpr std::string_view kMonthNames[] = {"January",   "February", "March",    "April",
                                                   "May",       "June",     "July",     "August",
                                                   "September", "October",  "November", "December"};
/// In the order of `isoWeekday`.
inline constexpr std::string_view kWeekdayNames[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                                     "Friday", "Saturday", "Sunday"};

}  // namespace hqlc
