#pragma once

#include "codegen/expressions/emitter.h"
#include "runtime/rows/row_layout.h"

namespace hqlc {

/// What a group's row holds after its keys, and the code that keeps it.
class GroupStates {
 public:
  /// Emits the address of the arena that lasts as long as the row.
  using ArenaAddress = std::function<IrValue()>;

  virtual ~GroupStates() = default;

  virtual const RowLayout& layout() const = 0;
  virtual bool isEmpty() const = 0;
  /// Whether rows can be copied, spilled and merged.
  virtual bool canMerge() const = 0;
  virtual void emitInitialize(Ir& ir, IrValue row) const = 0;
  virtual void emitUpdate(Emitter& emitter, IrValue row, const ArenaAddress& arena) const = 0;
  virtual void emitMerge(Ir& ir, IrValue row, IrValue other, const ArenaAddress& arena) const = 0;
  virtual void bindResults(Emitter& emitter, IrValue row) const = 0;
};

}  // namespace hqlc
