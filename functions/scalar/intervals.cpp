#include "common/strings.h"
#include "common/values/calendar.h"
#include "common/values/parse.h"
#include "functions/framework/arguments.h"
#include "functions/framework/definitions.h"
#include "functions/framework/signature.h"

namespace hqlc::functions {
namespace {

template <TypeKind kKind>
BoundFunction resolveConversion(const CallSite& call) {
  requireCount(call, 1);
  if (!call.types[0].is(kKind)) requireText(call, 0);
  return bindIdentity(kKind);
}

BoundFunction resolveCountOfUnit(const CallSite& call) {
  constexpr std::pair<std::string_view, int64_t> kUnits[] = {
      {"year", 12},   {"month", 1},   {"day", kSecondsPerDay},
      {"hour", 3600}, {"minute", 60}, {"second", 1}};
  requireCount(call, 2);
  if (!call.types[1].isInteger()) requireText(call, 1);
  const std::string unit = toLower(constantText(call, 0));
  for (const auto& [name, size] : kUnits) {
    if (unit != name) continue;
    const bool inMonths = unit == "year" || unit == "month";
    const auto body = [=, isSeconds = unit == "second"](const Datum* arguments) {
      const std::string_view text = arguments[1].bytes();
      const auto count = parseDecimal(text, 19, 9);
      if (!count || (!isSeconds && *count % kNanosPerSecond != 0))
        fail("'{}' is not a number of {}s", text, name);
      return integerDatum(inMonths ? *count / kNanosPerSecond * size : *count * size);
    };
    return bindScalar(allAs(call, TypeKind::String),
                      inMonths ? TypeKind::IntervalYearMonth : TypeKind::IntervalDayTime, body);
  }
  reject(kWrongArguments, "an interval has no unit '{}'", unit);
}

constexpr FunctionDef kFunctions[] = {
    scalar(resolveConversion<TypeKind::IntervalYearMonth>, "interval_year_month(text)",
           "The interval written as years-months.", {"interval_year_month('1-2')", "1-2"}),
    scalar(resolveConversion<TypeKind::IntervalDayTime>, "interval_day_time(text)",
           "The interval written as days and a time.",
           {"interval_day_time('1 2:3:4')", "1 02:03:04.000000000"}),
    symbol("internal_interval", resolveCountOfUnit, "INTERVAL (count) unit",
           "An interval of a computed length.", {"INTERVAL (1 + 13) MONTH", "1-2"}),
};

}  // namespace

extern const FunctionTable kIntervalFunctions = kFunctions;

}  // namespace hqlc::functions
