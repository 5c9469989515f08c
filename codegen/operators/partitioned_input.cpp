#include "codegen/operators/partitioned_input.h"

#include <algorithm>

namespace hqlc {

bool arrivesPartitioned(const PlanNode& node, const Demand& demand,
                        const std::vector<ExprPtr>& keys) {
  const PlanNode& input = *node.inputs[0];
  const Demand wanted = demandOn(node, 0, demand);
  if (input.as<Project>() || input.as<Filter>()) return arrivesPartitioned(input, wanted, keys);
  const auto* below = input.as<Window>();
  if (below == nullptr || below->partitionBy.empty()) return false;
  const bool runs = std::any_of(below->calls.begin(), below->calls.end(),
                                [&](const WindowCall& call) { return wanted.wants(call.id); });
  const auto isAmongKeys = [&](const ExprPtr& key) {
    const auto isSame = [&](const ExprPtr& each) { return sameExpr(*each, *key); };
    return isDeterministic(*key) && std::any_of(keys.begin(), keys.end(), isSame);
  };
  return runs && std::all_of(below->partitionBy.begin(), below->partitionBy.end(), isAmongKeys);
}

}  // namespace hqlc
