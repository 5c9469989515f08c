#pragma once

#include "codegen/expressions/sql_value.h"

namespace hqlc {

/// Emits expressions on the current row, whose columns the operators before have bound.
class Emitter {
 public:
  /// Emits the code that fetches a column, wherever it is used.
  using Loader = std::function<SqlValue(const Type&)>;

  explicit Emitter(Ir& ir) : ir(ir) {}

  void bind(ColumnId column, Loader loader) { columns_[column] = std::move(loader); }
  void bind(ColumnId column, const SqlValue& value);
  void alias(ColumnId column, ColumnId source);
  /// Makes a column that holds the address of a row.
  static ExprPtr addressColumn(ColumnId column) { return makeColumn(column, TypeKind::BigInt); }
  IrValue address(ColumnId column);

  SqlValue emit(const ExprPtr& expr);
  std::vector<SqlValue> emitAll(const std::vector<ExprPtr>& exprs);
  /// Jumps unless the predicate is true.
  void require(const ExprPtr& predicate, IrBlock otherwise);
  /// Calls a function written in C++. Each `site` has its own kernel.
  SqlValue callKernel(const void* site, const FunctionPtr& function,
                      const std::vector<SqlValue>& arguments);

  Ir& ir;

 private:
  SqlValue emitCall(const Expr& call);
  SqlValue emitCast(const Expr& cast);
  SqlValue emitLogic(const std::vector<ExprPtr>& terms, bool isAnd);
  SqlValue emitInList(const Expr& list);
  SqlValue emitCase(const Expr& expr);
  SqlValue emitCoalesce(const Expr& expr);

  std::unordered_map<ColumnId, Loader> columns_;
};

}  // namespace hqlc
