#include <algorithm>

#include "analyzer/optimizer/lowering/lowering.h"
#include "analyzer/optimizer/support/aggregate_tools.h"

namespace hqlc {
namespace {

/// Each row is repeated for each set, with NULL for the keys that the set leaves out. The grouping
/// id becomes a key, which keeps those NULLs apart from the data's.
void lower(PlanNode& node, ColumnTable& columns) {
  Aggregate& aggregate = *node.as<Aggregate>();
  const std::vector<uint64_t> sets = distinctGroupingSets(aggregate);
  aggregate.groupingSets.clear();

  Expand expand{.alternatives = std::vector<ExprList>(sets.size())};
  std::vector<Assignment> values;
  ExprList emptyGroup;
  uint64_t emptySet = 0;
  for (size_t i = 0; i < aggregate.keys.size(); ++i) {
    Assignment& key = aggregate.keys[i];
    const uint64_t bit = groupingBit(aggregate, i);
    emptySet |= bit;
    emptyGroup.push_back(makeNull(key.expr->type));
    if (std::none_of(sets.begin(), sets.end(), [&](uint64_t set) { return set & bit; })) continue;
    const ExprPtr value = columns.reference(assignColumn(key.expr, values, columns));
    for (size_t j = 0; j < sets.size(); ++j) {
      expand.alternatives[j].push_back(sets[j] & bit ? emptyGroup.back() : value);
    }
    key.expr = columns.reference(expand.columns.emplace_back(copyColumn(key.id, columns)));
  }

  for (size_t j = 0; j < sets.size(); ++j) expand.alternatives[j].push_back(groupingIdOf(sets[j]));
  expand.columns.push_back(copyColumn(aggregate.groupingId, columns));
  aggregate.keys.push_back({aggregate.groupingId, columns.reference(expand.columns.back())});
  if (sets.back() == emptySet) {
    emptyGroup.push_back(groupingIdOf(emptySet));
    aggregate.groupsOfEmptyInput = {std::move(emptyGroup)};
  }
  node.inputs[0] = makePlan(std::move(expand), {withProject(node.inputs[0], std::move(values))});
}

}  // namespace

void lowerGroupingSets(Workspace& workspace) {
  workspace.forEachNode([&](PlanPtr& node) {
    const auto* aggregate = node->as<Aggregate>();
    if (aggregate && !aggregate->groupingSets.empty()) lower(*node, workspace.columns);
  });
}

}  // namespace hqlc
