#include "analyzer/optimizer/rewrites/rewrites.h"

// The select list of `ORDER BY ... LIMIT` is computed beneath the sort, for every row. What the
// sort does not read can wait for the few rows that pass the limit.
namespace hqlc {
namespace {

/// Cheaper ones cost less than carrying their operands through the sort.
constexpr double kLeastCost = 8;

void projectLater(PlanPtr& limit) {
  const PlanNode& sort = *limit->inputs[0];
  if (!sort.as<Sort>() || !sort.inputs[0]->as<Project>()) return;
  std::vector<Assignment>& assignments = sort.inputs[0]->as<Project>()->assignments;
  const ColumnSet sorted = columnsReadBy(sort);
  std::vector<Assignment> later;
  std::erase_if(assignments, [&](const Assignment& each) {
    if (sorted.contains(each.id) || costOf(*each.expr) < kLeastCost) return false;
    if (!isDeterministic(*each.expr)) return false;
    later.push_back(each);
    return true;
  });
  limit = withProject(limit, std::move(later));
}

}  // namespace

void projectAfterLimits(Workspace& workspace) {
  workspace.forEachNode([](PlanPtr& node) {
    if (node->as<Limit>()) projectLater(node);
  });
}

}  // namespace hqlc
