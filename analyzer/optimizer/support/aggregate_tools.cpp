#include "analyzer/optimizer/support/aggregate_tools.h"

#include <algorithm>

#include "functions/aggregates/overflow.h"
#include "functions/aggregates/two_steps.h"

namespace hqlc {
namespace {

/// Unlike the sum that users call, it does not widen a decimal, so a sum of sums keeps its type.
AggregateCall sumInto(const Type& type, ExprPtr argument, const Workspace& workspace) {
  const bool addsAsItIs = argument->type.is(TypeKind::Decimal) && type.is(TypeKind::Decimal) &&
                          argument->type.scale() == type.scale();
  if (!addsAsItIs) argument = makeCast(argument, type);
  auto sum = std::make_shared<BoundFunction>(*workspace.builtin("sum", {type}));
  sum->parameters = {argument->type};
  sum->result = type;
  return {.function = std::move(sum), .arguments = {std::move(argument)}};
}

/// The last step of avg, as a scalar function of the sum and the count.
FunctionPtr divisionOf(const BoundFunction& average) {
  auto division = std::make_shared<BoundFunction>(average);
  division->parameters = {average.sumType, TypeKind::BigInt};
  division->intrinsic = Intrinsic::None;
  division->propagatesNull = true;
  return division;
}

ExprPtr isZero(const ExprPtr& count) {
  return makeCompare(CompareOp::Equal, count, makeLiteral(Value::ofBigInt(0)));
}

/// NULL if the condition holds, or else the value.
ExprPtr unless(ExprPtr condition, const ExprPtr& value) {
  return makeExpr({.kind = ExprKind::Case,
                   .type = value->type,
                   .arguments = {std::move(condition), makeNull(value->type), value}});
}

}  // namespace

ExprPtr resultOfNoRows(const AggregateCall& call) {
  const BoundFunction& function = *call.function;
  if (function.intrinsic == Intrinsic::Count) return makeLiteral(Value::ofBigInt(0));
  if (function.intrinsic != Intrinsic::None) return makeNull(function.result);
  Arena arena;
  char* state = arena.allocate(function.aggregate->stateSize());
  function.aggregate->initialize(state);
  return makeLiteral(Value(function.result, function.aggregate->finish(state, arena)));
}

std::vector<uint64_t> distinctGroupingSets(const Aggregate& aggregate) {
  std::vector<uint64_t> sets = aggregate.groupingSets;
  std::sort(sets.begin(), sets.end());
  sets.erase(std::unique(sets.begin(), sets.end()), sets.end());
  return sets;
}

uint64_t groupingBit(const Aggregate& aggregate, size_t key) {
  return uint64_t{1} << (aggregate.keys.size() - 1 - key);
}

ExprPtr groupingIdOf(uint64_t set) {
  return makeLiteral(Value::ofBigInt(static_cast<int64_t>(set)));
}

ColumnId addKey(Aggregate& aggregate, const ExprPtr& expr, ColumnTable& columns) {
  for (const Assignment& key : aggregate.keys) {
    if (sameExpr(*key.expr, *expr)) return key.id;
  }
  const ColumnId id =
      isColumn(expr) ? copyColumn(expr->column, columns) : columns.add("key", expr->type);
  return aggregate.keys.emplace_back(id, expr).id;
}

ColumnId addCall(Aggregate& aggregate, AggregateCall call, std::string name, ColumnTable& columns) {
  constexpr size_t kMostCompared = 64;  // A repeat costs little, and this keeps it linear.
  const size_t count = aggregate.calls.size();
  for (size_t i = count - std::min(count, kMostCompared); i < count; ++i) {
    if (sameCall(aggregate.calls[i], call)) return aggregate.calls[i].id;
  }
  call.id = columns.add(std::move(name), call.function->result);
  return aggregate.calls.emplace_back(std::move(call)).id;
}

bool hasPartialResults(const AggregateCall& call) {
  const BoundFunction& function = *call.function;
  return !call.distinct && (function.intrinsic != Intrinsic::None || function.aggregate->isPlain());
}

bool isSplittable(const AggregateCall& call) {
  const Intrinsic intrinsic = call.function->intrinsic;
  if (call.distinct || intrinsic == Intrinsic::None) return false;
  const bool adds = intrinsic == Intrinsic::Sum || intrinsic == Intrinsic::Average;
  return !adds || !sumMayOverflow(call.arguments[0]->type);
}

void SplitAggregate::split(const AggregateCall& call, Workspace& workspace,
                           const ExprPtr& lateFilter) {
  ColumnTable& columns = workspace.columns;
  const auto firstStep = [&](AggregateCall partial) {
    partial.filter = call.filter;
    return columns.reference(addCall(first, std::move(partial), "part", columns));
  };
  const auto secondStep = [&](AggregateCall whole) {
    whole.filter = lateFilter;
    return columns.reference(addCall(second, std::move(whole), "whole", columns));
  };
  const auto countOf = [&](const ExprPtr& argument) {
    return AggregateCall{.function = workspace.builtin("count", {argument->type}),
                         .arguments = {argument}};
  };
  const auto inTwoSteps = [&](const AggregateCall& partial) {
    const Intrinsic intrinsic = partial.function->intrinsic;
    const ExprPtr part = firstStep(partial);
    if (intrinsic == Intrinsic::Min || intrinsic == Intrinsic::Max)
      return secondStep({.function = partial.function, .arguments = {part}});
    ExprPtr sum = secondStep(sumInto(part->type, part, workspace));
    if (intrinsic != Intrinsic::Sum || !sumMayOverflow(partial.arguments[0]->type)) return sum;
    // A part that overflowed is NULL though it had values, and the second step would skip it.
    const ExprPtr values = firstStep(countOf(partial.arguments[0]));
    const ExprPtr overflows =
        secondStep(countOf(unless(makeIsNotNull(part), unless(isZero(values), values))));
    return unless(makeNot(isZero(overflows)), sum);
  };
  if (call.function->intrinsic == Intrinsic::None) {
    const ExprPtr state =
        firstStep({.function = firstStepOf(call.function), .arguments = call.arguments});
    results.push_back(
        {call.id, secondStep({.function = secondStepOf(call.function), .arguments = {state}})});
    return;
  }
  if (call.function->intrinsic != Intrinsic::Average) {
    results.push_back({call.id, makeCoalesce(inTwoSteps(call), resultOfNoRows(call))});
    return;
  }
  const ExprPtr& argument = call.arguments[0];
  const ExprPtr sum = inTwoSteps(sumInto(call.function->sumType, argument, workspace));
  const ExprPtr count = inTwoSteps(countOf(argument));
  results.push_back({call.id, makeCall(divisionOf(*call.function), {sum, count})});
}

PlanPtr SplitAggregate::finish(PlanPtr input) {
  return withProject(makePlan(std::move(second), {std::move(input)}), std::move(results));
}

}  // namespace hqlc
