#include "codegen/operators/aggregate_states.h"

#include <algorithm>

#include "codegen/expressions/arithmetic.h"
#include "codegen/expressions/comparison.h"
#include "common/diagnostic.h"
#include "functions/aggregates/overflow.h"
#include "runtime/exec/string_helpers.h"

namespace hqlc {
namespace {

void initializeState(const AggregateKernel* kernel, char* state) { kernel->initialize(state); }
void updateState(const AggregateKernel* kernel, char* state, const Datum* arguments, Arena* arena) {
  kernel->update(state, arguments, *arena);
}
void mergeState(const AggregateKernel* kernel, char* state, const char* other) {
  kernel->merge(state, other);
}
void finishState(const AggregateKernel* kernel, char* state, Datum* result, Arena* arena) {
  *result = kernel->finish(state, *arena);
}

bool sameOrBothAbsent(const ExprPtr& a, const ExprPtr& b) {
  return a && b ? sameExpr(*a, *b) && isDeterministic(*a) : a == b;
}

}  // namespace

AggregateStates::AggregateStates(std::vector<Type> keys, size_t headerBytes,
                                 std::vector<AggregateCall> calls)
    : calls_(std::move(calls)), columns_(std::move(keys)) {
  for (const AggregateCall& call : calls_) {
    const BoundFunction& function = *call.function;
    if (call.distinct) fail("internal error: a DISTINCT aggregate was left in the plan");
    if (function.intrinsic == Intrinsic::Average) {
      statesOfCall_.push_back({addState(Intrinsic::Sum, call, function.sumType),
                               addState(Intrinsic::Count, call, TypeKind::BigInt)});
    } else {
      statesOfCall_.push_back({addState(function.intrinsic, call, function.result)});
    }
  }
  layout_ = RowLayout(columns_, headerBytes, trailerBytes_);
}

size_t AggregateStates::addState(Intrinsic op, const AggregateCall& call, const Type& type) {
  const auto shared = std::find_if(states_.begin(), states_.end(), [&](const State& state) {
    return op != Intrinsic::None && state.op == op && state.type == type &&
           sameOrBothAbsent(state.filter, call.filter) &&
           std::equal(state.arguments.begin(), state.arguments.end(), call.arguments.begin(),
                      call.arguments.end(), sameOrBothAbsent);
  });
  if (shared != states_.end()) return shared - states_.begin();
  State& state = states_.emplace_back(op, call.arguments, call.filter, type, columns_.size());
  if (op == Intrinsic::None) {
    state.kernel = call.function->aggregate.get();
    state.place =
        std::exchange(trailerBytes_, trailerBytes_ + (state.kernel->stateSize() + 7) / 8 * 8);
  } else {
    state.mayOverflow = op == Intrinsic::Sum && sumMayOverflow(call.arguments[0]->type);
    columns_.push_back(type);
    if (state.mayOverflow) columns_.emplace_back(TypeKind::Boolean);
  }
  return states_.size() - 1;
}

bool AggregateStates::canMerge() const {
  return std::all_of(states_.begin(), states_.end(), [](const State& state) {
    return state.kernel == nullptr || state.kernel->isPlain();
  });
}

IrValue AggregateStates::kernelState(Ir& ir, const State& state, IrValue row) const {
  return ir.offset(row, layout_.trailerOffset() + state.place);
}

void AggregateStates::emitInitialize(Ir& ir, IrValue row) const {
  for (const State& state : states_) {
    if (state.kernel != nullptr) {
      ir.call(initializeState, {ir.address(state.kernel), kernelState(ir, state, row)});
      continue;
    }
    SqlValue empty = nullValue(ir, state.type);
    empty.isNull = ir.boolean(state.op != Intrinsic::Count);
    storeField(ir, layout_, state.place, row, empty);
    if (state.mayOverflow)
      storeField(ir, layout_, state.place + 1, row,
                 booleanValue(ir.boolean(false), ir.boolean(false)));
  }
}

void AggregateStates::emitUpdate(Emitter& emitter, IrValue row, const ArenaAddress& arena) const {
  Ir& ir = emitter.ir;
  for (const State& state : states_) {
    ir.when(state.filter ? isTrue(ir, emitter.emit(state.filter)) : ir.boolean(true), [&] {
      const std::vector<SqlValue> arguments = emitter.emitAll(state.arguments);
      if (state.kernel != nullptr) {
        const IrValue datums = ir.local(arguments.size() * sizeof(Datum));
        for (size_t i = 0; i < arguments.size(); ++i)
          storeDatum(ir, arguments[i], ir.offset(datums, i * sizeof(Datum)));
        ir.call(updateState,
                {ir.address(state.kernel), kernelState(ir, state, row), datums, arena()});
      } else if (state.op == Intrinsic::Count) {
        IrValue anyNull = ir.boolean(false);
        for (const SqlValue& argument : arguments) anyNull = ir.either(anyNull, argument.isNull);
        emitCombine(ir, state, row,
                    {state.type, ir.boolean(false), ir.zeroExtend(ir.negate(anyNull), ir.i64)},
                    arena);
      } else {
        emitCombine(ir, state, row, emitWidening(ir, arguments[0], state.type), arena);
      }
    });
  }
}

void AggregateStates::emitMerge(Ir& ir, IrValue row, IrValue other,
                                const ArenaAddress& arena) const {
  for (const State& state : states_) {
    if (state.kernel != nullptr) {
      ir.call(mergeState, {ir.address(state.kernel), kernelState(ir, state, row),
                           kernelState(ir, state, other)});
      continue;
    }
    emitCombine(ir, state, row,
                loadField(ir, layout_, state.place, other, state.op != Intrinsic::Count), arena);
    if (!state.mayOverflow) continue;
    const size_t flag = layout_.offset(state.place + 1);
    storeFlag(ir, ir.either(loadFlag(ir, row, flag), loadFlag(ir, other, flag)), row, flag);
  }
}

void AggregateStates::emitCombine(Ir& ir, const State& state, IrValue row, const SqlValue& value,
                                  const ArenaAddress& arena) const {
  const IrValue cell = ir.offset(row, layout_.offset(state.place));
  const size_t nullOffset = layout_.nullOffset(state.place);
  if (state.op == Intrinsic::Min || state.op == Intrinsic::Max) {
    return ir.when(ir.negate(value.isNull), [&] {
      SqlValue present = value;
      present.isNull = ir.boolean(false);
      const SqlValue better =
          compareSql(ir, state.op == Intrinsic::Min ? CompareOp::Less : CompareOp::Greater, present,
                     loadField(ir, layout_, state.place, row));
      ir.when(ir.either(better.isNull, better.data), [&] {
        value.isBytes() ? void(ir.call(keepString, {value.data, value.tail, cell, arena()}))
                        : storeCell(ir, value, cell);
        storeFlag(ir, ir.boolean(false), row, nullOffset);
      });
    });
  }
  const IrType held = registerType(ir, state.type);
  const IrValue before = ir.load(held, cell);
  const IrValue term = ir.select(value.isNull, Ir::zero(held), value.data);
  const IrValue sum = ir.binary(state.type.isFloating() ? LLVMFAdd : LLVMAdd, before, term);
  ir.store(sum, cell);
  if (state.op == Intrinsic::Count) return;
  storeFlag(ir,
            Ir::known(value.isNull) == false ? value.isNull
                                             : ir.both(value.isNull, loadFlag(ir, row, nullOffset)),
            row, nullOffset);
  if (!state.mayOverflow) return;
  ir.when(sumWrapped(ir, before, term, sum),
          [&] { storeFlag(ir, ir.boolean(true), row, layout_.offset(state.place + 1)); });
}

SqlValue AggregateStates::emitResult(Ir& ir, const State& state, IrValue row) const {
  if (state.kernel != nullptr) {
    const IrValue result = ir.local(sizeof(Datum));
    ir.call(finishState,
            {ir.address(state.kernel), kernelState(ir, state, row), result, ir.arena()});
    return loadDatum(ir, state.type, result);
  }
  SqlValue value = loadField(ir, layout_, state.place, row, state.op != Intrinsic::Count);
  if (!state.mayOverflow) return value;
  const IrValue overflowed = ir.either(loadFlag(ir, row, layout_.offset(state.place + 1)),
                                       exceedsPrecision(ir, value.data, state.type.precision()));
  value.isNull = ir.either(value.isNull, overflowed);
  return value;
}

void AggregateStates::bindResults(Emitter& emitter, IrValue row) const {
  for (size_t call = 0; call < calls_.size(); ++call)
    emitter.bind(calls_[call].id, emitFinish(emitter, call, row));
}

SqlValue AggregateStates::emitFinish(Emitter& emitter, size_t call, IrValue row) const {
  Ir& ir = emitter.ir;
  std::vector<SqlValue> results;
  for (const size_t state : statesOfCall_[call])
    results.push_back(emitResult(ir, states_[state], row));
  if (results.size() == 1) return results[0];
  const FunctionPtr& average = calls_[call].function;
  return unlessNull(ir, results[0].isNull, average->result,
                    [&] { return emitter.callKernel(&calls_[call], average, results); });
}

}  // namespace hqlc
