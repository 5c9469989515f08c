#pragma once

#include "analyzer/plan/expr.h"
#include "codegen/ir/ir.h"
#include "runtime/rows/row_layout.h"

namespace hqlc {

/// A SQL value in registers. What a NULL holds is arbitrary, and must not be followed or divided
/// by.
struct SqlValue {
  Type type;
  IrValue isNull = nullptr;
  /// A BOOLEAN is one bit. For a StringRef, its first word.
  IrValue data = nullptr;
  /// A StringRef's second word.
  IrValue tail = nullptr;

  bool isBytes() const { return type.physical() == Physical::Bytes; }
  /// As a list, for a Confluence.
  std::vector<IrValue> parts() const;
  static SqlValue fromParts(const Type& type, const std::vector<IrValue>& parts);
};

IrType registerType(Ir& ir, const Type& type);
SqlValue nullValue(Ir& ir, const Type& type);
/// A long string is reached through a slot, which keeps it alive.
SqlValue constantValue(Ir& ir, const Value& value);
/// The value, if LLVM has folded it.
std::optional<Value> foldedValue(Ir& ir, const SqlValue& value);
SqlValue booleanValue(IrValue isNull, IrValue data);
IrValue isTrue(Ir& ir, const SqlValue& predicate);

SqlValue loadCell(Ir& ir, const Type& type, IrValue cell, IrValue isNull);
/// Stores all but the null flag.
void storeCell(Ir& ir, const SqlValue& value, IrValue cell);
IrValue loadFlag(Ir& ir, IrValue base, size_t offset = 0);
void storeFlag(Ir& ir, IrValue flag, IrValue base, size_t offset = 0);
SqlValue loadDatum(Ir& ir, const Type& type, IrValue datum);
void storeDatum(Ir& ir, const SqlValue& value, IrValue datum);
SqlValue loadField(Ir& ir, const RowLayout& layout, size_t column, IrValue row,
                   bool mayBeNull = true);
void storeField(Ir& ir, const RowLayout& layout, size_t column, IrValue row, const SqlValue& value);

/// Runs `body` unless `isNull` holds, in which case the result is NULL.
SqlValue unlessNull(Ir& ir, IrValue isNull, const Type& type,
                    const std::function<SqlValue()>& body);
SqlValue selectValue(Ir& ir, IrValue condition, const SqlValue& ifTrue, const SqlValue& ifFalse);

}  // namespace hqlc
