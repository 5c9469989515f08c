#include <algorithm>

#include "analyzer/optimizer/cost/cardinality.h"
#include "analyzer/optimizer/rewrites/rewrites.h"

// A scan runs its filters one at a time on the rows that are left, so those that drop most rows
// for least work go first. Calls stay last and as they were written: a term may guard a later one
// against an error.
namespace hqlc {
namespace {

bool callsKernel(const ExprPtr& term) {
  return anyExpr(*term, [](const Expr& part) {
    return part.kind == ExprKind::Call && part.function->intrinsic == Intrinsic::None;
  });
}

void orderFilters(PlanNode& node, Cardinality& cardinality) {
  ExprList& filters = node.as<Scan>()->filters;
  struct Group {
    ColumnSet columns;
    ExprList terms;
    double rank = 0;
  };
  // The two ends of a range are judged together, and decode their column once.
  std::vector<Group> groups;
  ExprList calls;
  for (const ExprPtr& term : filters) {
    ColumnSet columns = columnsOf(*term);
    if (callsKernel(term)) {
      calls.push_back(term);
    } else if (!groups.empty() && groups.back().columns.ids() == columns.ids()) {
      groups.back().terms.push_back(term);
    } else {
      groups.push_back({std::move(columns), {term}});
    }
  }
  for (Group& group : groups) {
    const double dropped =
        groups.size() > 1 ? 1 - cardinality.scanSelectivity(node, group.terms) : 1;
    group.rank = dropped / (costOf(*makeAnd(group.terms)) + 4.0 * group.columns.size() + 1);
  }
  std::stable_sort(groups.begin(), groups.end(),
                   [](const Group& a, const Group& b) { return a.rank > b.rank; });
  filters.clear();
  for (const Group& group : groups) append(filters, group.terms);
  append(filters, calls);
}

}  // namespace

void orderScanFilters(Workspace& workspace) {
  Cardinality cardinality(workspace);
  workspace.forEachNode([&](PlanPtr& node) {
    if (node->as<Scan>() && node->as<Scan>()->filters.size() > 1) orderFilters(*node, cardinality);
  });
}

}  // namespace hqlc
