#include "analyzer/optimizer/rewrites/rewrites.h"

// If something above an outer join drops the rows in which a column of one input is NULL, it drops
// every row that the join pads on that side, so the join need not make them.
namespace hqlc {
namespace {

/// `rejected` holds the columns in which a NULL makes a row of the node useless.
void strengthen(PlanNode& node, ColumnSet rejected);

void strengthenJoin(PlanNode& node, const ColumnSet& rejected) {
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
    strengthen(*node.inputs[i], std::move(own));
  }
}

void addSources(const std::vector<Assignment>& assignments, ColumnSet& rejected) {
  for (const auto& [id, expr] : assignments) {
    if (rejected.contains(id)) rejected.add(nullPropagatingColumns(*expr));
  }
}

void strengthen(PlanNode& node, ColumnSet rejected) {
  if (node.as<Join>()) return strengthenJoin(node, rejected);
  const auto* aggregate = node.as<Aggregate>();
  if (const auto* filter = node.as<Filter>()) {
    rejected.add(nullRejectedColumns(*filter->predicate));
  } else if (const auto* project = node.as<Project>()) {
    addSources(project->assignments, rejected);
  } else if (aggregate && aggregate->groupsOfEmptyInput.empty()) {
    addSources(aggregate->keys, rejected);
  } else if (!node.as<Sort>() && !node.as<Generate>() && !node.as<Expand>()) {
    rejected = {};
  }
  for (const PlanPtr& input : node.inputs) strengthen(*input, rejected);
}

}  // namespace

void strengthenOuterJoins(Workspace& workspace) {
  workspace.forEachRoot([](PlanPtr& root) { strengthen(*root, {}); });
}

}  // namespace hqlc
