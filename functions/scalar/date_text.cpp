// Date functions that read the clock, follow a pattern, or give text.
#include "common/strings.h"
#include "common/values/calendar.h"
#include "common/values/convert.h"
#include "common/values/date_pattern.h"
#include "common/values/plain_time.h"
#include "common/values/text.h"
#include "functions/coercion.h"
#include "functions/framework/arguments.h"
#include "functions/framework/definitions.h"
#include "functions/framework/signature.h"
#include "functions/scalar/rounding.h"

namespace hqlc::functions {
namespace {

using Text = std::string_view;

constexpr Text kUsualPattern = "yyyy-MM-dd HH:mm:ss";

/// The wall clock when the statement began, to the millisecond. Hive's setting fixes it for tests.
Int128 currentTime(const Session& session) {
  if (const Text fixed = session.settings.text("hive.test.currenttimestamp"); !fixed.empty()) {
    const std::optional<Int128> time = timestampFromText(fixed);
    if (!time) reject(0, "hive.test.currenttimestamp is '{}', which is not a timestamp", fixed);
    return *time;
  }
  return TimeZone::session().toLocal(session.now - session.now % 1'000'000);
}

BoundFunction resolveCurrentTimestamp(const CallSite& call) {
  requireCount(call, 0);
  return bindConstant({}, Value(TypeKind::Timestamp, integerDatum(currentTime(call.session))));
}

BoundFunction resolveCurrentDate(const CallSite& call) {
  requireCount(call, 0);
  return bindConstant({},
                      Value(TypeKind::Date, Datum::of(daysOfTimestamp(currentTime(call.session)))));
}

/// Hive 3.1 converts Unix times in UTC; the versions before and after it, in the local zone.
TimeZone unixTimeZone(const CallSite& call) {
  return call.session.settings.hiveVersion == 3 ? TimeZone() : TimeZone::session();
}

struct Patterned : Scratch {
  /// Null if it is not valid.
  const DatePattern* compiled(Text pattern) {
    const std::optional<DatePattern>& result = cached.get(pattern, DatePattern::compile);
    return result ? &*result : nullptr;
  }
  [[gnu::noinline]] const DatePattern& required(Text pattern) {
    const DatePattern* result = compiled(pattern);
    if (result == nullptr)
      fail("'{}' is not a valid date pattern; letters that are not fields need quotes", pattern);
    return *result;
  }

  Cached<std::optional<DatePattern>> cached;
  TimeZone utc;
};

[[gnu::noinline]] Datum parseUnixTime(const DatePattern& pattern, Text text, const TimeZone& zone) {
  const auto instant = pattern.parse(text, zone);
  if (!instant) return {};
  const auto [seconds, nanos] = splitTimestamp(*instant);
  return Datum::of(seconds + (seconds < 0 && nanos > 0 ? 1 : 0));  // Java divides toward zero.
}

BoundFunction resolveToUnixTime(const CallSite& call) {
  requireCount(call, 1, 2);
  const Type& input = call.types[0];
  const bool hasPattern = call.types.size() == 2;
  if ((!input.isTemporal() && !input.isText() && !input.is(TypeKind::Null)) ||
      call.types.back().isNested())
    rejectArguments(call);
  std::vector<Type> parameters = allAs(call, TypeKind::String);
  const TimeZone zone = input.is(TypeKind::TimestampLocalTz) ? TimeZone() : unixTimeZone(call);
  if (input.isTemporal()) {
    parameters[0] = *commonType(input, TypeKind::Timestamp);
    return bindScalar(parameters, TypeKind::BigInt, [zone](const Datum* arguments) {
      return Datum::of(splitTimestamp(zone.toUtc(arguments[0].as<Int128>())).seconds);
    });
  }
  return bindScalar<Patterned>(
      parameters, TypeKind::BigInt,
      [=, isUtc = zone.name() == "UTC"](const Datum* arguments, Patterned& state) {
        const Text pattern = hasPattern ? arguments[1].bytes() : kUsualPattern;
        if (isUtc && (!hasPattern || equalBytes(pattern, kUsualPattern))) {
          const std::optional<int64_t> seconds = readPlainSeconds(arguments[0].bytes());
          if (seconds && *seconds >= kFirstGregorianDay * kSecondsPerDay)
            return Datum::of(*seconds);
        }
        return parseUnixTime(state.required(pattern), arguments[0].bytes(), zone);
      });
}

BoundFunction resolveUnixTime(const CallSite& call) {
  if (!call.types.empty()) return resolveToUnixTime(call);
  const Int128 instant = TimeZone::session().toUtc(currentTime(call.session));
  return bindConstant({}, Value::ofBigInt(splitTimestamp(instant).seconds));
}

BoundFunction resolveFromUnixTime(const CallSite& call) {
  const bool hasPattern = call.types.size() == 2;
  if (call.types.size() != (hasPattern ? 2 : 1) ||
      !isImplicitlyConvertible(call.types[0], TypeKind::BigInt) ||
      !isImplicitlyConvertible(call.types.back(), TypeKind::String)) {
    rejectArguments(call);
  }
  std::vector<Type> parameters = allAs(call, TypeKind::String);
  parameters[0] = TypeKind::BigInt;
  const auto body = [hasPattern, zone = unixTimeZone(call)](const Datum* arguments,
                                                            Patterned& state) {
    constexpr int64_t kMostSeconds = INT32_MAX * kSecondsPerDay;
    const auto seconds = arguments[0].as<int64_t>();
    if (seconds > kMostSeconds || seconds < -kMostSeconds) return Datum();
    return Datum::of(state.required(hasPattern ? arguments[1].bytes() : kUsualPattern)
                         .format(makeTimestamp(seconds), zone, *state.arena));
  };
  return bindScalar<Patterned>(parameters, TypeKind::String, body);
}

/// Only gives date_format its signature; the pattern is a constant, and is compiled beforehand.
Text dateFormatSignature(SqlTimestamp /*time*/, Text pattern) { return pattern; }

BoundFunction resolveDateFormat(const CallSite& call) {
  std::vector<Type> parameters = checking<dateFormatSignature>(call).parameters;
  const Value text = constantAs(call, 1, TypeKind::String);
  const auto body = [pattern = text.isNull() ? std::nullopt : DatePattern::compile(text.bytes()),
                     utc = TimeZone()](const Datum* arguments, Scratch& scratch) {
    return pattern ? Datum::of(pattern->format(arguments[0].as<Int128>(), utc, *scratch.arena))
                   : Datum();
  };
  return bindScalar(std::move(parameters), TypeKind::String, body);
}

[[gnu::always_inline]] inline SqlString dateText(Scratch& scratch, CivilDate date) {
  if (date.year >= 1 && date.year <= 9999) [[likely]]
    return {writePlainDate(date)};
  appendDate(scratch.text, daysFromCivil(date));
  return {StringRef(scratch.keptText())};
}

int32_t lastOfMonth(int32_t days) {
  const CivilDate date = civilFromDays(days);
  return days - date.day + daysInMonth(date.year, date.month);
}

SqlString lastDay(Scratch& scratch, SqlDate value) {
  const CivilDate date = civilFromDays(value.days);
  return dateText(scratch, {date.year, date.month, daysInMonth(date.year, date.month)});
}

/// Unlike adding an interval, this keeps the last day of a month the last.
int32_t addMonthsKeepingLast(int32_t days, int32_t months) {
  const int32_t moved = addMonths(days, months);
  return days == lastOfMonth(days) ? lastOfMonth(moved) : moved;
}

SqlString monthsLater(Scratch& scratch, SqlDate date, int32_t months) {
  return dateText(scratch, civilFromDays(addMonthsKeepingLast(date.days, months)));
}

SqlString monthsLaterFormatted(Patterned& state, SqlTimestamp time, int32_t months, Text pattern) {
  const int32_t days = daysOfTimestamp(time.nanos);
  return {state.required(pattern).format(
      time.nanos + timestampOfDays(addMonthsKeepingLast(days, months) - days), state.utc,
      *state.arena)};
}

std::optional<SqlString> nextDay(Scratch& scratch, SqlDate date, Text weekday) {
  for (int32_t i = 0; i < 7; ++i) {
    const Text name = kWeekdayNames[i];
    if (equalsIgnoreCase(weekday, weekday.size() == 2 || weekday.size() == 3
                                      ? name.substr(0, weekday.size())
                                      : name))
      return dateText(scratch, civilFromDays(date.days + (i + 7 - isoWeekday(date.days)) % 7 + 1));
  }
  return std::nullopt;
}

/// The unit must be in capitals.
std::optional<SqlString> truncateDate(Scratch& scratch, SqlDate value, Text unit) {
  const int32_t months = unit == "MM" || unit == "MON" || unit == "MONTH"   ? 1
                         : unit == "Q" || unit == "QUARTER"                 ? 3
                         : unit == "YY" || unit == "YYYY" || unit == "YEAR" ? 12
                                                                            : 0;
  if (months == 0) return std::nullopt;
  const CivilDate date = civilFromDays(value.days);
  return dateText(scratch, {date.year, (date.month - 1) / months * months + 1, 1});
}

BoundFunction resolveTruncate(const CallSite& call) {
  requireCount(call, 1, 2, kWrongArguments);
  requirePrimitives(call);
  if (call.types[0].isNumeric()) return resolveTruncateNumber(call);
  if (call.types.size() == 1 || call.types[1].isNumeric()) rejectArguments(call);
  return checking<truncateDate>(call);
}

constexpr FunctionDef kFunctions[] = {
    scalar(resolveCurrentDate, "current_date()", "The local date when the statement began.",
           {"current_date() = to_date(current_timestamp())", "true"}),
    scalar(resolveCurrentTimestamp, "current_timestamp()",
           "The local time when the statement began.",
           {"current_timestamp() = current_timestamp()", "true"}),
    scalar(resolveUnixTime, "unix_timestamp([time [, pattern]])",
           "Seconds since 1970, now or at a time in UTC; NULL if text does not fit the pattern.",
           {"unix_timestamp('02/01/1970', 'dd/MM/yyyy')", "86400"}),
    scalar(resolveToUnixTime, "to_unix_timestamp(time [, pattern])",
           "The same as unix_timestamp with arguments.",
           {"to_unix_timestamp('1970-01-01 00:01:00')", "60"}),
    scalar(resolveFromUnixTime, "from_unixtime(seconds [, pattern])",
           "Seconds since 1970 as text, in UTC.", {"from_unixtime(86400)", "1970-01-02 00:00:00"}),
    scalar(resolveDateFormat, "date_format(time, pattern)",
           "Formats by a SimpleDateFormat pattern; YYYY is the week's year, yyyy the date's.",
           {"date_format('2024-12-30', 'EEE d MMM yyyy, YYYY')", "Mon 30 Dec 2024, 2025"}),
    scalar(checking<monthsLater, monthsLaterFormatted>, "add_months(date, n [, pattern])",
           "The date n months later, as text; a month's last day stays the last.",
           {"add_months('2024-02-29', 1)", "2024-03-31"}),
    scalar(checking<lastDay>, "last_day(date)", "The last day of the month, as text.",
           {"last_day('2024-02-10')", "2024-02-29"}),
    scalar(checking<nextDay>, "next_day(date, weekday)",
           "The first such weekday after the date, as text.",
           {"next_day('2024-02-29', 'MO')", "2024-03-04"}),
    scalar(resolveTruncate, "trunc(date, 'MM' | 'Q' | 'YY') or trunc(x [, places])",
           "The first day of the month, quarter or year; or a number cut toward zero.",
           {"trunc('2024-05-17', 'Q')", "2024-04-01"}),
};

}  // namespace

extern const FunctionTable kDateTextFunctions = kFunctions;

}  // namespace hqlc::functions
