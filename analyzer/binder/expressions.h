#pragma once

#include "analyzer/binder/query_block.h"

// Binding of expressions, by the file that holds each part.
namespace hqlc::binder {

using Exprs = std::vector<ExprPtr>;

// expression.cpp

ExprPtr bindExpr(const ast::Expr& expr, const Place& place);
Exprs bindExprs(const ast::ExprList& exprs, const Place& place);
/// A WHERE, ON or HAVING condition, converted to BOOLEAN.
ExprPtr bindCondition(const ast::Expr& expr, const Place& place);
ExprPtr toCondition(Binder& binder, const ExprPtr& condition);
/// An expression that may name no column.
ExprPtr bindAlone(Binder& binder, const ast::Expr& expr);
/// Parses and binds the text of a macro or constraint. Every span in the result is `span`.
ExprPtr bindStoredExpr(std::string_view text, Span span, const Place& place);
ExprPtr bindField(Binder& binder, ExprPtr base, const ast::Name& field, Span span);
ExprPtr explicitCast(Binder& binder, ExprPtr operand, const Type& type, Span span);

inline bool isOpaque(const Type& type) { return type.is(TypeKind::Opaque); }
/// The operand of a form that uses it more than once, such as BETWEEN or a macro. Nesting these
/// doubles an expression at each level, so one that has grown too large is refused.
ExprPtr repeatable(Binder& binder, ExprPtr expr);
bool anyOpaque(const Exprs& exprs);
/// Whether any part is unknown or in error. A column of unknown type is not.
bool hasOpaquePart(const Expr& expr);
ExprPtr makeOpaque(Span span, Exprs parts = {});
ExprPtr makeNull(const Type& type, Span span = {});
/// An implicit cast, unless either type is opaque.
ExprPtr convert(ExprPtr expr, const Type& type);
/// The results must have one type.
ExprPtr makeIf(ExprPtr condition, ExprPtr then, ExprPtr otherwise);
ExprPtr makeCoalesce(Exprs values);
/// The value of a constant. Empty for anything else, and after reporting that it cannot be had.
std::optional<Value> evaluate(Binder& binder, const ExprPtr& expr);
/// The value of an expression that must be constant.
std::optional<Value> constantOf(Binder& binder, const ast::Expr& expr);

// literals.cpp

ExprPtr bindLiteral(Binder& binder, const ast::Literal& literal, Span span);
ExprPtr bindInterval(const ast::Interval& interval, Span span, const Place& place);

// columns.cpp

ExprPtr bindColumnRef(const ast::ColumnRef& ref, Span span, const Place& place);

/// Whether the column was written as `t.a`.
bool isQualified(const Expr& column);

struct StarColumns {
  std::vector<ScopeColumn> columns;
  /// There may be more, which `makeColumn` reaches.
  bool open = false;
  ColumnMaker makeColumn;
};
/// The columns of `*`, `t.*` or a regular expression in backticks. Empty for any other expression.
std::optional<StarColumns> expandStar(const ast::Expr& expr, const Place& place);

// row_addresses.cpp

/// ROW__ID or ROW__OFFSET__INSIDE__BLOCK of the one table among the relations. Null for any other
/// name, or if there is no table.
ExprPtr bindRowAddress(Binder& binder, const std::vector<RelationPtr>& relations,
                       const ast::Name& name, Span span);

// operators.cpp

ExprPtr applyOperator(ast::Operator op, Exprs operands, Span span, const Place& place);
ExprPtr bindOperation(const ast::Operation& operation, Span span, const Place& place);
ExprPtr bindCase(const ast::Case& choice, Span span, const Place& place);
/// `branches` holds conditions and results by turns, then the ELSE result.
ExprPtr typedCase(Binder& binder, Exprs branches, Span span);
ExprPtr typedCoalesce(Binder& binder, Exprs values, Span span);
/// The expression as a BOOLEAN, or an error that says what needs one.
ExprPtr requireBoolean(Binder& binder, ExprPtr expr, std::string_view user);

// comparisons.cpp

std::optional<CompareOp> compareOpOf(ast::Operator op);
ExprPtr typedCompare(Binder& binder, CompareOp op, ExprPtr left, ExprPtr right, Span span);
/// A comparison that the user wrote, which Hive's strict checks apply to.
ExprPtr bindCompare(CompareOp op, ExprPtr left, ExprPtr right, Span span, const Place& place);
ExprPtr typedInList(Binder& binder, Exprs operands, Span span);

// calls.cpp

ExprPtr bindCall(const ast::Call& call, Span span, const Place& place);
/// A call of anything but a built-in: a macro, a Java function, or an unknown one.
ExprPtr bindUserCall(Binder& binder, const ast::Call& call, Exprs arguments, Span span);
/// With `*` expanded.
Exprs bindArguments(const ast::Call& call, const Place& place);
/// The built-in that the call names, if any.
const FunctionDef* builtInOf(const ast::Call& call);
/// Converts the arguments to the function's parameters. After an error, or with an opaque
/// argument, the function's result is opaque.
FunctionPtr resolve(Binder& binder, const FunctionDef& definition, std::string_view name,
                    Exprs& arguments, Span span);
FunctionPtr resolveBuiltIn(Binder& binder, std::string_view name, Exprs& arguments, Span span);
ExprPtr callBuiltIn(Binder& binder, std::string_view name, Exprs arguments, Span span = {});
/// Passes on the rows of `input`, and fails the statement at one for which `holds` is not true.
PlanPtr makeAssertion(Binder& binder, PlanPtr input, ExprPtr holds, const std::string& message);

// grouping.cpp

void bindGroupBy(const ast::GroupBy& groupBy, const Place& place);
ExprPtr bindAggregate(const ast::Call& call, const FunctionDef& definition, Span span,
                      const Place& place);
/// The function `grouping`.
ExprPtr bindGroupingBits(const Exprs& keys, Span span, const Place& place);
/// An input column as a subquery in a clause after grouping sees it.
ExprPtr groupedForSubquery(ExprPtr column, const Place& outer);

/// Replaces whole expressions by the columns that hold their values.
class Substitution {
 public:
  /// `leftover` decides what becomes of a column of the scope that nothing replaces.
  Substitution(const Scope& scope, std::function<ExprPtr(const ExprPtr&)> leftover)
      : inputs_(scope.columnIds()), leftover_(std::move(leftover)) {}
  void add(const ExprPtr& expr, ColumnId id);
  ExprPtr apply(const ExprPtr& expr) const { return apply(expr, true); }

 private:
  ExprPtr apply(const ExprPtr& expr, bool isWhole) const;

  std::unordered_set<ColumnId> inputs_;
  std::function<ExprPtr(const ExprPtr&)> leftover_;
  std::unordered_map<ColumnId, ColumnId> columns_;
  std::vector<Assignment> others_;
};

/// Reads the keys of the block's GROUP BY, and reports any other input column.
Substitution groupKeySubstitution(Binder& binder, const QueryBlock& block);
/// Whether the expression uses input columns only through the keys of GROUP BY.
bool isGrouped(const ExprPtr& expr, const QueryBlock& block);

// windows.cpp

/// `over` is the call's own window or, for a bare lead or lag, that of the call around it.
ExprPtr bindWindowCall(const ast::Call& call, const ast::Window& over,
                       const FunctionDef& definition, Span span, const Place& place);
/// Calls a function of no arguments over whole partitions, on top of the plan.
ExprPtr addWindowCall(Binder& binder, PlanPtr& plan, std::string_view name, Window window);
/// Reports named windows that are defined twice.
void checkNamedWindows(Binder& binder, const ast::Select& select);
PlanPtr addWindows(PlanPtr input, std::vector<PendingWindow> windows);
SortOrder sortOrderOf(const Binder& binder, const ast::SortKey& key);

// subqueries.cpp

ExprPtr bindSubquery(const ast::Subquery& subquery, Span span, const Place& place);

}  // namespace hqlc::binder
