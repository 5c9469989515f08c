#include <algorithm>

#include "analyzer/optimizer/rewrites/rewrites.h"
#include "analyzer/optimizer/support/aggregate_tools.h"

// Every grouping set is coarser than the grouping by all keys, so if the calls can be split, the
// sets can be made from those groups instead of from the rows. DISTINCT arguments count as keys of
// that first grouping. In a long ROLLUP, each set is coarser than the one before, and is made from
// that one's groups.
namespace hqlc {
namespace {

/// With fewer sets, repeating the groups for each costs less than storing them.
constexpr size_t kFewestSetsToCascade = 6;
/// Each set that is made apart is compiled apart.
constexpr size_t kMostSetsApart = 16;

void aggregateFirst(PlanPtr& node, Workspace& workspace);

bool isLongRollup(const std::vector<uint64_t>& sortedSets) {
  const auto keepsOtherKey = [](uint64_t finer, uint64_t coarser) {
    return (finer & ~coarser) != 0;
  };
  return sortedSets.size() >= kFewestSetsToCascade &&
         std::adjacent_find(sortedSets.begin(), sortedSets.end(), keepsOtherKey) ==
             sortedSets.end();
}

/// The first step's groups are the finest set as they are, and the input of the other sets.
PlanPtr cascade(Aggregate second, PlanPtr groups, Workspace& workspace) {
  ColumnTable& columns = workspace.columns;
  sharePlan(groups, "finer groups", columns);
  ExprList finest = exprsOf(second.keys);
  finest.push_back(groupingIdOf(second.groupingSets[0]));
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

/// A plain aggregate for one set. `results` gets its columns, in the order of the original's.
PlanPtr aggregateOneSet(const PlanNode& original, uint64_t set, std::vector<ColumnId>& results,
                        ColumnTable& columns) {
  Renaming renaming;
  const PlanPtr plan = clonePlan(original, columns, renaming);
  results = columnsMadeBy(*plan);
  Aggregate& aggregate = *plan->as<Aggregate>();
  std::vector<Assignment> kept;
  std::vector<Assignment> constants{{aggregate.groupingId, groupingIdOf(set)}};
  for (size_t i = 0; i < aggregate.keys.size(); ++i) {
    const auto& [id, expr] = aggregate.keys[i];
    const bool isLeftOut = (set & groupingBit(aggregate, i)) != 0;
    (isLeftOut ? constants : kept).push_back({id, isLeftOut ? makeNull(expr->type) : expr});
  }
  aggregate.keys = std::move(kept);
  aggregate.groupingSets.clear();
  return withProject(plan, std::move(constants));
}

/// DISTINCT keeps a row for each value in each group. One set at a time needs far less memory.
PlanPtr separateSets(Aggregate second, PlanPtr groups, ColumnTable& columns) {
  sharePlan(groups, "finer groups", columns);
  const PlanNode original{std::move(second), {groups}};
  SetOperation all{.columns = columnsMadeBy(original)};
  std::vector<PlanPtr> inputs;
  for (const uint64_t set : original.as<Aggregate>()->groupingSets) {
    inputs.push_back(aggregateOneSet(original, set, all.inputColumns.emplace_back(), columns));
  }
  return makePlan(std::move(all), std::move(inputs));
}

PlanPtr finish(SplitAggregate steps, PlanPtr input, Workspace& workspace) {
  const PlanPtr groups = makePlan(std::move(steps.first), {std::move(input)});
  const Aggregate& second = steps.second;
  if (second.groupingSets.size() > kMostSetsApart || !freeColumns(*groups).empty()) {
    return steps.finish(groups);
  }
  if (!std::all_of(second.calls.begin(), second.calls.end(), isSplittable)) {
    return withProject(separateSets(second, groups, workspace.columns), steps.results);
  }
  if (!isLongRollup(second.groupingSets)) return steps.finish(groups);
  return withProject(cascade(second, groups, workspace), steps.results);
}

void aggregateFirst(PlanPtr& node, Workspace& workspace) {
  const Aggregate& aggregate = *node->as<Aggregate>();
  const std::vector<uint64_t> sets = distinctGroupingSets(aggregate);
  uint64_t neverUsed = UINT64_MAX;
  for (const uint64_t set : sets) neverUsed &= set;

  SplitAggregate steps{.second = {.groupingSets = sets, .groupingId = aggregate.groupingId}};
  const auto group = [&](const ExprPtr& expr) {
    return workspace.columns.reference(addKey(steps.first, expr, workspace.columns));
  };
  for (size_t i = 0; i < aggregate.keys.size(); ++i) {
    const auto& [id, expr] = aggregate.keys[i];
    const bool isUsed = (neverUsed & groupingBit(aggregate, i)) == 0;
    steps.second.keys.push_back({id, isUsed ? group(expr) : makeNull(expr->type)});
  }
  for (AggregateCall call : aggregate.calls) {
    if (!call.distinct) {
      steps.split(call, workspace);
      continue;
    }
    for (ExprPtr& argument : call.arguments)
      argument = isLiteral(argument) ? argument : group(argument);
    steps.second.calls.push_back(std::move(call));
  }
  node = finish(std::move(steps), node->inputs[0], workspace);
}

bool fitsFirstStep(const AggregateCall& call) {
  return call.distinct ? !call.filter : isSplittable(call);
}

}  // namespace

void aggregateBeforeExpanding(Workspace& workspace) {
  workspace.forEachNode([&](PlanPtr& node) {
    const auto* aggregate = node->as<Aggregate>();
    if (!aggregate || distinctGroupingSets(*aggregate).size() < 2 || mayVary(*node)) return;
    if (!std::all_of(aggregate->calls.begin(), aggregate->calls.end(), fitsFirstStep)) return;
    aggregateFirst(node, workspace);
  });
}

}  // namespace hqlc
