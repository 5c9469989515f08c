#pragma once

#include "codegen/operators/demand.h"

namespace hqlc {

/// Whether rows that agree on the keys reach the node in one morsel, as they do from a window
/// whose PARTITION BY is among the keys.
bool arrivesPartitioned(const PlanNode& node, const Demand& demand,
                        const std::vector<ExprPtr>& keys);

}  // namespace hqlc
