#include "analyzer/optimizer/expressions/simplify.h"
#include "analyzer/optimizer/rewrites/rewrites.h"

// If something above an outer join drops the rows in which a column of one input is NULL, it drops
// every row that the join pads on that side, so the join need not make them.
namespace hqlc {
namespace {

/// `rejected` holds the columns in which a NULL makes a row of the node useless.
void strengthen(PlanNode& node, ColumnSet rejected, Workspace& workspace);

void strengthenJoin(PlanNode& node, const ColumnSet& rejected, Workspace& workspace) {
  using enum JoinKind;
  JoinKind& kind = node.as<Join>()->kind;
  if (kind == Single && isUniqueOn(*node.inputs[1], {})) kind = Left;
  if (kind == Left || kind == Right || kind == Full) {
    const auto mustPad = [&](size_t input) {
      return padsInput(kind, input) && !outputSet(*node.inputs[input]).overlaps(rejected);
    };
    kind = mustPad(0) ? (mustPad(1) ? Full : Right) : (mustPad(1) ? Left : Inner);
  }
  const ColumnSet unmatched = nullRejectedColumns(node.as<Join>()->conditions);
  for (size_t i = 0; i < 2; ++i) {
    ColumnSet own = padsInput(kind, i) ? ColumnSet() : rejected;
    if (ignoresUnmatched(kind, i)) own.add(unmatched);
    strengthen(*node.inputs[i], std::move(own), workspace);
  }
}

/// `coalesce(n, 0) > 5` lets no NULL through either, which shows when one is put in.
void addRejectedDefaults(const ExprPtr& predicate, ColumnSet& rejected, Workspace& workspace) {
  constexpr size_t kLargestTerm = 30;
  const auto isDefault = [](const Expr& part) { return part.kind == ExprKind::Coalesce; };
  for (const ExprPtr& term : conjunctsOf(predicate)) {
    if (isLargerThan(*term, kLargestTerm) || !anyExpr(*term, isDefault)) continue;
    for (const ColumnId id : columnsOf(*term)) {
      const ExprPtr null = makeNull(workspace.columns[id].type);
      const ExprPtr result = simplify(substitute(term, {{id, null}}), workspace);
      if (isLiteral(result) && !isBooleanLiteral(result, true)) rejected.add(ColumnSet({id}));
    }
  }
}

void addSources(const std::vector<Assignment>& assignments, ColumnSet& rejected) {
  for (const auto& [id, expr] : assignments) {
    if (rejected.contains(id)) rejected.add(nullPropagatingColumns(*expr));
  }
}

void strengthen(PlanNode& node, ColumnSet rejected, Workspace& workspace) {
  if (node.as<Join>()) return strengthenJoin(node, rejected, workspace);
  const auto* aggregate = node.as<Aggregate>();
  if (const auto* filter = node.as<Filter>()) {
    rejected.add(nullRejectedColumns(*filter->predicate));
    addRejectedDefaults(filter->predicate, rejected, workspace);
  } else if (const auto* project = node.as<Project>()) {
    addSources(project->assignments, rejected);
  } else if (aggregate && aggregate->groupsOfEmptyInput.empty()) {
    addSources(aggregate->keys, rejected);
  } else if (!node.as<Sort>() && !node.as<Generate>() && !node.as<Expand>()) {
    rejected = {};
  }
  for (const PlanPtr& input : node.inputs) strengthen(*input, rejected, workspace);
}

}  // namespace

void strengthenOuterJoins(Workspace& workspace) {
  workspace.forEachRoot([&](PlanPtr& root) { strengthen(*root, {}, workspace); });
}

}  // namespace hqlc
