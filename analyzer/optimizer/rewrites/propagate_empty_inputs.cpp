#include "analyzer/optimizer/rewrites/rewrites.h"

// An operator whose input is known to have no rows is replaced by what it would then yield.
namespace hqlc {
namespace {

/// What a SELECT without FROM reads.
PlanPtr simplifyJoin(const PlanPtr& node, const ColumnTable& columns) {
  const JoinKind kind = node->as<Join>()->kind;
  for (size_t i = 0; i < 2; ++i) {
    const PlanPtr& other = node->inputs[1 - i];
    if (kind == JoinKind::Inner && isOneEmptyRow(*node->inputs[i])) {
      return withFilter(other, node->as<Join>()->conditions);
    }
    if (!isEmpty(*node->inputs[i])) continue;
    if (ignoresUnmatched(kind, 1 - i)) return makeEmpty(outputsOf(*node));
    if (kind == JoinKind::Mark) {
      return withProject(other, {{node->as<Join>()->mark, makeLiteral(Value::ofBoolean(false))}});
    }
    return passesInput(*node, i) ? withNulls(other, outputsOf(*node->inputs[i]), columns) : other;
  }
  return node;
}

PlanPtr simplifyUnion(const PlanPtr& node, const ColumnTable& columns) {
  SetOperation& set = *node->as<SetOperation>();
  size_t kept = 0;
  for (size_t i = 0; i < node->inputs.size(); ++i) {
    if (isEmpty(*node->inputs[i])) continue;
    std::swap(node->inputs[kept], node->inputs[i]);
    std::swap(set.inputColumns[kept++], set.inputColumns[i]);
  }
  node->inputs.resize(kept);
  set.inputColumns.resize(kept);
  if (kept == 0) return makeEmpty(set.columns);
  return kept == 1 ? withCopies(node->inputs[0], set.columns, set.inputColumns[0], columns) : node;
}

bool yieldsNothing(const PlanNode& node) {
  if (node.inputs.empty() || node.as<Transform>()) return false;
  if (const auto* limit = node.as<Limit>(); limit && limit->count == 0) return true;
  if (const auto* aggregate = node.as<Aggregate>()) {
    if (aggregate->keys.empty() || !aggregate->groupsOfEmptyInput.empty()) return false;
  }
  return isEmpty(*node.inputs[0]);
}

}  // namespace

void propagateEmptyInputs(Workspace& workspace) {
  workspace.forEachNode([&](PlanPtr& node) {
    if (node->as<Join>()) {
      node = simplifyJoin(node, workspace.columns);
    } else if (node->as<SetOperation>()) {
      node = simplifyUnion(node, workspace.columns);
    } else if (yieldsNothing(*node)) {
      node = makeEmpty(outputsOf(*node));
    }
  });
}

}  // namespace hqlc
