#include "common/values/convert.h"

#include "common/field_case.h"

#include <algorithm>
#include <cmath>

#include "common/strings.h"
#include "common/values/calendar.h"
#include "common/values/decimal.h"
#include "common/values/digits.h"
#include "common/values/nested.h"
#include "common/values/number_text.h"
#include "common/values/parse.h"
#include "common/values/plain_time.h"
#include "common/values/text.h"
#include "common/values/time_zone.h"
#include "common/values/utf8.h"

namespace hqlc {
namespace {

template <typename T>
Datum datumOf(const std::optional<T>& value) {
  return value ? Datum::of(*value) : Datum();
}

Datum unchanged(const Datum& datum, Arena&) { return datum; }
Datum alwaysNull(const Datum&, Arena&) { return {}; }

Converter chain(const Type& from, const Type& through, const Type& to) {
  return [first = findConverter(from, through), second = findConverter(through, to)](
             const Datum& datum, Arena& arena) {
    const Datum middle = first(datum, arena);
    return middle.isNull ? middle : second(middle, arena);
  };
}

bool isIntegral(const Type& type) { return type.isInteger() || type.is(TypeKind::Boolean); }

double floatingOf(const Datum& datum, Physical physical) {
  return physical == Physical::Float ? datum.as<float>() : datum.as<double>();
}

bool isFalseWord(std::string_view text) {
  return text.empty() || text == "0" || equalsIgnoreCase(text, "false") ||
         equalsIgnoreCase(text, "no") || equalsIgnoreCase(text, "off");
}

Converter toBoolean(const Type& from) {
  const Physical physical = from.physical();
  if (from.isText())
    return [](const Datum& text, Arena&) { return Datum::of(!isFalseWord(text.bytes())); };
  if (from.isFloating())
    return [=](const Datum& value, Arena&) { return Datum::of(floatingOf(value, physical) != 0); };
  if (from.isNumeric() || from.is(TypeKind::Timestamp))
    return [=](const Datum& value, Arena&) { return Datum::of(integerOf(value, physical) != 0); };
  return {};
}

/// Integers wrap and floating-point numbers saturate; from other types, what does not fit is NULL.
template <typename Integer>
Converter toIntegerType(const Type& from) {
  using Held = std::conditional_t<sizeof(Integer) == 8, int64_t, int32_t>;
  static constexpr auto wrapped = [](Int128 value) {
    return Datum::of<Held>(static_cast<Integer>(value));
  };
  static constexpr auto checked = [](Int128 value) {
    return static_cast<Integer>(value) == value ? wrapped(value) : Datum();
  };
  const Physical physical = from.physical();
  if (isIntegral(from))
    return [=](const Datum& value, Arena&) { return wrapped(integerOf(value, physical)); };
  if (from.isFloating()) {
    return [=](const Datum& value, Arena&) {
      return wrapped(saturate<Held>(floatingOf(value, physical)));
    };
  }
  if (from.is(TypeKind::Decimal)) {
    return [physical, scale = from.scale()](const Datum& value, Arena&) {
      return checked(integerOf(value, physical) / powerOfTen(scale));
    };
  }
  if (from.is(TypeKind::Timestamp)) {
    return [](const Datum& value, Arena&) {
      return checked(splitTimestamp(value.as<Int128>()).seconds);
    };
  }
  if (!from.isText()) return {};
  return [](const Datum& text, Arena&) {
    // A datum has eight bytes to read, however short its text.
    if (int64_t plain = 0; readDigits(text.storage.data(), text.storage.size(), plain))
      return checked(plain);
    const std::optional<int64_t> value = parseBigInt(javaTrim(text.bytes()));
    return value ? checked(*value) : Datum();
  };
}

template <typename Floating, auto FromDecimal, auto FromText>
Converter toFloatingType(const Type& from) {
  const Physical physical = from.physical();
  if (isIntegral(from)) {
    return [=](const Datum& value, Arena&) {
      return Datum::of(static_cast<Floating>(static_cast<int64_t>(integerOf(value, physical))));
    };
  }
  if (from.isFloating()) {
    return [=](const Datum& value, Arena&) {
      return Datum::of(static_cast<Floating>(floatingOf(value, physical)));
    };
  }
  if (from.is(TypeKind::Decimal)) {
    return [physical, scale = from.scale()](const Datum& value, Arena&) {
      return Datum::of(FromDecimal(integerOf(value, physical), scale));
    };
  }
  if (from.is(TypeKind::Timestamp)) {
    return [](const Datum& value, Arena&) {
      const auto [seconds, nanos] = splitTimestamp(value.as<Int128>());
      return Datum::of(static_cast<Floating>(static_cast<double>(seconds) + nanos / 1e9));
    };
  }
  if (!from.isText()) return {};
  return [](const Datum& text, Arena&) { return datumOf(FromText(text.bytes())); };
}

/// Goes by the digits that Java prints, so that the FLOAT 0.1 is the decimal 0.1.
template <typename Floating>
Converter floatingToDecimal(int precision, int scale) {
  const auto factor = static_cast<double>(powerOfTen(scale));
  return [=](const Datum& value, Arena&) {
    if (!std::isfinite(value.as<Floating>())) return Datum();
    // Finding the digits is slow, and matters only if they could lie on the other side of a half.
    const double scaled = value.as<Floating>() * factor;
    const double doubt = std::abs(scaled) * 4 * std::numeric_limits<Floating>::epsilon();
    if (doubt < 0.5) {
      const auto nearest = static_cast<int64_t>(scaled + std::copysign(0.5, scaled));
      if (std::abs(scaled - static_cast<double>(nearest)) + doubt < 0.5)
        return fitsPrecision(nearest, precision) ? integerDatum(nearest) : Datum();
    }
    const Decimal number = javaDigits(value.as<Floating>());
    return datumOf(rescaleDecimal(number.unscaled, number.scale, precision, scale));
  };
}

Converter toDecimal(const Type& from, const Type& to) {
  const int precision = to.precision();
  const int scale = to.scale();
  if (isIntegral(from) || from.is(TypeKind::Decimal)) {
    return [=, physical = from.physical(), fromScale = from.scale()](const Datum& value, Arena&) {
      return datumOf(rescaleDecimal(integerOf(value, physical), fromScale, precision, scale));
    };
  }
  if (from.is(TypeKind::Float)) return floatingToDecimal<float>(precision, scale);
  if (from.is(TypeKind::Double)) return floatingToDecimal<double>(precision, scale);
  if (from.is(TypeKind::Timestamp)) return chain(from, TypeKind::Double, to);
  if (!from.isText()) return {};
  return [=](const Datum& text, Arena&) {
    return datumOf(parseDecimal(text.bytes(), precision, scale));
  };
}

Converter toString(const Type& from) {
  if (from.isText() || from.is(TypeKind::Binary)) return unchanged;
  if (from.is(TypeKind::Boolean))
    return [](const Datum& value, Arena&) {
      return Datum::ofBytes(value.as<bool>() ? "TRUE" : "FALSE");
    };
  if (from.isInteger()) {
    return [physical = from.physical()](const Datum& value, Arena& arena) {
      return Datum{integerText(static_cast<int64_t>(integerOf(value, physical)), arena), false};
    };
  }
  if (from.is(TypeKind::Decimal) && from.physical() == Physical::Int64 && from.scale() <= 8) {
    return [scale = from.scale()](const Datum& value, Arena& arena) {
      return Datum{decimalText(value.as<int64_t>(), scale, arena), false};
    };
  }
  return [from = withLowerCaseFields(from)](const Datum& value, Arena& arena) {
    thread_local std::string text;
    text.clear();
    appendText(text, from, value);
    if (from.scale() > 0) {  // A decimal is padded to its scale only when it is printed.
      text.resize(text.find_last_not_of('0') + 1);
      if (text.back() == '.') text.pop_back();
    }
    return keep(Datum::ofBytes(text), Physical::Bytes, arena);
  };
}

Converter toBoundedText(const Type& from, const Type& to) {
  if (!from.isText()) return chain(from, TypeKind::String, to);
  return [length = to.length(), padded = to.is(TypeKind::Char)](const Datum& text, Arena&) {
    const std::string_view kept = firstCharacters(text.bytes(), length);
    return Datum::ofBytes(padded ? withoutPadding(kept) : kept);
  };
}

struct ZonedText {
  Int128 wallClock = 0;
  /// Empty if there is none.
  std::string_view zone;
};

/// A date, then perhaps a time, then perhaps a zone.
std::optional<ZonedText> parseZoned(std::string_view text) {
  const size_t dayAt = text.find('-', text.find('-', 1) + 1) + 1;
  const size_t dateEnd = std::min(text.size(), text.find_first_not_of("0123456789", dayAt));
  const bool hasTime = dateEnd + 1 < text.size() &&
                       (text[dateEnd] == ' ' || text[dateEnd] == 'T') && isDigit(text[dateEnd + 1]);
  if (!hasTime) {
    const std::optional<int32_t> days = parseDate(text.substr(0, dateEnd));
    if (!days) return std::nullopt;
    return ZonedText{timestampOfDays(*days), trim(text.substr(dateEnd))};
  }
  const size_t timeEnd = std::min(text.size(), text.find_first_not_of("0123456789:.", dateEnd + 1));
  const size_t point = text.substr(0, timeEnd).find('.');
  const size_t kept = point == std::string_view::npos ? timeEnd : std::min(timeEnd, point + 10);
  const std::optional<Int128> wallClock = parseTimestamp(text.substr(0, kept));
  if (!wallClock) return std::nullopt;
  return ZonedText{*wallClock, trim(text.substr(timeEnd))};
}

Datum secondsToTimestamp(Decimal seconds) {
  if (seconds.scale > 9) {
    const int shift = seconds.scale - 9;
    seconds = {shift > Type::kMaxPrecision ? 0 : seconds.unscaled / powerOfTen(shift), 9};
  }
  constexpr int kSecondDigits = 14;  // More would overflow a DATE.
  return datumOf(rescaleDecimal(seconds.unscaled, seconds.scale, kSecondDigits + 9, 9));
}

/// Integers count milliseconds, but numbers with a fraction count seconds.
Converter toTimestamp(const Type& from) {
  const Physical physical = from.physical();
  if (isIntegral(from)) {
    return [=](const Datum& value, Arena&) {
      return integerDatum(integerOf(value, physical) * 1'000'000);
    };
  }
  if (from.isFloating()) {
    return [=](const Datum& value, Arena&) {
      const double seconds = floatingOf(value, physical);
      return std::isfinite(seconds) ? secondsToTimestamp(javaDigits(seconds)) : Datum();
    };
  }
  if (from.is(TypeKind::Decimal)) {
    return [physical, scale = from.scale()](const Datum& value, Arena&) {
      return secondsToTimestamp({integerOf(value, physical), scale});
    };
  }
  if (from.is(TypeKind::Date))
    return
        [](const Datum& date, Arena&) { return integerDatum(timestampOfDays(date.as<int32_t>())); };
  if (from.is(TypeKind::TimestampLocalTz)) {
    return [](const Datum& instant, Arena&) {
      return integerDatum(TimeZone::session().toLocal(instant.as<Int128>()));
    };
  }
  if (!from.isText()) return {};
  return [](const Datum& text, Arena&) {
    const std::optional<int64_t> seconds = readPlainSeconds(text.bytes());
    return seconds ? integerDatum(makeTimestamp(*seconds))
                   : datumOf(timestampFromText(text.bytes()));
  };
}

template <auto Parse>
Converter fromText(const Type& from) {
  if (!from.isText()) return {};
  return [](const Datum& text, Arena&) { return datumOf(Parse(text.bytes())); };
}

Converter toInstant(const Type& from) {
  if (from.is(TypeKind::Date)) return chain(from, TypeKind::Timestamp, TypeKind::TimestampLocalTz);
  if (!from.is(TypeKind::Timestamp)) return fromText<instantFromText>(from);
  return [](const Datum& wallClock, Arena&) {
    return integerDatum(TimeZone::session().toUtc(wallClock.as<Int128>()));
  };
}

Converter toDate(const Type& from) {
  if (from.is(TypeKind::TimestampLocalTz)) return chain(from, TypeKind::Timestamp, TypeKind::Date);
  if (from.isText()) {
    return [](const Datum& text, Arena&) {
      const std::optional<int32_t> days = readPlainDate(text.bytes());
      return days ? Datum::of(*days) : datumOf(parseDate(text.bytes()));
    };
  }
  if (!from.is(TypeKind::Timestamp)) return {};
  return [](const Datum& value, Arena&) { return Datum::of(daysOfTimestamp(value.as<Int128>())); };
}

/// Struct fields pair up by position; those that the source lacks are NULL.
Converter betweenNested(const Type& from, const Type& to) {
  if (from.kind() != to.kind()) return {};
  std::vector<Converter> converters;
  for (size_t i = 0; i < std::min(from.fields().size(), to.fields().size()); ++i) {
    converters.push_back(findConverter(from.fields()[i].type, to.fields()[i].type));
    if (!converters.back()) return {};
  }
  return [from, to, converters](const Datum& datum, Arena& arena) {
    const NestedView value(datum);
    NestedBuilder builder;
    const auto convert = [&](uint32_t member, size_t field) {
      if (field >= converters.size() || value.isNull(member)) return builder.addNull();
      builder.add(converters[field](value.at(member, from.fields()[field].type), arena),
                  to.fields()[field].type);
    };
    if (to.is(TypeKind::Union)) {
      const auto tag = static_cast<size_t>(value.at(0, Physical::Int32).as<int32_t>());
      if (tag >= converters.size()) return Datum();
      builder.addFrom(value, 0);
      convert(1, tag);
    } else {
      const size_t count = to.is(TypeKind::Struct) ? to.fields().size() : value.size();
      for (uint32_t i = 0; i < count; ++i) convert(i, i % to.fields().size());
    }
    return builder.finish(arena);
  };
}

}  // namespace

std::optional<Int128> timestampFromText(std::string_view text) {
  text = javaTrim(text);
  if (const std::optional<Int128> timestamp = parseTimestamp(text)) return timestamp;
  if (const std::optional<ZonedText> zoned = parseZoned(text))
    return static_cast<__int128>(zoned->wallClock);
  const std::optional<int32_t> days = parseDate(text);
  if (!days) return std::nullopt;
  return static_cast<__int128>(timestampOfDays(*days));
}

std::optional<Int128> instantFromText(std::string_view text) {
  const std::optional<ZonedText> parsed = parseZoned(javaTrim(text));
  if (!parsed) return std::nullopt;
  const auto zone = parsed->zone.empty() ? TimeZone::session() : TimeZone::find(parsed->zone);
  if (!zone) return std::nullopt;
  return static_cast<__int128>(zone->toUtc(parsed->wallClock));
}

Converter findConverter(const Type& from, const Type& to) {
  using enum TypeKind;
  if (from == to) return unchanged;
  if (from.is(Null) || from.is(Opaque) || to.is(Opaque)) return alwaysNull;
  if (to.isNested()) return betweenNested(from, to);
  if (from.is(Date) && (to.isNumeric() || to.is(Boolean))) return alwaysNull;
  switch (to.kind()) {
    case Boolean: return toBoolean(from);
    case TinyInt: return toIntegerType<int8_t>(from);
    case SmallInt: return toIntegerType<int16_t>(from);
    case Int: return toIntegerType<int32_t>(from);
    case BigInt: return toIntegerType<int64_t>(from);
    case Float: return toFloatingType<float, decimalToFloat, parseFloat>(from);
    case Double: return toFloatingType<double, decimalToDouble, parseDouble>(from);
    case Decimal: return toDecimal(from, to);
    case String: return toString(from);
    case Varchar:
    case Char: return toBoundedText(from, to);
    case Binary: return from.isText() ? unchanged : Converter();
    case Date: return toDate(from);
    case Timestamp: return toTimestamp(from);
    case TimestampLocalTz: return toInstant(from);
    case IntervalYearMonth: return fromText<parseYearMonthInterval>(from);
    case IntervalDayTime: return fromText<parseDayTimeInterval>(from);
    default: return {};
  }
}

}  // namespace hqlc
