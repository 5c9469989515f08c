#pragma once

#include "frontend/ast/expression.h"

namespace hqlc::ast {

struct Source;
using SourcePtr = std::unique_ptr<Source>;

/// WHERE, HAVING, QUALIFY or ON. The span includes the keyword.
struct Condition {
  Span span;
  ExprPtr expr;

  explicit operator bool() const { return expr != nullptr; }
};

struct RowFormat {
  Span span;
  /// ROW FORMAT SERDE has these two; ROW FORMAT DELIMITED has the rest.
  Text serde;
  Clause<Property> serdeProperties;
  Text fieldDelimiter;
  Text escape;
  Text itemDelimiter;
  Text keyDelimiter;
  Text lineDelimiter;
  Text nullText;
};

/// A name with a type: a macro's parameter or an output of TRANSFORM (STRING if none is written).
struct TypedName {
  Name name;
  Type type;
};

// FROM

struct TableSample {
  enum class Kind : uint8_t { Bucket, Percent, Rows, Bytes };
  Span span;
  Kind kind = Kind::Bucket;
  /// BUCKET `bucket` OUT OF `buckets` ON `on`.
  int64_t bucket = 0;
  int64_t buckets = 0;
  ExprList on;
  /// The percentage, rows or bytes.
  double amount = 0;
};

struct TableSource {
  QualifiedName table;
  /// `t('key' = 'value')`
  Clause<Property> properties;
  std::optional<TableSample> sample;
};

/// `(query) alias`, or `TABLE (VALUES ...) alias (columns)`.
struct SubquerySource {
  QueryPtr query;
  std::vector<Name> columns;
};

/// A partitioned table function: `noop(ON input PARTITION BY a ORDER BY b name(value), ...)`.
struct FunctionSource {
  struct Argument {
    Name name;
    ExprPtr value;
  };
  Name function;
  SourcePtr input;
  Window partitioning;
  std::vector<Argument> arguments;
};

enum class JoinKind : uint8_t { Inner, Cross, Comma, Left, Right, Full, LeftSemi, LeftAnti };

struct JoinStep {
  /// From the join's first keyword to the end of its condition.
  Span span;
  /// Such as `LEFT OUTER JOIN`, or the comma.
  Span keywords;
  JoinKind kind = JoinKind::Inner;
  SourcePtr right;
  Condition on;
  Clause<Name> usingColumns;
};

/// Joins from left to right.
struct Join {
  SourcePtr first;
  std::vector<JoinStep> steps;
};

struct UniqueJoin {
  struct Input {
    bool preserve = false;
    SourcePtr source;
    ExprList keys;
  };
  std::vector<Input> inputs;
};

/// `LATERAL TABLE (VALUES ...)` comes as inline(array(struct(...), ...)), as in Hive.
struct LateralView {
  Span span;
  /// `LATERAL VIEW`, with OUTER if written.
  Span keywords;
  bool outer = false;
  /// A Call.
  ExprPtr call;
  Name alias;
  std::vector<Name> columns;
};

struct Source {
  using Node = std::variant<TableSource, SubquerySource, FunctionSource, Join, UniqueJoin>;

  Source(Span span, Node node);
  ~Source();

  template <typename T>
  const T* as() const {
    return std::get_if<T>(&node);
  }

  Span span;
  Node node;
  Name alias;
  /// Applied in order, before any join that this source is a side of.
  std::vector<LateralView> lateralViews;
};

// SELECT

struct SelectItem {
  /// Includes the alias.
  Span span;
  ExprPtr expr;
  /// One name, or those of `AS (a, b)`.
  std::vector<Name> aliases;
  bool hasAs = false;
  bool aliasList = false;
};

/// One hint of `/*+ MAPJOIN(a, b), STREAMTABLE(c) */`.
struct Hint {
  Name name;
  std::vector<Name> arguments;
};

/// TRANSFORM, MAP or REDUCE. The select items are the script's input.
struct Transform {
  Span span;
  std::optional<RowFormat> inputFormat;
  Text recordWriter;
  Text script;
  /// Empty without AS, which means `key` and `value`.
  std::vector<TypedName> outputs;
  std::optional<RowFormat> outputFormat;
  Text recordReader;
};

struct GroupBy {
  /// Rollup and Cube stand for both `WITH ROLLUP` and `ROLLUP (...)`.
  enum class Kind : uint8_t { Plain, Rollup, Cube, Sets };
  Span span;
  Kind kind = Kind::Plain;
  /// Empty in `GROUP BY ()`.
  ExprList keys;
  std::vector<ExprList> sets;
};

struct NamedWindow {
  Name name;
  Window window;
};

/// `FROM t SELECT a` comes as `SELECT a FROM t`.
struct Select {
  Span span;
  Clause<Hint> hints;
  bool distinct = false;
  /// The span runs from SELECT to the last item.
  Clause<SelectItem> items;
  std::unique_ptr<Transform> transform;
  /// Null without FROM, and in a branch of a multi-insert.
  SourcePtr from;
  /// Only in a branch of a multi-insert; elsewhere lateral views belong to a Source.
  std::vector<LateralView> lateralViews;
  Condition where;
  std::optional<GroupBy> groupBy;
  Condition having;
  Clause<NamedWindow> windows;
  /// Hive 4.
  Condition qualify;
};

enum class SetOperator : uint8_t { Union, Intersect, Except };

/// Two or more branches, combined from left to right. Hive gives all set operators one precedence,
/// so where the operator changes, what came before is the first branch of a new operation.
struct SetOperation {
  SetOperator op = SetOperator::Union;
  bool all = false;
  std::vector<QueryPtr> branches;
};

/// The rows of INSERT ... VALUES or TABLE (VALUES ...).
struct Values {
  struct Row {
    Span span;
    ExprList values;
  };
  std::vector<Row> rows;
};

struct Cte {
  Span span;
  Name name;
  QueryPtr query;
};

struct Limit {
  Span span;
  int64_t count = 0;
  int64_t offset = 0;
  /// An unset variable stands for one of the numbers.
  bool opaque = false;
};

/// `(SELECT ... LIMIT 9) ORDER BY a` comes as `SELECT * FROM (SELECT ... LIMIT 9) _u ORDER BY a`.
struct Query {
  using Body = std::variant<Select, SetOperation, Values>;

  Query(Span span, Body body);
  ~Query();

  template <typename T>
  const T* as() const {
    return std::get_if<T>(&body);
  }

  Span span;
  Clause<Cte> with;
  Body body;
  Clause<SortKey> orderBy;
  Clause<ExprPtr> clusterBy;
  Clause<ExprPtr> distributeBy;
  Clause<SortKey> sortBy;
  std::optional<Limit> limit;
};

}  // namespace hqlc::ast
