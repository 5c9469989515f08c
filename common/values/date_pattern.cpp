#include "common/values/date_pattern.h"

#include <algorithm>
#include "common/values/calendar.h"
#include "common/values/text.h"

namespace hqlc {
namespace {

bool isLetter(char byte) { return static_cast<uint8_t>((byte | 0x20) - 'a') < 26; }

struct Moment {
  CivilTime time;
  /// Of the date shown, and in the hybrid calendar's unbroken count, which weekdays follow.
  int32_t days;
  int32_t weekday;
  int64_t utcSeconds;
  const TimeZone& zone;

  int32_t weekYear() const {
    return time.date.year + (days >= firstWeekStart(time.date.year + 1) ? 1 : 0);
  }
};

/// Kept out of line, or the compiler would work them all out for every pattern.
[[gnu::noinline]] int32_t countedField(char letter, const Moment& moment) {
  const CivilDate& date = moment.time.date;
  switch (letter) {
    case 'Y': return moment.weekYear();
    case 'D': return moment.days - daysFromCivil(date.year, 1, 0);
    case 'w': return (moment.days - firstWeekStart(moment.weekYear())) / 7 + 1;
    case 'W': return (date.day + 5 - moment.weekday % 7) / 7 + 1;
    case 'F': return (date.day + 6) / 7;
    case 'k': return moment.time.hour == 0 ? 24 : moment.time.hour;
    case 'K': return moment.time.hour % 12;
    case 'h': return (moment.time.hour + 11) % 12 + 1;
    default: return moment.time.nanos / 1'000'000;
  }
}

[[gnu::always_inline]] inline int32_t numericField(char letter, const Moment& moment) {
  const CivilTime& time = moment.time;
  switch (letter) {
    case 'y': return time.date.year > 0 ? time.date.year : 1 - time.date.year;
    case 'M':
    case 'L': return time.date.month;
    case 'd': return time.date.day;
    case 'u': return moment.weekday;
    case 'H': return time.hour;
    case 'm': return time.minute;
    case 's': return time.second;
    default: return countedField(letter, moment);
  }
}

void appendOffset(std::string& out, const DatePattern::Part& part, int32_t seconds) {
  if (part.letter == 'X' && seconds == 0) return out.push_back('Z');
  appendPadded(out += seconds < 0 ? '-' : '+', std::abs(seconds) / 3600, 2);
  if (part.letter == 'X' && part.count == 3) out += ':';
  if (part.letter == 'Z' || part.count > 1) appendPadded(out, std::abs(seconds) / 60 % 60, 2);
}

[[gnu::noinline]] void appendPart(std::string& out, const DatePattern::Part& part,
                                  const Moment& moment) {
  const auto appendName = [&](std::string_view name) {
    out += part.count < 4 ? name.substr(0, 3) : name;
  };
  switch (part.letter) {
    case 0: return part.count == 1 ? out.push_back(part.text[0]) : void(out += part.text);
    case 'G': return appendName(moment.time.date.year > 0 ? "AD" : "BC");
    case 'a': return appendName(moment.time.hour < 12 ? "AM" : "PM");
    case 'E': return appendName(kWeekdayNames[moment.weekday - 1]);
    case 'z': return void(out += moment.zone.abbreviation(moment.utcSeconds));
    case 'Z':
    case 'X': return appendOffset(out, part, moment.zone.offsetAt(moment.utcSeconds));
    default: break;
  }
  const int32_t value = numericField(part.letter, moment);
  if ((part.letter == 'M' || part.letter == 'L') && part.count >= 3)
    return appendName(kMonthNames[value - 1]);
  const bool isShortYear = (part.letter == 'y' || part.letter == 'Y') && part.count == 2;
  appendPadded(out, std::abs(isShortYear ? value % 100 : value), part.count);
}

[[gnu::noinline]] StringRef formatParts(const std::vector<DatePattern::Part>& parts,
                                        const Moment& moment, Arena& arena) {
  thread_local std::string text;
  text.clear();
  for (const DatePattern::Part& part : parts) appendPart(text, part, moment);
  return StringRef(text.size() <= StringRef::kInline ? std::string_view(text) : arena.copy(text));
}

}  // namespace

int32_t firstWeekStart(int32_t year) {
  const int32_t newYear = daysFromCivil(year, 1, 1);
  return newYear - isoWeekday(newYear) % 7;
}

std::optional<DatePattern> DatePattern::compile(std::string_view pattern) {
  DatePattern compiled;
  std::vector<Part>& parts = compiled.parts_;
  bool quoted = false;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char next = pattern[at];
    if (pattern.substr(at).starts_with("''")) {
      ++at;
    } else if (next == '\'') {
      quoted = !quoted;
      continue;
    }
    const char letter = !quoted && isLetter(next) ? next : '\0';
    if (letter != 0 && std::string_view("GyYMLwWDdFEuaHkKhmsSzZX").find(letter) == pattern.npos)
      return std::nullopt;
    if (parts.empty() || parts.back().letter != letter) parts.push_back({letter});
    ++parts.back().count;
    parts.back().text += next;
    if (letter == 'X' && parts.back().count > 3) return std::nullopt;
  }
  if (quoted) return std::nullopt;
  compiled.showsOnlyClock_ = std::all_of(parts.begin(), parts.end(), [](const Part& part) {
    return part.letter == 0 ||
           std::string_view("aHkKhmsSzZX").find(part.letter) != std::string_view::npos;
  });
  PlainPattern plain;
  const auto fits = [&](const Part& part) { return plain.add(part.letter, part.text); };
  if (std::all_of(parts.begin(), parts.end(), fits)) compiled.plain_ = plain;
  return compiled;
}

StringRef DatePattern::format(Int128 instant, const TimeZone& zone, Arena& arena) const {
  const auto [utcSeconds, nanos] = splitTimestamp(instant);
  const int64_t seconds = utcSeconds + zone.offsetAt(utcSeconds);
  const auto hybridDays = static_cast<int32_t>(floorDiv(seconds, kSecondsPerDay));
  const auto inDay = static_cast<uint32_t>(floorMod(seconds, kSecondsPerDay));
  const int32_t days = showsOnlyClock_ ? 0 : daysFromHybrid(hybridDays);
  const CivilDate date = showsOnlyClock_ ? CivilDate() : civilFromDays(days);
  if (plain_ && date.year >= 1 && date.year <= 9999) return plain_->format(date, inDay, arena);
  const auto second = static_cast<int32_t>(inDay);
  const CivilTime time{date, second / 3600, second / 60 % 60, second % 60, nanos};
  return formatParts(parts_, {time, days, isoWeekday(hybridDays), utcSeconds, zone}, arena);
}

}  // namespace hqlc
