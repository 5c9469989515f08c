#include <algorithm>

#include "common/strings.h"
#include "common/values/java_regex.h"
#include "common/values/time_zone.h"
#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

/// Reports a constant, with a fix if what was `meant` is known.
void reportArgument(const Expr& argument, std::string_view problem, std::string help,
                    std::string_view meant, Context& lint) {
  Diagnostic& finding = lint.report(argument.span, "{}", problem).withHelp(std::move(help));
  if (!meant.empty() && isPlainLiteral(argument.span))
    finding.withFix(Safety::Unsafe, "write " + stringLiteral(meant),
                    {{argument.span, stringLiteral(meant)}});
}

bool startsWithDate(std::string_view text) {
  const auto takeDigits = [&](size_t fewest, size_t most) {
    const size_t count = std::min(text.find_first_not_of("0123456789"), text.size());
    text.remove_prefix(count);
    return count >= fewest && count <= most;
  };
  const auto takeDash = [&] { return text.starts_with('-') && (text.remove_prefix(1), true); };
  return takeDigits(4, 4) && takeDash() && takeDigits(1, 2) && takeDash() &&
         takeDigits(1, SIZE_MAX);
}

void checkDateArgument(const Expr& argument, bool takesTime, Context& lint) {
  const std::optional<std::string> text = lint.constantText(argument);
  if (!text || startsWithDate(trim(*text)) || (takesTime && text->find(':') <= 2)) return;
  std::string meant = *text;
  std::replace(meant.begin(), meant.end(), '/', '-');
  if (meant.size() == 8 && toInteger(meant)) meant.insert(6, "-").insert(4, "-");
  reportArgument(argument, "this is not a date to Hive, so the result is NULL",
                 "a date starts yyyy-MM-dd", startsWithDate(meant) ? meant : "", lint);
}

size_t dateArgumentCount(std::string_view name, size_t given) {
  if (isAnyOf(name, {"datediff", "months_between"})) return 2;
  if (isAnyOf(name, {"unix_timestamp", "to_unix_timestamp"})) return given == 1 ? 1 : 0;
  return isAnyOf(name,
                 {"to_date", "year", "quarter", "month", "day", "dayofweek", "weekofyear", "hour",
                  "minute", "second", "date_add", "date_sub", "add_months", "last_day", "next_day",
                  "trunc", "date_format", "from_utc_timestamp", "to_utc_timestamp"})
             ? 1
             : 0;
}

void checkZoneArgument(const Expr& argument, const std::string& zone, Context& lint) {
  // These functions ask java.util.TimeZone, which takes an offset only after "GMT".
  const size_t sign = zone.find_first_of("+-");
  const bool isBareOffset = sign == 0 || (sign == 3 && toUpper(zone).starts_with("UTC"));
  if (!isBareOffset && TimeZone::find(zone)) return;
  reportArgument(argument, "Hive does not know this time zone, and takes it as UTC",
                 "use a name such as 'Asia/Shanghai', or 'GMT+8'",
                 isBareOffset ? "GMT" + zone.substr(sign) : "", lint);
}

void checkRegexGroup(const Expr& call, const std::string& pattern, Context& lint) {
  const std::optional<Value> written =
      call.arguments.size() > 2 ? lint.constant(*call.arguments[2]) : Value::ofInt(1);
  if (!written || !written->type().isInteger()) return;
  const auto group = static_cast<int64_t>(written->integer());
  try {
    if (group >= 0 && group <= JavaRegex(pattern).groupCount()) return;
  } catch (const Error&) {
    return;  // A matter for regex-escape.
  }
  Diagnostic& finding = lint.report(call.arguments[1]->span, "this pattern has no group {}", group)
                            .withHelp("group 0 is the whole match");
  if (call.arguments.size() == 2)
    finding.withFix(Safety::Unsafe, finding.help, {insertAfter(call.arguments[1]->span, ", 0")});
}

void checkSecondArgument(const Expr& call, Context& lint) {
  const std::string_view name = functionOf(call);
  if (!isAnyOf(name, {"get_json_object", "from_utc_timestamp", "to_utc_timestamp", "trunc",
                      "regexp_extract"}))
    return;
  const Expr& argument = *call.arguments[1];
  const std::optional<std::string> text = lint.constantText(argument);
  if (!text) return;
  const auto isUnit = [](std::string_view unit) {
    return isAnyOf(unit, {"MONTH", "MON", "MM", "QUARTER", "Q", "YEAR", "YYYY", "YY"});
  };
  if (name == "get_json_object" && !text->starts_with('$')) {
    reportArgument(argument, "this path gives NULL for every document", "a JSON path starts with $",
                   (text->find_first_of(".[") == 0 ? "$" : "$.") + *text, lint);
  } else if (name == "trunc" && !isUnit(*text)) {
    reportArgument(argument, "trunc does not know this unit, so the result is NULL",
                   "the units are 'MM', 'Q' and 'YY', or 'MONTH', 'QUARTER' and 'YEAR'",
                   isUnit(toUpper(*text)) ? toUpper(*text) : "", lint);
  } else if (name == "regexp_extract") {
    checkRegexGroup(call, *text, lint);
  } else if (name.ends_with("_utc_timestamp")) {
    checkZoneArgument(argument, *text, lint);
  }
}

void checkJsonKeys(const Generate& tuple, Context& lint) {
  for (size_t i = 1; i < tuple.arguments.size(); ++i) {
    const std::string key = lint.constantText(*tuple.arguments[i]).value_or("");
    if (!key.starts_with("$.")) continue;
    reportArgument(*tuple.arguments[i], "json_tuple takes keys, not paths, so the result is NULL",
                   "for a nested value, use get_json_object",
                   key.find_first_of(".[", 2) == std::string::npos ? key.substr(2) : "", lint);
  }
}

void checkInvalidConstantArgument(Context& lint) {
  for (const Expr* call : lint.calls) {
    const std::string_view name = functionOf(*call);
    const size_t given = call->arguments.size();
    for (size_t i = 0; i < std::min(given, dateArgumentCount(name, given)); ++i)
      checkDateArgument(*call->arguments[i], isAnyOf(name, {"hour", "minute", "second"}), lint);
    if (given >= 2) checkSecondArgument(*call, lint);
  }
  for (const Expr* expr : lint.exprs) {
    if (expr->kind == ExprKind::Cast && !expr->implicit && expr->type.isTemporal())
      checkDateArgument(*expr->arguments[0], false, lint);
  }
  for (const PlanNode* node : lint.nodes) {
    const auto* generate = node->as<Generate>();
    if (generate && functionOf(generate->function) == "json_tuple") checkJsonKeys(*generate, lint);
  }
}

}  // namespace

extern const Rule kInvalidConstantArgument{
    .name = "invalid-constant-argument",
    .severity = Severity::Error,
    .duringRun = true,
    .summary = "A built-in function is given a constant that it cannot use.",
    .why =
        "A date that does not start yyyy-M-d, a JSON path without `$` or an unknown unit gives "
        "NULL; an unknown time zone is taken as UTC; a missing regex group fails at the first "
        "match.",
    .bad = "SELECT datediff(sold, '20250301') FROM sales WHERE day > '2025';",
    .good = "SELECT datediff(sold, '2025-03-01') FROM sales WHERE day > '2025';",
    .fix = "Unsafe fix: rewrites the constant, where its meaning is plain.",
    .check = checkInvalidConstantArgument,
};

}  // namespace hqlc::lint
