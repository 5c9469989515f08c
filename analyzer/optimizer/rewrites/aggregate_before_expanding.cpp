#include <algorithm>

#include "analyzer/optimizer/rewrites/rewrites.h"
#include "analyzer/optimizer/support/aggregate_tools.h"

// Every grouping set is coarser than the grouping by all keys, so if the calls can be split, the
// sets can be made from those groups instead of from the rows. In a long ROLLUP, each set is
// coarser than the one before, and is made from that one's groups.
namespace hqlc {
namespace {

/// With fewer sets, repeating the groups for each costs less than storing them.
constexpr size_t kFewestSetsToCascade = 6;
constexpr size_t kMostSetsToCascade = 16;

void aggregateFirst(PlanPtr& node, Workspace& workspace);

bool isLongRollup(const std::vector<uint64_t>& sortedSets) {
  const auto keepsOtherKey = [](uint64_t finer, uint64_t coarser) {
    return (finer & ~coarser) != 0;
  };
  return sortedSets.size() >= kFewestSetsToCascade && sortedSets.size() <= kMostSetsToCascade &&
         std::adjacent_find(sortedSets.begin(), sortedSets.end(), keepsOtherKey) ==
             sortedSets.end();
}

/// The first step's groups are the finest set as they are, and the input of the other sets.
PlanPtr cascade(Aggregate second, PlanPtr groups, Workspace& workspace) {
  ColumnTable& columns = workspace.columns;
  sharePlan(groups, "finer groups", columns);
  ExprList finest = exprsOf(second.keys);
  finest.push_back(makeLiteral(Value::ofBigInt(static_cast<int64_t>(second.groupingSets[0]))));
  for (const AggregateCall& call : second.calls) finest.push_back(call.arguments[0]);
  second.groupingSets.erase(second.groupingSets.begin());

  const PlanNode coarser{std::move(second), {groups}};
  Renaming renaming;
  PlanPtr rest = clonePlan(coarser, columns, renaming);
  SetOperation all{.columns = columnsMadeBy(coarser), .inputColumns = {{}, columnsMadeBy(*rest)}};
  std::vector<Assignment> values;
  for (const ExprPtr& value : finest)
    all.inputColumns[0].push_back(assignColumn(value, values, columns));
  aggregateFirst(rest, workspace);
  return makePlan(std::move(all), {withProject(groups, std::move(values)), rest});
}

void aggregateFirst(PlanPtr& node, Workspace& workspace) {
  const Aggregate& aggregate = *node->as<Aggregate>();
  const std::vector<uint64_t> sets = distinctGroupingSets(aggregate);
  uint64_t neverUsed = UINT64_MAX;
  for (const uint64_t set : sets) neverUsed &= set;

  SplitAggregate steps{.second = {.groupingSets = sets, .groupingId = aggregate.groupingId}};
  for (size_t i = 0; i < aggregate.keys.size(); ++i) {
    const auto& [id, expr] = aggregate.keys[i];
    const bool isUsed = (neverUsed & groupingBit(aggregate, i)) == 0;
    steps.second.keys.push_back(
        {id, isUsed ? workspace.columns.reference(addKey(steps.first, expr, workspace.columns))
                    : makeNull(expr->type)});
  }
  for (const AggregateCall& call : aggregate.calls) steps.split(call, workspace);
  const PlanPtr groups = makePlan(std::move(steps.first), node->inputs);
  node = isLongRollup(sets) && freeColumns(*groups).empty()
             ? withProject(cascade(std::move(steps.second), groups, workspace), steps.results)
             : steps.finish(groups);
}

}  // namespace

void aggregateBeforeExpanding(Workspace& workspace) {
  workspace.forEachNode([&](PlanPtr& node) {
    const auto* aggregate = node->as<Aggregate>();
    if (!aggregate || distinctGroupingSets(*aggregate).size() < 2) return;
    if (!std::all_of(aggregate->calls.begin(), aggregate->calls.end(), isSplittable)) return;
    aggregateFirst(node, workspace);
  });
}

}  // namespace hqlc
