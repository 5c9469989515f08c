#include "codegen/operators/aggregate_states.h"
#include "codegen/operators/hash_grouping.h"
#include "common/diagnostic.h"
#include "runtime/exec/group_table.h"

namespace hqlc {

void translate(const Aggregate& aggregate, const Translation& at) {
  if (!aggregate.groupingSets.empty()) fail("internal error: grouping sets were left in the plan");
  std::vector<AggregateCall> calls = aggregate.calls;
  std::erase_if(calls, [&](const AggregateCall& call) { return !at.demand.wants(call.id); });
  const Grouping grouping{aggregate.keys, aggregate.groupsOfEmptyInput};
  const AggregateStates states(typesOf(keyExprs(grouping)), GroupTable::kHeaderBytes,
                               std::move(calls));
  groupByHash(grouping, states, at);
}

}  // namespace hqlc
