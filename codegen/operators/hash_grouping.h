#pragma once

#include "codegen/operators/group_states.h"
#include "codegen/operators/translator.h"

namespace hqlc {

struct Grouping {
  std::vector<Assignment> keys;
  /// As in Aggregate.
  std::vector<std::vector<ExprPtr>> groupsOfEmptyInput;
};

std::vector<ExprPtr> keyExprs(const Grouping& grouping);

/// Groups the rows of the node's input, and passes on each group's keys and results. Each worker
/// has its own table, whose overflow can spill, and the parts are then merged. States that cannot
/// be merged have their input split by hash first instead.
void groupByHash(const Grouping& grouping, const GroupStates& states, const Translation& at);

}  // namespace hqlc
