#include <algorithm>

#include "analyzer/optimizer/rewrites/rewrites.h"

// SQL promises no order from a subquery, but Hive users rely on the one that a single reducer
// gives: for LIMIT, TRANSFORM, collect_list and the like. Only sorts that none of these see go.
namespace hqlc {
namespace {

bool needsOrderedInput(const PlanNode& node, bool resultIsOrdered) {
  if (const auto* aggregate = node.as<Aggregate>()) {
    return std::any_of(aggregate->calls.begin(), aggregate->calls.end(), [](const auto& call) {
      return call.function->intrinsic == Intrinsic::None;
    });
  }
  if (node.as<Limit>() || node.as<Transform>() || node.as<Window>()) return true;
  // A seeded rand() gives its numbers to the rows in order.
  return mayVary(node) || (resultIsOrdered && !node.as<Join>());
}

void dropSorts(PlanPtr& node, bool ordered) {
  while (!ordered && node->as<Sort>()) node = PlanPtr(node->inputs[0]);
  const bool inputsOrdered = !node->inputs.empty() && needsOrderedInput(*node, ordered);
  for (PlanPtr& input : node->inputs) dropSorts(input, inputsOrdered);
}

}  // namespace

void dropUnusedSorts(Workspace& workspace) {
  workspace.forEachRoot([](PlanPtr& root) { dropSorts(root, true); });
}

}  // namespace hqlc
