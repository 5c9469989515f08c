#include <algorithm>

#include "analyzer/optimizer/expressions/simplify.h"
#include "analyzer/optimizer/rewrites/rewrites.h"
#include "analyzer/optimizer/support/plan_matcher.h"

// Aggregates without keys have one row each, so a join of several is one row too. If they read the
// same tables and differ only in filters, one pass serves all: it reads the rows that any of them
// wants, and each call counts only its own.
namespace hqlc {
namespace {

constexpr size_t kMostGroups = 8;

bool isInnerJoin(const PlanNode& node) {
  return node.as<Join>() && node.as<Join>()->kind == JoinKind::Inner;
}

bool isMergeable(PlanPtr& plan) {
  const PlanNode& aggregate = *belowProjects(plan);
  return isScalarAggregate(aggregate) && isRepeatable(*plan) &&
         !anyNode(*aggregate.inputs[0], [](const PlanNode& node) {
           return !node.as<Scan>() && !node.as<Project>() && !node.as<Filter>() &&
                  !isInnerJoin(node);
         });
}

struct Member {
  PlanPtr plan;
  /// For each scan in order, on the first member's columns.
  std::vector<ExprList> filters;
  Renaming renaming;
};

using Group = std::vector<Member>;

PlanPtr& inputOf(Member& member) { return belowProjects(member.plan)->inputs[0]; }

std::vector<Scan*> scansOf(PlanPtr& plan) {
  std::vector<Scan*> scans;
  forEachNode(plan, [&](PlanPtr& node) {
    if (node->as<Scan>()) scans.push_back(node->as<Scan>());
  });
  return scans;
}

bool joinGroup(std::vector<Group>& groups, Member member, ColumnTable& columns) {
  for (Group& group : groups) {
    PlanMatcher matcher(columns, PlanMatcher::ScanFilters::MayDiffer);
    if (!matcher.match(inputOf(group[0]), *inputOf(member))) continue;
    group.push_back({member.plan, std::move(matcher.guestFilters), std::move(matcher.renaming)});
    return true;
  }
  if (groups.size() == kMostGroups) return false;
  for (const Scan* scan : scansOf(member.plan)) member.filters.push_back(scan->filters);
  groups.push_back({std::move(member)});
  return true;
}

/// Lets each scan yield what any member wants. Members are left with what the scan does not test.
void widenScans(Group& group, Workspace& workspace) {
  const std::vector<Scan*> scans = scansOf(group[0].plan);
  for (size_t i = 0; i < scans.size(); ++i) {
    ExprList alternatives;
    for (const Member& member : group) alternatives.push_back(makeAnd(member.filters[i]));
    scans[i]->filters = simplifyConjuncts({makeOr(alternatives)}, workspace);
    const ExprSet tested(scans[i]->filters);
    for (Member& member : group) {
      extractIf(member.filters[i], [&](const ExprPtr& term) { return tested.contains(*term); });
    }
  }
}

PlanPtr stackProjects(const PlanNode& from, PlanPtr onto) {
  if (!from.as<Project>()) return onto;
  return makePlan(from.op, {stackProjects(*from.inputs[0], std::move(onto))});
}

PlanPtr merge(Group& group, Workspace& workspace) {
  if (group.size() == 1) return group[0].plan;
  widenScans(group, workspace);
  const PlanPtr merged = makePlan(Aggregate{}, {inputOf(group[0])});
  PlanPtr plan = merged;
  for (Member& member : group) {
    PlanNode& own = *belowProjects(member.plan);
    renameReads(own, member.renaming);
    for (AggregateCall& call : own.as<Aggregate>()->calls) {
      ExprList terms;
      for (const ExprList& filters : member.filters) append(terms, filters);
      append(terms, conjunctsOf(call.filter));
      if (!terms.empty()) call.filter = makeAnd(std::move(terms));
      merged->as<Aggregate>()->calls.push_back(std::move(call));
    }
    plan = stackProjects(*member.plan, plan);
  }
  return plan;
}

void flatten(PlanPtr& node, std::vector<PlanPtr*>& inputs, ExprList& conditions) {
  if (!isInnerJoin(*node)) return inputs.push_back(&node);
  append(conditions, node->as<Join>()->conditions);
  for (PlanPtr& input : node->inputs) flatten(input, inputs, conditions);
}

void mergeWithin(PlanPtr& node, Workspace& workspace) {
  if (!isInnerJoin(*node)) {
    for (PlanPtr& input : node->inputs) mergeWithin(input, workspace);
    return;
  }
  std::vector<PlanPtr*> inputs;
  ExprList conditions;
  flatten(node, inputs, conditions);
  std::vector<Group> groups;
  std::vector<PlanPtr> plans;
  for (PlanPtr* input : inputs) {
    mergeWithin(*input, workspace);
    if (!isMergeable(*input) || !joinGroup(groups, {*input}, workspace.columns))
      plans.push_back(*input);
  }
  if (plans.size() + groups.size() == inputs.size()) return;
  for (Group& group : groups) plans.push_back(merge(group, workspace));
  PlanPtr joined = plans[0];
  for (size_t i = 1; i < plans.size(); ++i) joined = makeJoin(JoinKind::Inner, joined, plans[i]);
  node = withFilter(joined, std::move(conditions));
  pushDown(node, {}, workspace);
}

}  // namespace

void mergeScalarAggregates(Workspace& workspace) {
  workspace.forEachRoot([&](PlanPtr& root) { mergeWithin(root, workspace); });
}

}  // namespace hqlc
