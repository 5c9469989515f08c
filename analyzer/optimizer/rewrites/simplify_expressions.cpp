#include "analyzer/optimizer/expressions/simplify.h"
#include "analyzer/optimizer/rewrites/rewrites.h"

namespace hqlc {

void simplifyExpressions(Workspace& workspace) {
  workspace.forEachNode([&](PlanPtr& node) {
    if (const auto* filter = node->as<Filter>()) {
      node = withFilter(node->inputs[0], simplifyConjuncts({filter->predicate}, workspace));
    } else if (auto* join = node->as<Join>(); join && !join->markPredicate) {
      join->conditions = simplifyConjuncts(join->conditions, workspace);
    } else {
      forEachExpr(*node, [&](ExprPtr& expr) { expr = simplify(expr, workspace); });
    }
  });
}

}  // namespace hqlc
