#include <algorithm>
#include <ctime>
#include <span>

#include "common/strings.h"
#include "common/values/calendar.h"
#include "common/values/date_pattern.h"
#include "common/values/decimal.h"
#include "common/values/parse.h"

namespace hqlc {
namespace {

using Part = DatePattern::Part;

/// Abbreviations of summer time, which are not the names of zones.
constexpr std::pair<std::string_view, int32_t> kSummerHours[] = {
    {"PDT", -7}, {"MDT", -6}, {"CDT", -5}, {"EDT", -4}, {"BST", 1}, {"CEST", 2}, {"EEST", 3}};

bool isNumeric(const Part& part) {
  switch (part.letter) {
    case 0:
    case 'G':
    case 'E':
    case 'a':
    case 'z':
    case 'Z':
    case 'X': return false;
    case 'M':
    case 'L': return part.count < 3;
    default: return true;
  }
}

/// A year of two digits lies between 80 years ago and 20 years ahead.
int32_t yearOfTwoDigits(int32_t digits) {
  const int32_t earliest =
      civilFromDays(static_cast<int32_t>(std::time(nullptr) / kSecondsPerDay)).year - 80;
  return earliest + static_cast<int32_t>(floorMod(digits - earliest, 100));
}

class FieldReader {
 public:
  FieldReader(std::string_view text, bool strict) : rest_(text), strict_(strict) {}

  bool read(std::span<const Part> parts) {
    for (size_t i = 0; i < parts.size(); ++i) {
      const Part& part = parts[i];
      if (part.letter == 0) {
        if (!takeLiteral(part.text)) return false;
        continue;
      }
      while (!strict_ && !rest_.empty() && (rest_[0] == ' ' || rest_[0] == '\t'))
        rest_.remove_prefix(1);
      // Only a field that touches the next is held to its width.
      const bool bounded = i + 1 < parts.size() && isNumeric(parts[i + 1]);
      if (!(isNumeric(part) ? readNumber(part, bounded) : readWord(part))) return false;
    }
    return !strict_ || (rest_.empty() && isInRange());
  }

  /// In the proleptic calendar.
  Int128 wallClock() const {
    const int32_t year =
        static_cast<int32_t>((isBeforeChrist_ ? 1 - time_.date.year : time_.date.year) +
                             floorDiv(time_.date.month - 1, 12));
    int32_t days = daysFromCivil(year, static_cast<int32_t>(floorMod(time_.date.month - 1, 12)) + 1,
                                 time_.date.day);
    if (dayOfYear_) days = daysFromCivil(year, 1, *dayOfYear_);
    // With a week's year, as in the common slip YYYY-MM-dd, Java ignores the month and day.
    if (hasWeekYear_ || week_)
      days = firstWeekStart(year) + 7 * (week_.value_or(1) - 1) + weekday_ % 7;
    const int64_t hour = time_.hour + (isAfternoon_ && !hasHourOfDay_ ? 12 : 0);
    return makeTimestamp(
        days * kSecondsPerDay + hour * 3600 + int64_t{time_.minute} * 60 + time_.second, nanos_);
  }

  std::optional<int32_t> offset() const { return offset_; }

 private:
  bool takeLiteral(std::string_view literal) {
    if (rest_.empty() || rest_[0] != literal[0] ||
        (literal.size() > 1 && !rest_.starts_with(literal)))
      return false;
    rest_.remove_prefix(literal.size());
    return true;
  }

  bool isInRange() const {
    const CivilDate& date = time_.date;
    return date.month >= 1 && date.month <= 12 && date.day >= 1 &&
           date.day <= daysInMonth(date.year, date.month) && time_.hour < 24 && time_.minute < 60 &&
           time_.second < 60;
  }

  bool readNumber(const Part& part, bool bounded) {
    const bool isFraction = strict_ && part.letter == 'S';
    const size_t most =
        std::min(rest_.size(), bounded || isFraction ? static_cast<size_t>(part.count) : SIZE_MAX);
    if (bounded && most < static_cast<size_t>(part.count)) return false;
    const size_t sign = !strict_ && rest_.starts_with('-') ? 1 : 0;
    size_t end = sign;
    int32_t value = 0;
    for (; end < most && isDigit(rest_[end]); ++end) value = value * 10 + (rest_[end] - '0');
    if (end == sign || (isFraction && end > 9)) return false;
    rest_.remove_prefix(end);
    if ((part.letter | 0x20) == 'y' && part.count <= 2 && end == 2 && sign == 0)
      value = yearOfTwoDigits(value);
    if (isFraction) {
      setField('S',
               value * static_cast<int32_t>(powerOfTen(9 - static_cast<int>(end))) / 1'000'000);
    } else {
      setField(part.letter, sign == 0 ? value : -value);
    }
    return true;
  }

  void setField(char letter, int32_t value) {
    switch (letter) {
      case 'Y': hasWeekYear_ = !strict_; [[fallthrough]];
      case 'y': time_.date.year = value; break;
      case 'M':
      case 'L': time_.date.month = value; break;
      case 'd': time_.date.day = value; break;
      case 'D': dayOfYear_ = value; break;
      case 'w': week_ = value; break;
      case 'u': weekday_ = value; break;
      case 'k': value = value == 24 ? 0 : value; [[fallthrough]];
      case 'H': hasHourOfDay_ = true; [[fallthrough]];
      case 'K': time_.hour = value; break;
      case 'h': time_.hour = value == 12 ? 0 : value; break;
      case 'm': time_.minute = value; break;
      case 's': time_.second = value; break;
      case 'S': nanos_ = int64_t{value} * 1'000'000; break;
      default: break;
    }
  }

  bool takeWord(std::string_view word) {
    if (!equalsIgnoreCase(rest_.substr(0, word.size()), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  /// Sets the name's place, from 1.
  bool takeName(std::span<const std::string_view> names, int32_t& place) {
    for (place = 1; static_cast<size_t>(place) <= names.size(); ++place)
      if (takeWord(names[place - 1]) || takeWord(names[place - 1].substr(0, 3))) return true;
    return false;
  }

  bool readWord(const Part& part) {
    switch (part.letter) {
      case 'G': return (isBeforeChrist_ = takeWord("BC")) || takeWord("AD");
      case 'a': return (isAfternoon_ = takeWord("PM")) || takeWord("AM");
      case 'E': return takeName(kWeekdayNames, weekday_);
      case 'M':
      case 'L': return takeName(kMonthNames, time_.date.month);
      default: return readZone(part);
    }
  }

  bool readZone(const Part& part) {
    size_t end = std::min(rest_.size(), rest_.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
    const std::string_view letters = rest_.substr(0, end);
    if ((letters.empty() || letters == "GMT") && rest_.find_first_of("+-", end) == end)
      end = std::min(rest_.size(), rest_.find_first_not_of("0123456789:", end + 1));
    const std::string_view name = rest_.substr(0, end);
    rest_.remove_prefix(end);
    // X reads "Z" and offsets; Z and z read names, and offsets of four digits.
    if (part.letter == 'X' ? letters.size() > 1
                           : name == "Z" || (letters.empty() && name.size() != 5))
      return false;
    for (const auto& [summerName, hours] : kSummerHours)
      if (name == summerName) offset_ = hours * 3600;
    if (offset_) return true;
    const std::optional<TimeZone> zone = TimeZone::find(name);
    if (!zone) return false;
    constexpr int64_t kWinter = daysFromCivil(2000, 1, 1) * kSecondsPerDay;
    constexpr int64_t kSummer = daysFromCivil(2000, 7, 1) * kSecondsPerDay;
    offset_ = std::min(zone->offsetAt(kWinter), zone->offsetAt(kSummer));
    return true;
  }

  std::string_view rest_;
  bool strict_;
  CivilTime time_;
  int64_t nanos_ = 0;
  std::optional<int32_t> dayOfYear_;
  std::optional<int32_t> week_;
  std::optional<int32_t> offset_;
  int32_t weekday_ = 7;
  bool hasWeekYear_ = false;
  bool hasHourOfDay_ = false;
  bool isAfternoon_ = false;
  bool isBeforeChrist_ = false;
};

}  // namespace

std::optional<Int128> DatePattern::parse(std::string_view text, const TimeZone& zone) const {
  FieldReader reader(text, /*strict=*/false);
  if (!reader.read(parts_)) return std::nullopt;
  Int128 wallClock = reader.wallClock();
  if (wallClock < timestampOfDays(kFirstGregorianDay)) wallClock = timestampToHybrid(wallClock);
  return static_cast<__int128>(reader.offset() ? wallClock - makeTimestamp(*reader.offset())
                                               : zone.toUtc(wallClock, TimeZone::Overlap::Later));
}

std::optional<Int128> DatePattern::parseStrictly(std::string_view text) const {
  FieldReader reader(text, /*strict=*/true);
  if (!reader.read(parts_)) return std::nullopt;
  return static_cast<__int128>(reader.wallClock() - makeTimestamp(reader.offset().value_or(0)));
}

}  // namespace hqlc
