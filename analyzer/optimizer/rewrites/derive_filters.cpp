#include "analyzer/optimizer/expressions/simplify.h"
#include "analyzer/optimizer/rewrites/rewrites.h"

// `(a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4)` can only be tested after the join, but it
// implies `a.x IN (1, 3)` and `b.y IN (2, 4)`, which can be tested before. Likewise an OR in a
// scan may imply a test of the partition keys alone, which prunes partitions.
namespace hqlc {
namespace {

void appendImplied(const ExprList& terms, const ColumnSet& columns, ExprList& implied) {
  for (const ExprPtr& term : terms) {
    if (term->kind != ExprKind::Or || usesOnly(*term, columns)) continue;
    append(implied, conjunctsOf(impliedBy(*term, columns)));
  }
}

void appendImpliedForTables(const ExprList& terms, const PlanNode& node, ExprList& implied) {
  if (!node.as<Join>()) return appendImplied(terms, outputSet(node), implied);
  for (size_t i = 0; i < 2; ++i) {
    if (passesInput(node, i)) appendImpliedForTables(terms, *node.inputs[i], implied);
  }
}

void deriveForJoin(PlanNode& node, Workspace& workspace) {
  const Join& join = *node.as<Join>();
  ExprList conditions = join.conditions;
  const ExprList disjunctions =
      extractIf(conditions, [](const ExprPtr& term) { return term->kind == ExprKind::Or; });
  for (size_t i = 0; i < 2 && !disjunctions.empty(); ++i) {
    if (!ignoresUnmatched(join.kind, i)) continue;
    ExprList implied;
    appendImpliedForTables(disjunctions, *node.inputs[i], implied);
    pushDown(node.inputs[i], simplifyConjuncts(implied, workspace), workspace);
  }
}

void deriveForScan(Scan& scan, Workspace& workspace) {
  ExprList implied;
  appendImplied(scan.filters, partitionKeysOf(scan), implied);
  if (implied.empty()) return;
  append(scan.filters, implied);
  scan.filters = simplifyConjuncts(scan.filters, workspace);
}

}  // namespace

void deriveFiltersFromDisjunctions(Workspace& workspace) {
  workspace.forEachNode([&](PlanPtr& node) {
    if (node->as<Join>()) deriveForJoin(*node, workspace);
  });
  workspace.forEachNode([&](PlanPtr& node) {
    if (auto* scan = node->as<Scan>()) deriveForScan(*scan, workspace);
  });
}

}  // namespace hqlc
