#include <algorithm>

#include "analyzer/optimizer/lowering/lowering.h"

// Hive's planner turns a query of nothing but several count(DISTINCT) calls into grouping sets, and
// tests for NULL only in the calls that have one argument. So there, and only there,
// count(DISTINCT a, b) also counts the pairs that hold a NULL.
namespace hqlc {
namespace {

bool isRewrittenByHive(const PlanNode& node) {
  if (!isScalarAggregate(node)) return false;
  const std::vector<AggregateCall>& calls = node.as<Aggregate>()->calls;
  return calls.size() > 1 && std::all_of(calls.begin(), calls.end(), [](const AggregateCall& call) {
           return call.distinct && call.function->intrinsic == Intrinsic::Count;
         });
}

/// A struct is never NULL, whatever its fields are.
void countAsStruct(AggregateCall& call, const Workspace& workspace) {
  std::vector<Type> types;
  for (const ExprPtr& argument : call.arguments) types.push_back(argument->type);
  call.arguments = {makeCall(workspace.builtin("struct", std::move(types)), call.arguments)};
  call.function = workspace.builtin("count", {call.arguments[0]->type});
}

}  // namespace

void countTuplesWithNulls(Workspace& workspace) {
  const Settings& settings = workspace.session.settings;
  if (!settings.flag("hive.cbo.enable") || !settings.flag("hive.optimize.distinct.rewrite")) return;
  workspace.forEachNode([&](PlanPtr& node) {
    if (!isRewrittenByHive(*node)) return;
    for (AggregateCall& call : node->as<Aggregate>()->calls) {
      if (call.arguments.size() > 1) countAsStruct(call, workspace);
    }
  });
}

}  // namespace hqlc
