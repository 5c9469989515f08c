#include <algorithm>

#include "analyzer/optimizer/rewrites/rewrites.h"

// Two windows with the same partitions and order need only one sort, unless one reads the other.
namespace hqlc {
namespace {

bool sameSpecification(const Window& a, const Window& b) {
  return sameExprs(a.partitionBy, b.partitionBy) &&
         std::equal(a.orderBy.begin(), a.orderBy.end(), b.orderBy.begin(), b.orderBy.end(),
                    [](const SortKey& x, const SortKey& y) {
                      return x.order == y.order && sameExpr(*x.expr, *y.expr);
                    });
}

void mergeDownwards(PlanPtr& node) {
  const Window& upper = *node->as<Window>();
  const ColumnSet read = columnsReadBy(*node);
  for (PlanNode* below = node->inputs[0].get(); below->as<Window>() || below->as<Project>();
       below = below->inputs[0].get()) {
    if (read.overlaps(ColumnSet(columnsMadeBy(*below)))) return;
    auto* lower = below->as<Window>();
    if (!lower || !sameSpecification(upper, *lower)) continue;
    lower->calls.insert(lower->calls.end(), upper.calls.begin(), upper.calls.end());
    node = PlanPtr(node->inputs[0]);
    return;
  }
}

}  // namespace

void mergeWindows(Workspace& workspace) {
  workspace.forEachNode([](PlanPtr& node) {
    if (node->as<Window>()) mergeDownwards(node);
  });
}

}  // namespace hqlc
