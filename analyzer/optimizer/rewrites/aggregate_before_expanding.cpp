#include <algorithm>

#include "analyzer/optimizer/rewrites/rewrites.h"
#include "analyzer/optimizer/support/aggregate_tools.h"

// Every grouping set is coarser than the grouping by all keys, so if the calls can be split, the
// sets can be made from those groups instead of from the rows.
namespace hqlc {

void aggregateBeforeExpanding(Workspace& workspace) {
  workspace.forEachNode([&](PlanPtr& node) {
    const auto* aggregate = node->as<Aggregate>();
    if (!aggregate || aggregate->groupingSets.size() < 2 || aggregate->keys.empty()) return;
    if (!std::all_of(aggregate->calls.begin(), aggregate->calls.end(), isSplittable)) return;
    SplitAggregate steps{
        .second = {.groupingSets = aggregate->groupingSets, .groupingId = aggregate->groupingId}};
    for (const Assignment& key : aggregate->keys) {
      const ColumnId group = addKey(steps.first, key.expr, workspace.columns);
      steps.second.keys.push_back({key.id, workspace.columns.reference(group)});
    }
    for (const AggregateCall& call : aggregate->calls) steps.split(call, workspace);
    node = steps.finish(makePlan(std::move(steps.first), node->inputs));
  });
}

}  // namespace hqlc
