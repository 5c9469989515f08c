#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "common/source.h"
#include "common/values/value.h"
#include "functions/function.h"

namespace hqlc {

/// Unique within a statement. Names are only for display.
enum class ColumnId : uint32_t {};

struct PlanNode;
using PlanPtr = std::shared_ptr<PlanNode>;
struct Expr;
/// Expressions never change, so they are shared freely.
using ExprPtr = std::shared_ptr<const Expr>;

enum class ExprKind : uint8_t {
  /// Unknown to lint, or already in error; the arguments are what it was made from. Never run.
  Opaque,
  Literal,
  Column,
  /// `function` on arguments of exactly its parameter types.
  Call,
  /// One argument, converted to the expression's type.
  Cast,
  /// Two or more arguments.
  And,
  Or,
  Not,
  IsNull,
  /// Two arguments of one type.
  Compare,
  /// The first argument is among the rest, all of one type.
  InList,
  /// Condition and result by turns, then always the ELSE result.
  Case,
  Coalesce,
  /// The value of a subquery, whose plan may use columns of the queries around it.
  ScalarSubquery,
  Exists,
  /// The arguments, as a row, are among the subquery's rows, whose columns have the same types.
  InSubquery,
};

enum class CompareOp : uint8_t {
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  NullSafeEqual
};

struct Subquery {
  PlanPtr plan;
  std::vector<ColumnId> outputs;
};

struct Expr {
  ExprKind kind = ExprKind::Opaque;
  Type type;
  Span span;
  std::vector<ExprPtr> arguments;
  Value value;
  ColumnId column{};
  CompareOp compare = CompareOp::Equal;
  /// A cast that the binder added, not one that the user wrote.
  bool implicit = false;
  FunctionPtr function;
  std::shared_ptr<const Subquery> subquery;
};

ExprPtr makeExpr(Expr expr);
ExprPtr makeLiteral(Value value, Span span = {});
ExprPtr makeColumn(ColumnId column, Type type, Span span = {});
/// An implicit cast, or the expression itself if it has the type already.
ExprPtr makeCast(ExprPtr input, const Type& type);
ExprPtr makeCompare(CompareOp op, ExprPtr left, ExprPtr right, Span span = {});
ExprPtr makeNot(ExprPtr input, Span span = {});
ExprPtr makeIsNull(ExprPtr input, Span span = {});
/// TRUE for no terms, the term itself for one.
ExprPtr makeAnd(std::vector<ExprPtr> terms, Span span = {});
/// FALSE for no terms, the term itself for one.
ExprPtr makeOr(std::vector<ExprPtr> terms, Span span = {});
/// Casts the arguments to the function's parameter types.
ExprPtr makeCall(FunctionPtr function, std::vector<ExprPtr> arguments, Span span = {});

/// The terms of nested ANDs; none for a null pointer.
std::vector<ExprPtr> conjunctsOf(const ExprPtr& predicate);
/// Whether it or any expression below it passes the test. Does not enter subqueries' plans.
bool anyExpr(const Expr& expr, const std::function<bool(const Expr&)>& test);
/// Does not enter subqueries' plans.
void forEachColumn(const Expr& expr, const std::function<void(ColumnId)>& visit);
/// Rebuilds from the leaves up, sharing what `rewrite` returns unchanged.
ExprPtr rewriteExpr(const ExprPtr& expr, const std::function<ExprPtr(const ExprPtr&)>& rewrite);
bool isDeterministic(const Expr& expr);
/// Free of columns, subqueries, opaque parts and functions that vary.
bool isConstant(const Expr& expr);
/// The same computation, wherever it was written.
bool sameExpr(const Expr& a, const Expr& b);
/// A null pointer is the same only as another.
bool sameExprs(const std::vector<ExprPtr>& a, const std::vector<ExprPtr>& b);
/// Equal for expressions that are the same.
size_t hashExpr(const Expr& expr);

/// Gives the values of constant expressions. The code generator implements it, so that each
/// operation has one definition. Literals, casts and calls on constants cost microseconds.
class ConstantEvaluator {
 public:
  virtual ~ConstantEvaluator() = default;
  /// Throws what running the expression would throw.
  virtual Value evaluate(const ExprPtr& constant) = 0;
};

}  // namespace hqlc
