#include "analyzer/optimizer/rewrites/rewrites.h"
#include "functions/registry.h"

// A scan runs each filter over a whole batch, so a JSON line that a filter reads would be parsed
// again by the projection. Above the scan, both run on one row before the next and share a parse.
namespace hqlc {
namespace {

bool sharesWork(const Expr& term) {
  return anyExpr(term, [](const Expr& part) {
    return part.kind == ExprKind::Call && part.function->definition != nullptr &&
           sharesWorkWithinRow(*part.function->definition);
  });
}

}  // namespace

void parseJsonOnce(Workspace& workspace) {
  workspace.forEachNode([](PlanPtr& node) {
    auto* scan = node->as<Scan>();
    if (scan == nullptr || scan->filters.empty()) return;
    const ColumnSet keys = partitionKeysOf(*scan);
    // Later terms move too, since an earlier one may guard them against an error.
    bool moves = false;
    ExprList moved = extractIf(scan->filters, [&](const ExprPtr& term) {
      return !keys.containsAll(columnsOf(*term)) && (moves = moves || sharesWork(*term));
    });
    if (moved.empty()) return;
    node->inputs = {std::make_shared<PlanNode>(*node)};
    node->op = Filter{makeAnd(std::move(moved))};
  });
}

}  // namespace hqlc
