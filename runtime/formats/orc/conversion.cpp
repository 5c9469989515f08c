#include "runtime/formats/orc/conversion.h"

#include "common/strings.h"
#include "common/values/calendar.h"
#include "common/values/decimal.h"
#include "common/values/time_zone.h"
#include "runtime/formats/columnar/evolution.h"

namespace hqlc::orc {
namespace {

using enum TypeKind;

Converter then(Converter first, Converter second) {
  if (!first || !second) return first ? first : second;
  return [first = std::move(first), second = std::move(second)](const Datum& value, Arena& arena) {
    const Datum middle = first(value, arena);
    return middle.isNull ? middle : second(middle, arena);
  };
}

// Hive 3 keeps timestamps as UTC, yet this reader converts them with java.sql's classes, which see
// the local zone and the hybrid calendar. So a change of type moves the clock by the zone's offset.
Int128 javaWallClock(Int128 timestamp) {
  return timestamp +
         makeTimestamp(javaOffset(TimeZone::local(), splitTimestamp(timestamp).seconds));
}

Datum fromJavaWallClock(const Datum& value, Arena&) {
  return Datum::of(TimeZone::local().toUtc(value.as<Int128>(), TimeZone::Overlap::Later));
}

/// Anything becomes a whole number first, which is NULL if it needs more than 64 bits.
Converter toBigInt(const Type& from) {
  return [from](const Datum& value, Arena&) {
    if (from.isText()) {
      const std::string_view text = value.bytes();
      const auto number = toInteger(text.starts_with('+') ? text.substr(1) : text);
      return number ? Datum::of(*number) : Datum();
    }
    if (from.isFloating()) {
      const double number = from.is(Float) ? value.as<float>() : value.as<double>();
      return -0x1p63 <= number && number < 0x1p63 ? Datum::of(static_cast<int64_t>(number))
                                                  : Datum();
    }
    const Int128 number = integerOf(value, from.physical());
    if (from.is(Timestamp)) return Datum::of(splitTimestamp(number).seconds);
    return integerIfFits(number / powerOfTen(from.scale()), BigInt);
  };
}

Converter toText(const Type& from) {
  switch (from.kind()) {
    case Boolean:
      return [](const Datum& value, Arena&) {
        return Datum::ofBytes(value.as<bool>() ? "TRUE" : "FALSE");
      };
    case TypeKind::Decimal:
      return [scale = from.scale(), print = findConverter(from, String)](const Datum& value,
                                                                         Arena& arena) {
        const Datum text = print(value, arena);
        std::string_view digits = text.bytes();
        if (scale > 0 && digits.find('.') != std::string_view::npos) {
          digits = digits.substr(0, digits.find_last_not_of('0') + 1);
          if (digits.ends_with('.')) digits.remove_suffix(1);
        }
        return Datum::ofBytes(digits);
      };
    case Date:
      return [print = findConverter(from, String)](const Datum& value, Arena& arena) {
        return print(Datum::of(daysFromHybrid(value.as<int32_t>())), arena);
      };
    case Timestamp:
      return [print = findConverter(from, String)](const Datum& value, Arena& arena) {
        const Int128 shown = timestampFromHybrid(javaWallClock(value.as<Int128>()));
        const Datum text = print(Datum::of(shown), arena);
        if (splitTimestamp(shown).nanos != 0) return text;
        return Datum::ofBytes(arena.copy(std::string(text.bytes()) + ".0"));
      };
    case Binary:
      return [](const Datum& value, Arena& arena) {
        constexpr std::string_view kDigits = "0123456789abcdef";
        std::string text;
        for (const uint8_t byte : value.bytes())
          text += {kDigits[byte >> 4], kDigits[byte & 15], ' '};
        return Datum::ofBytes(arena.copy(trim(text)));
      };
    default: return {};
  }
}

Converter toTimestamp(const Type& from) {
  if (from.isText() || from.is(Date))
    return then(findConverter(from, Timestamp), fromJavaWallClock);
  return numberToTimestamp(from);
}

Converter ownConverter(const Type& from, const Type& to, std::string_view column) {
  const auto through = [&](Converter first, const Type& middle) {
    return first ? then(std::move(first), fileConverter(middle, to, column)) : Converter();
  };
  const bool isNumberLike = from.isNumeric() || from.isText() || from.is(Timestamp);
  if (to.isInteger() && isNumberLike) return through(toBigInt(from), BigInt);
  if (to.is(Boolean) && isNumberLike && !from.is(TypeKind::Decimal))
    return through(toBigInt(from), BigInt);
  if (to.isText()) return through(toText(from), String);
  if (to.is(Timestamp)) return toTimestamp(from);
  // A FLOAT keeps its printed digits, and a timestamp has only a DOUBLE's.
  if (from.is(Float) && to.is(Double)) return through(findConverter(from, String), String);
  if (from.is(Timestamp) && to.isNumeric()) return through(findConverter(from, Double), Double);
  if (from.is(Timestamp) && to.is(Date)) {
    return [](const Datum& value, Arena&) {
      return Datum::of(daysOfTimestamp(javaWallClock(value.as<Int128>())));
    };
  }
  return {};
}

}  // namespace

int32_t javaOffset(const TimeZone& zone, int64_t seconds) {
  if (seconds >= daysFromCivil(1900, 1, 1) * kSecondsPerDay) return zone.offsetAt(seconds);
  return std::min(zone.offsetAt(daysFromCivil(2020, 1, 1) * kSecondsPerDay),
                  zone.offsetAt(daysFromCivil(2020, 7, 1) * kSecondsPerDay));
}

Converter findOrcConverter(const Type& from, const Type& to, std::string_view column) {
  if (readsAsIs(from, to)) return {};
  Converter own = ownConverter(from, to, column);
  return own ? own : fileConverter(from, to, column);
}

}  // namespace hqlc::orc
