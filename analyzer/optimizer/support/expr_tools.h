#pragma once

#include <optional>
#include <unordered_map>

#include "analyzer/optimizer/support/column_set.h"

namespace hqlc {

using ExprList = std::vector<ExprPtr>;
using Substitution = std::unordered_map<ColumnId, ExprPtr>;
using Renaming = std::unordered_map<ColumnId, ColumnId>;

/// Expressions in the order they came, each computation once.
class ExprSet {
 public:
  ExprSet() = default;
  explicit ExprSet(const ExprList& exprs);

  /// The position of the expression, which is added if it is new.
  size_t add(const ExprPtr& expr);
  std::optional<size_t> find(const Expr& expr) const;
  bool contains(const Expr& expr) const { return find(expr).has_value(); }
  const ExprList& list() const { return exprs_; }
  size_t size() const { return exprs_.size(); }

 private:
  ExprList exprs_;
  std::unordered_multimap<size_t, size_t> positionsByHash_;
};

inline bool isColumn(const ExprPtr& expr) { return expr->kind == ExprKind::Column; }
inline bool isLiteral(const ExprPtr& expr) { return expr->kind == ExprKind::Literal; }
inline bool isNullLiteral(const ExprPtr& expr) { return isLiteral(expr) && expr->value.isNull(); }
bool isBooleanLiteral(const ExprPtr& expr, bool truth);
inline bool isComparison(const ExprPtr& expr, CompareOp op) {
  return expr->kind == ExprKind::Compare && expr->compare == op;
}
/// `column = column`.
bool equatesColumns(const ExprPtr& expr);
/// A comparison of a column with a literal, or a column IN literals.
bool testsColumnAgainstLiterals(const ExprPtr& expr);

ExprPtr makeNull(const Type& type);
ExprPtr makeIsNotNull(ExprPtr input);
ExprPtr makeCoalesce(ExprPtr first, ExprPtr second);
ExprPtr withArguments(const Expr& expr, ExprList arguments);
/// The operator that says the same with its operands exchanged.
CompareOp mirrored(CompareOp op);

void append(ExprList& to, const ExprList& more);
/// Removes the expressions that pass the test, and returns them.
ExprList extractIf(ExprList& exprs, const std::function<bool(const ExprPtr&)>& test);

ColumnSet columnsOf(const Expr& expr);
ColumnSet columnsOf(const ExprList& exprs);
bool usesOnly(const Expr& expr, const ColumnSet& columns);
bool usesAny(const Expr& expr, const ColumnSet& columns);
ExprPtr substitute(const ExprPtr& expr, const Substitution& substitution);
ExprPtr rename(const ExprPtr& expr, const Renaming& renaming);
ColumnId rename(ColumnId id, const Renaming& renaming);

/// Whether it has more nodes than that, found without counting further.
bool isLargerThan(const Expr& expr, size_t nodes);
/// Roughly, in comparisons of two integers for each row.
double costOf(const Expr& expr);
/// How many leading arguments make the result NULL by being NULL.
size_t nullPropagatingArguments(const Expr& expr);
/// The columns of which any one being NULL makes the expression NULL.
ColumnSet nullPropagatingColumns(const Expr& expr);
/// The columns of which any one being NULL keeps the predicate from being true.
ColumnSet nullRejectedColumns(const Expr& predicate);
ColumnSet nullRejectedColumns(const ExprList& conjuncts);

}  // namespace hqlc
