#include "analyzer/optimizer/lowering/lowering.h"

namespace hqlc {
namespace {

ExprList referencesTo(const std::vector<ColumnId>& ids, const ColumnTable& columns) {
  ExprList references;
  for (const ColumnId id : ids) references.push_back(columns.reference(id));
  return references;
}

std::vector<Assignment> assign(const std::vector<ColumnId>& ids, const ExprList& values) {
  std::vector<Assignment> assignments;
  for (size_t i = 0; i < ids.size(); ++i) assignments.push_back({ids[i], values[i]});
  return assignments;
}

void lowerUnionDistinct(PlanPtr& node, ColumnTable& columns) {
  SetOperation& set = *node->as<SetOperation>();
  const std::vector<ColumnId> results = set.columns;
  renameResults(*node, [&](ColumnId id) { return copyColumn(id, columns); });
  set.all = true;
  node = makePlan(Aggregate{.keys = assign(results, referencesTo(set.columns, columns))}, {node});
}

/// With ALL, the nth copy of a row on the left is matched by the nth copy on the right.
PlanPtr matchRows(const SetOperation& set, PlanPtr left, PlanPtr right, ExprList rightValues,
                  Workspace& workspace) {
  ExprList leftValues = referencesTo(set.columns, workspace.columns);
  if (set.all) {
    leftValues.push_back(addRowNumber(left, leftValues, {}, workspace));
    rightValues.push_back(addRowNumber(right, rightValues, {}, workspace));
  }
  ExprList conditions;
  for (size_t i = 0; i < leftValues.size(); ++i) {
    conditions.push_back(makeCompare(CompareOp::NullSafeEqual, leftValues[i], rightValues[i]));
  }
  const JoinKind kind = set.kind == SetKind::Intersect ? JoinKind::Semi : JoinKind::Anti;
  return makeJoin(kind, std::move(left), std::move(right), std::move(conditions));
}

PlanPtr lowerToJoins(const PlanNode& node, Workspace& workspace) {
  const SetOperation& set = *node.as<SetOperation>();
  const auto valuesOf = [&](size_t input) {
    return referencesTo(set.inputColumns[input], workspace.columns);
  };
  const std::vector<Assignment> results = assign(set.columns, valuesOf(0));
  PlanPtr plan = set.all ? withProject(node.inputs[0], results)
                         : makePlan(Aggregate{.keys = results}, {node.inputs[0]});
  for (size_t i = 1; i < node.inputs.size(); ++i) {
    plan = matchRows(set, plan, node.inputs[i], valuesOf(i), workspace);
  }
  return plan;
}

}  // namespace

ExprPtr addRowNumber(PlanPtr& plan, ExprList partitionBy, std::vector<SortKey> orderBy,
                     Workspace& workspace) {
  const FunctionPtr function = workspace.builtin("row_number");
  const ColumnId id = workspace.columns.add("row_number", function->result);
  plan = makePlan(Window{std::move(partitionBy), std::move(orderBy), {{id, function}}}, {plan});
  return workspace.columns.reference(id);
}

void lowerSetOperations(Workspace& workspace) {
  workspace.forEachNode([&](PlanPtr& node) {
    const auto* set = node->as<SetOperation>();
    if (!set) return;
    if (set->kind != SetKind::Union) {
      node = lowerToJoins(*node, workspace);
    } else if (!set->all) {
      lowerUnionDistinct(node, workspace.columns);
    }
  });
}

}  // namespace hqlc
