#include <algorithm>
#include <set>

#include "common/strings.h"
#include "frontend/lexer/scan.h"
#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"

namespace hqlc::lint {
namespace {

bool isWorthKeeping(const PlanNode& node, std::set<const PlanNode*>& seen) {
  if (!seen.insert(&node).second) return false;
  if (node.as<Join>() || node.as<Aggregate>() || node.as<Window>()) return true;
  if (const auto* reference = node.as<SharedRef>())
    return isWorthKeeping(*reference->source->plan, seen);
  bool found = false;
  forEachExpr(node, [&](const ExprPtr& expr) {
    found = found || anyExpr(*expr, [&](const Expr& part) {
              return isAnyOf(functionOf(part), {"rand", "uuid"}) ||
                     (part.subquery && isWorthKeeping(*part.subquery->plan, seen));
            });
  });
  return found || std::any_of(node.inputs.begin(), node.inputs.end(),
                              [&](const PlanPtr& input) { return isWorthKeeping(*input, seen); });
}

void checkCteRecomputed(Context& lint) {
  for (const PlanNode* node : lint.nodes) {
    const std::vector<const PlanNode*>& readers = lint.plan.readersOf(*node);
    if (readers.size() < 2) continue;
    const SharedPlan& cte = *readers[0]->as<SharedRef>()->source;
    const std::string_view setting = lint.settings.text("hive.optimize.cte.materialize.threshold");
    const int64_t threshold = syntax::hasPlaceholder(setting) ? 1 : toInteger(setting).value_or(0);
    std::set<const PlanNode*> seen;
    if (cte.origin != SharedPlan::Origin::Cte ||
        (threshold > 0 && std::ssize(readers) >= threshold) || !isWorthKeeping(*node, seen))
      continue;
    lint.report(cte.span, "Hive computes '{}' {} times, once for each use", cte.name,
                readers.size())
        .withHelp("make it a temporary table, or SET hive.optimize.cte.materialize.threshold=2");
  }
}

}  // namespace

extern const Rule kCteRecomputed{
    .name = "cte-recomputed",
    .severity = Severity::Note,
    .summary = "A costly or random CTE is read more than once.",
    .why =
        "Hive expands a CTE at each use and keeps nothing, so the work is repeated, and `rand` "
        "gives each use other values.",
    .bad =
        "WITH n AS (SELECT city, count(*) AS c FROM customers GROUP BY city)\n"
        "SELECT a.city, b.city FROM n a JOIN n b ON a.c = b.c;",
    .good =
        "CREATE TEMPORARY TABLE n AS SELECT city, count(*) AS c FROM customers GROUP BY city;\n"
        "SELECT a.city, b.city FROM n a JOIN n b ON a.c = b.c;",
    .check = checkCteRecomputed,
};

}  // namespace hqlc::lint
