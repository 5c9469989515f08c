#include "analyzer/optimizer/rewrites/rewrites.h"

// An aggregate without calls only removes duplicates. It does nothing if its input has none, or
// if all that reads it is another aggregate that ignores them.
namespace hqlc {
namespace {

bool isDistinct(const PlanNode& node) {
  const auto* aggregate = node.as<Aggregate>();
  return aggregate && aggregate->calls.empty() && !aggregate->keys.empty() &&
         aggregate->groupsOfEmptyInput.empty();
}

void replaceWithProjection(PlanPtr& node) {
  node = withProject(node->inputs[0], node->as<Aggregate>()->keys);
}

/// UNION DISTINCT of inputs that are unions themselves.
void dropBeneathUnions(PlanPtr& node) {
  for (PlanPtr& input : node->inputs) {
    if (isDistinct(*input) && input->inputs[0]->as<SetOperation>()) replaceWithProjection(input);
  }
}

}  // namespace

void dropRedundantDistincts(Workspace& workspace) {
  workspace.forEachNode([](PlanPtr& node) {
    if (!isDistinct(*node)) return;
    ExprList keys = exprsOf(node->as<Aggregate>()->keys);
    const ColumnSet columns = columnsOf(extractIf(keys, isColumn));
    if (isUniqueOn(*node->inputs[0], columns)) return replaceWithProjection(node);
    if (keys.empty() && node->inputs[0]->as<SetOperation>()) dropBeneathUnions(node->inputs[0]);
  });
}

}  // namespace hqlc
