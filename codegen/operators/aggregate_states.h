#pragma once

#include "analyzer/plan/plan.h"
#include "codegen/operators/group_states.h"

namespace hqlc {

/// The running states of some aggregate calls, as they lie in a row, and the code that works on
/// them. Sums, counts and extremes are columns, shared where calls overlap; the states of
/// functions written in C++ lie in the trailer. Groups and windows both use it.
class AggregateStates final : public GroupStates {
 public:
  AggregateStates(std::vector<Type> keys, size_t headerBytes, std::vector<AggregateCall> calls);

  const RowLayout& layout() const override { return layout_; }
  const std::vector<AggregateCall>& calls() const { return calls_; }
  bool isEmpty() const override { return calls_.empty(); }
  bool canMerge() const override;

  void emitInitialize(Ir& ir, IrValue row) const override;
  void emitUpdate(Emitter& emitter, IrValue row, const ArenaAddress& arena) const override;
  void emitMerge(Ir& ir, IrValue row, IrValue other, const ArenaAddress& arena) const override;
  void bindResults(Emitter& emitter, IrValue row) const override;
  SqlValue emitFinish(Emitter& emitter, size_t call, IrValue row) const;

 private:
  struct State {
    /// None for a kernel's state.
    Intrinsic op;
    std::vector<ExprPtr> arguments;
    ExprPtr filter;
    Type type;
    /// A column, or an offset into the trailer.
    size_t place = 0;
    const AggregateKernel* kernel = nullptr;
    /// A sum that can overflow 128 bits has a flag for that in the next column.
    bool mayOverflow = false;
  };

  size_t addState(Intrinsic op, const AggregateCall& call, const Type& type);
  IrValue kernelState(Ir& ir, const State& state, IrValue row) const;
  /// Folds one value, or another row's state, into a column.
  void emitCombine(Ir& ir, const State& state, IrValue row, const SqlValue& value,
                   const ArenaAddress& arena) const;
  SqlValue emitResult(Ir& ir, const State& state, IrValue row) const;

  std::vector<AggregateCall> calls_;
  std::vector<Type> columns_;
  size_t trailerBytes_ = 0;
  std::vector<State> states_;
  /// For each call its state, or for an average its sum and its count.
  std::vector<std::vector<size_t>> statesOfCall_;
  RowLayout layout_;
};

}  // namespace hqlc
