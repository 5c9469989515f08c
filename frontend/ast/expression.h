#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <variant>

#include "common/type.h"
#include "frontend/ast/name.h"

namespace hqlc::ast {

enum class LiteralKind : uint8_t {
  Null,
  Boolean,   ///< "true" or "false".
  Integer,   ///< Digits with no suffix, of any length.
  TinyInt,   ///< 1Y
  SmallInt,  ///< 1S
  BigInt,    ///< 1L
  Number,    ///< Has a point or an exponent, and no suffix.
  Double,    ///< 1.5D
  Decimal,   ///< 1.5BD
  String,    ///< Also `_UTF-8 0x41`, decoded.
  Date,
  Timestamp,
  TimestampLocalTz,
};

struct Literal {
  LiteralKind kind = LiteralKind::Null;
  /// A number without sign or suffix, or the unescaped string.
  std::string text;
  /// The string holds an unset variable or a template.
  bool opaque = false;
  /// The spans of adjacent string literals that were joined; empty if there was only one.
  std::vector<Span> pieces;
};

/// An unset variable or a template where a value stands. Only tolerant parsing yields it.
struct Opaque {
  std::string text;
};

/// `a`, `t.a` or `t.a.field`: the binder decides which part is the column.
struct ColumnRef {
  std::vector<Name> parts;
};

/// `*`, `t.*` or `db.t.*`, in a select list or as one of a call's arguments.
struct Star {
  std::vector<Name> qualifier;
};

/// A field of anything but a plain dotted name, as in `a[0].b`.
struct FieldAccess {
  ExprPtr base;
  Name field;
};

enum class Operator : uint8_t {
  // Two or more operands.
  Or,
  And,
  // One operand.
  Not,
  Negate,
  Identity,  ///< Unary plus.
  BitNot,
  IsNull,
  IsTrue,
  IsFalse,
  // Two operands.
  Equal,
  NotEqual,
  NullSafeEqual,  ///< `<=>` and IS NOT DISTINCT FROM; negated, IS DISTINCT FROM.
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Like,
  RLike,  ///< Also REGEXP.
  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,
  IntegerDivide,
  BitAnd,
  BitOr,
  BitXor,
  Concat,
  Subscript,
  // The value, then the bounds, items or patterns.
  Between,
  In,
  LikeAny,
  LikeAll,
};

/// The operator as SQL spells it, such as "<=" or "IS NULL".
std::string_view spelling(Operator op);

struct Operation {
  Operator op = Operator::And;
  /// NOT LIKE, NOT RLIKE, NOT BETWEEN, NOT IN, IS NOT ...: the NOT of the whole operation.
  bool negated = false;
  /// The operator's own tokens; the first one in a chain of AND or OR.
  Span operatorSpan;
  ExprList operands;
};

enum class NullOrder : uint8_t { Unspecified, First, Last };

struct SortKey {
  /// Includes ASC, DESC and NULLS.
  Span span;
  ExprPtr expr;
  bool descending = false;
  NullOrder nulls = NullOrder::Unspecified;
};

struct FrameBound {
  enum class Kind : uint8_t {
    UnboundedPreceding,
    Preceding,
    CurrentRow,
    Following,
    UnboundedFollowing,
  };
  Kind kind = Kind::CurrentRow;
  int64_t offset = 0;
};

/// `ROWS 2 PRECEDING` comes as BETWEEN 2 PRECEDING AND CURRENT ROW.
struct Frame {
  Span span;
  /// RANGE if false.
  bool rows = false;
  FrameBound start;
  FrameBound end;
};

/// DISTRIBUTE BY comes as `partitionBy`, SORT BY as `orderBy`, and CLUSTER BY as both.
struct Window {
  /// With its parentheses, if it has any.
  Span span;
  /// The named window that this one is, or extends.
  Name base;
  Clause<ExprPtr> partitionBy;
  Clause<SortKey> orderBy;
  std::optional<Frame> frame;
};

/// Special forms come as the calls that Hive makes of them: EXTRACT(day FROM x) is day(x),
/// FLOOR(x TO day) is floor_day(x), (a, b) is struct(a, b), CURRENT_DATE is current_date().
struct Call {
  QualifiedName function;
  ExprList arguments;
  bool distinct = false;
  /// `f(*)`, which has no arguments.
  bool star = false;
  std::unique_ptr<Window> over;
};

struct Cast {
  ExprPtr operand;
  Type type;
  Span typeSpan;
};

struct Case {
  struct Branch {
    ExprPtr when;
    ExprPtr then;
  };
  /// The x of `CASE x WHEN`, if any.
  ExprPtr operand;
  std::vector<Branch> branches;
  ExprPtr otherwise;
};

enum class IntervalUnit : uint8_t {
  YearToMonth,
  DayToSecond,
  Year,
  Month,
  Day,
  Hour,
  Minute,
  Second,
};

/// `INTERVAL '1-2' YEAR TO MONTH`, `INTERVAL (n + 1) DAY` or `(3) DAYS`.
struct Interval {
  ExprPtr value;
  IntervalUnit unit = IntervalUnit::Day;
};

/// NOT EXISTS is a Not operation over this.
struct Subquery {
  enum class Kind : uint8_t { Scalar, Exists, In };
  Kind kind = Kind::Scalar;
  /// NOT IN.
  bool negated = false;
  /// The left side of IN.
  ExprPtr operand;
  QueryPtr query;
};

struct Expr {
  /// The DEFAULT of VALUES and UPDATE is a ColumnRef named "default", as in Hive.
  using Node = std::variant<Literal, Opaque, ColumnRef, Star, FieldAccess, Operation, Call, Cast,
                            Case, Interval, Subquery>;

  Expr(Span span, Node node);
  ~Expr();

  template <typename T>
  const T* as() const {
    return std::get_if<T>(&node);
  }

  /// Includes the parentheses around it, if any.
  Span span;
  bool parenthesized = false;
  Node node;
};

/// Visits the direct children in written order, window keys included. Does not enter a subquery.
void forEachChild(const Expr& expr, const std::function<void(const Expr&)>& visit);

}  // namespace hqlc::ast
