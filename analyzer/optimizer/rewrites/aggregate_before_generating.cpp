#include <algorithm>

#include "analyzer/optimizer/cost/cardinality.h"
#include "analyzer/optimizer/rewrites/rewrites.h"
#include "analyzer/optimizer/support/aggregate_tools.h"

// Rows that agree on all that a lateral view and the grouping keys read give the same generated
// rows in the same groups. If the calls read nothing generated, such rows can be aggregated first
// and exploded as one.
namespace hqlc {
namespace {

/// The extra aggregate must shrink its input at least this much to pay for itself.
constexpr double kLeastReduction = 8;

/// The row-by-row operators under a node, down to the lowest table function.
std::vector<PlanNode*> chainBelow(const PlanNode& node) {
  std::vector<PlanNode*> chain;
  for (PlanNode* at = node.inputs[0].get();
       at->as<Generate>() || at->as<Filter>() || at->as<Project>(); at = at->inputs[0].get()) {
    chain.push_back(at);
  }
  while (!chain.empty() && !chain.back()->as<Generate>()) chain.pop_back();
  return chain;
}

/// What must agree among the rows that are aggregated early; nothing if none may be.
ExprList earlyKeys(const PlanNode& node, const std::vector<PlanNode*>& chain,
                   Workspace& workspace) {
  const Aggregate& aggregate = *node.as<Aggregate>();
  const ColumnSet input = outputSet(*chain.back()->inputs[0]);
  const auto canBeEarly = [&](const AggregateCall& call) {
    return isSplittable(call) && input.containsAll(columnsOf(call.arguments)) &&
           (!call.filter || usesOnly(*call.filter, input));
  };
  if (mayVary(node) || !std::all_of(aggregate.calls.begin(), aggregate.calls.end(), canBeEarly))
    return {};
  ColumnSet read = columnsOf(exprsOf(aggregate.keys));
  for (const PlanNode* link : chain) {
    if (mayVary(*link)) return {};
    read.add(columnsReadBy(*link));
  }
  ExprList keys;
  for (const ColumnId id : read.intersection(input))
    keys.push_back(workspace.columns.reference(id));
  return keys;
}

void rewrite(PlanPtr& node, Workspace& workspace, Cardinality& cardinality) {
  for (PlanPtr& input : node->inputs) rewrite(input, workspace, cardinality);
  auto* aggregate = node->as<Aggregate>();
  const std::vector<PlanNode*> chain =
      aggregate != nullptr ? chainBelow(*node) : std::vector<PlanNode*>();
  if (chain.empty()) return;
  const ExprList keys = earlyKeys(*node, chain, workspace);
  PlanPtr& input = chain.back()->inputs[0];
  if (keys.empty()) return;
  workspace.readsStatistics = true;
  if (cardinality.groups(*input, keys) * kLeastReduction > cardinality.rows(*input)) return;

  SplitAggregate steps;
  Renaming renaming;
  for (const ExprPtr& key : keys)
    renaming[key->column] = addKey(steps.first, key, workspace.columns);
  for (const AggregateCall& call : aggregate->calls) steps.split(call, workspace);
  renameReads(*node, renaming);
  steps.second.keys = std::move(aggregate->keys);
  steps.second.groupsOfEmptyInput = std::move(aggregate->groupsOfEmptyInput);
  const double before = cardinality.rows(*input);
  input = makePlan(std::move(steps.first), {input});
  for (PlanNode* link : chain) {
    renameReads(*link, renaming);
    link->estimatedRows *= cardinality.rows(*input) / before;
  }
  node = steps.finish(node->inputs[0]);
}

}  // namespace

void aggregateBeforeGenerating(Workspace& workspace) {
  Cardinality cardinality(workspace);
  workspace.forEachRoot([&](PlanPtr& root) { rewrite(root, workspace, cardinality); });
}

}  // namespace hqlc
