#include <algorithm>

#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"

namespace hqlc::lint {
namespace {

/// Whether it is built on `unix_timestamp(text)`, whose zone cancels out, or may be.
bool mayComeFromText(const Expr& given, const PlanIndex& plan) {
  const Expr& expr = plan.throughAliases(given);
  if (isAnyOf(functionOf(expr), {"unix_timestamp", "to_unix_timestamp"}))
    return !expr.arguments.empty();
  if (expr.arguments.empty()) return expr.type.is(TypeKind::Opaque);
  return std::any_of(expr.arguments.begin(), expr.arguments.end(),
                     [&](const ExprPtr& each) { return mayComeFromText(*each, plan); });
}

void checkUpgradeTimestamp(Context& lint) {
  for (const Expr* expr : lint.exprs) {
    if (expr->arguments.empty()) continue;
    const Expr& input = *expr->arguments[0];
    const bool crosses = (expr->type.is(TypeKind::Timestamp) && input.type.isNumeric()) ||
                         (expr->type.isNumeric() && input.type.is(TypeKind::Timestamp));
    if (expr->kind == ExprKind::Cast && !expr->implicit && crosses) {
      lint.report(expr->span, "Hive 4 refuses to cast {} to {}", input.type, expr->type)
          .withHelp("use unix_timestamp or from_utc_timestamp");
    } else if (functionOf(*expr) == "from_unixtime" && !mayComeFromText(input, lint.plan)) {
      lint.report(expr->span, "from_unixtime uses the local zone in Hive 2.3, and UTC in 3.1")
          .withHelp("name the zone, with from_utc_timestamp(seconds * 1000, zone)");
    }
  }
}

}  // namespace

extern const Rule kUpgradeTimestamp{
    .name = "upgrade-timestamp",
    .severity = Severity::Warning,
    .summary = "A conversion between numbers and timestamps changes with Hive's version.",
    .why =
        "Hive 4 refuses such casts unless hive.strict.timestamp.conversion is off. `from_unixtime` "
        "uses the local zone in Hive 2.3 and UTC in 3.1.",
    .bad = "SELECT CAST(at_ms AS TIMESTAMP) FROM clicks;",
    .good = "SELECT from_utc_timestamp(at_ms, 'UTC') FROM clicks;",
    .check = checkUpgradeTimestamp,
};

}  // namespace hqlc::lint
