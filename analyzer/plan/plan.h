#pragma once

#include <optional>
#include <variant>

#include "analyzer/plan/expr.h"
#include "common/catalog/records.h"

// One plan language serves from binding to code generation. Unless it says otherwise, an operator
// passes its inputs' columns on and adds its own; whoever runs a plan names the columns it wants.
namespace hqlc {

struct ColumnInfo {
  std::string name;
  Type type;
};

/// Hands out the column ids of one statement.
class ColumnTable {
 public:
  ColumnId add(std::string name, Type type) {
    columns_.push_back({std::move(name), std::move(type)});
    return static_cast<ColumnId>(columns_.size() - 1);
  }
  /// The reference does not survive the next `add`.
  const ColumnInfo& operator[](ColumnId id) const { return columns_[static_cast<size_t>(id)]; }
  ExprPtr reference(ColumnId id, Span span = {}) const {
    return makeColumn(id, (*this)[id].type, span);
  }
  size_t size() const { return columns_.size(); }

 private:
  std::vector<ColumnInfo> columns_;
};

struct Assignment {
  ColumnId id;
  ExprPtr expr;
};

struct SortKey {
  ExprPtr expr;
  SortOrder order;
};

struct ScanColumn {
  enum class Source : uint8_t { Data, PartitionKey, FileName, RowOffset, Field };

  ColumnId id;
  Source source = Source::Data;
  /// Into the table's columns or its partition keys.
  uint32_t index = 0;
  /// For a Field, which only the optimizer makes: its place in that struct, and in any within it.
  std::vector<uint32_t> path;
};

struct Scan {
  TablePtr table;
  std::string alias;
  std::vector<ScanColumn> columns;
  /// Set by the optimizer. Deterministic; those on partition keys alone prune partitions.
  std::vector<ExprPtr> filters;
  /// TABLESAMPLE by buckets of a bucketed table: reads the files whose number in name order,
  /// divided by `fileModulus`, leaves `fileRemainder`.
  uint32_t fileModulus = 1;
  uint32_t fileRemainder = 0;
  /// TABLESAMPLE (n ROWS): the first rows of each file.
  std::optional<uint64_t> rowsPerFile;
  /// TABLESAMPLE (n PERCENT) and (nM): the leading blocks that hold at least so much of the files.
  double samplePercent = 100;
  uint64_t sampleBytes = UINT64_MAX;
  /// The scan fails if its filters leave more partitions.
  uint64_t mostPartitions = UINT64_MAX;

  bool samplesBlocks() const { return samplePercent < 100 || sampleBytes != UINT64_MAX; }
};

/// Rows of expressions without columns. One row of none is a SELECT without FROM.
struct Values {
  std::vector<ColumnId> columns;
  std::vector<std::vector<ExprPtr>> rows;
};

struct Filter {
  ExprPtr predicate;
};

/// Each assignment makes a new column from the input's.
struct Project {
  std::vector<Assignment> assignments;
};

enum class JoinKind : uint8_t {
  Inner,
  Left,
  Right,
  Full,
  /// The left rows that have a match, or have none; only left columns.
  Semi,
  Anti,
  /// The same for the right rows, so that the smaller side can be the one in memory.
  RightSemi,
  RightAnti,
  /// Each left row once, with `mark` telling whether it has a match; only left columns.
  Mark,
  /// A left join that fails if a row has two matches: a scalar subquery.
  Single,
};

struct JoinKey {
  /// Of one type, each on the columns of its own side.
  ExprPtr left;
  ExprPtr right;
  bool nullSafe = false;
};

/// The right input is the one held in memory. Rows match if all keys and conditions hold.
struct Join {
  JoinKind kind = JoinKind::Inner;
  std::vector<ExprPtr> conditions;
  /// Set by the optimizer, from the conditions.
  std::vector<JoinKey> keys;
  ColumnId mark{};
  /// If set, the mark is this predicate's three-valued OR over the matches: a correlated IN.
  ExprPtr markPredicate;
  /// The mark is `left IN (right)` on the only key, NULL rules included; there are no conditions.
  bool nullAware = false;
  /// The user wrote CROSS JOIN.
  bool declaredCross = false;
};

struct AggregateCall {
  ColumnId id;
  FunctionPtr function;
  std::vector<ExprPtr> arguments;
  bool distinct = false;
  /// If set, only the rows where it is true count.
  ExprPtr filter;
  Span span;
};

/// Yields only its keys, calls and grouping id. With no keys it yields exactly one row.
/// The optimizer rewrites grouping sets and DISTINCT calls away.
struct Aggregate {
  std::vector<Assignment> keys;
  std::vector<AggregateCall> calls;
  /// Each is a BIGINT grouping id: a bit for each key, the last key lowest, set if it is left out.
  std::vector<uint64_t> groupingSets;
  ColumnId groupingId{};
  /// Constant keys of groups that exist even when there is no input, as the empty grouping set
  /// does.
  std::vector<std::vector<ExprPtr>> groupsOfEmptyInput;
};

/// Repeats each input row once for each alternative, which gives the values of the new columns.
struct Expand {
  std::vector<ColumnId> columns;
  std::vector<std::vector<ExprPtr>> alternatives;
};

struct WindowCall {
  ColumnId id;
  FunctionPtr function;
  std::vector<ExprPtr> arguments;
  bool distinct = false;
  WindowFrame frame;
  bool frameWasWritten = false;
  Span span;
};

struct Window {
  std::vector<ExprPtr> partitionBy;
  std::vector<SortKey> orderBy;
  std::vector<WindowCall> calls;
  /// Set by the optimizer when only this many first rows of each partition are wanted.
  std::optional<uint64_t> rowsPerPartition;
};

struct Sort {
  std::vector<SortKey> keys;
  /// False for SORT, DISTRIBUTE and CLUSTER BY, which run as they would with one reducer.
  bool isOrderBy = true;
  /// Set by the optimizer when only this many first rows are wanted.
  std::optional<uint64_t> limit;
};

struct Limit {
  uint64_t offset = 0;
  uint64_t count = 0;
};

enum class SetKind : uint8_t { Union, Intersect, Except };

/// Yields only `columns`. The optimizer rewrites all but UNION ALL away.
struct SetOperation {
  SetKind kind = SetKind::Union;
  bool all = true;
  std::vector<ColumnId> columns;
  /// For each input, its columns in order, of the same types.
  std::vector<std::vector<ColumnId>> inputColumns;
};

/// Joins each row with the rows that a table function makes from it.
struct Generate {
  FunctionPtr function;
  std::vector<ExprPtr> arguments;
  std::vector<ColumnId> columns;
  bool outer = false;
  bool isLateralView = false;
};

/// Pipes rows through a command. Yields only `columns`.
struct Transform {
  std::string command;
  std::vector<ExprPtr> arguments;
  std::vector<ColumnId> columns;
  /// The columns, SerDe and properties of the lines that go in and of those that come out.
  Storage inputFormat;
  Storage outputFormat;
  /// With no AS clause, all that follows the first field is the second column.
  bool lastColumnTakesRest = false;
};

/// A plan that may be read in several places: a CTE, a view, the FROM of a multi-insert.
/// It uses no columns from outside, and its own are seen only through references.
struct SharedPlan {
  enum class Origin : uint8_t { Cte, View, MultiInsert, Optimizer };

  Origin origin = Origin::Cte;
  std::string name;
  Span span;
  PlanPtr plan;
};

/// One that is left after optimisation reads rows that are computed once and kept.
struct SharedRef {
  std::shared_ptr<SharedPlan> source;
  std::vector<ColumnId> columns;
  /// The source's column behind each.
  std::vector<ColumnId> sourceColumns;
};

/// A table that lint does not know. Never run.
struct OpaqueSource {
  std::string name;
  std::vector<ColumnId> columns;
};

using Operator = std::variant<Scan, Values, Filter, Project, Join, Aggregate, Expand, Window, Sort,
                              Limit, SetOperation, Generate, Transform, SharedRef, OpaqueSource>;

/// Nodes form a tree; only SharedRef makes it a DAG.
struct PlanNode {
  Operator op;
  std::vector<PlanPtr> inputs;
  Span span;
  /// Set by the optimizer.
  double estimatedRows = -1;

  template <typename T>
  T* as() {
    return std::get_if<T>(&op);
  }
  template <typename T>
  const T* as() const {
    return std::get_if<T>(&op);
  }
};

PlanPtr makePlan(Operator op, std::vector<PlanPtr> inputs = {}, Span span = {});

/// A plan and the columns wanted from it. The rows are in order if only filters, projections and
/// limits lie above a Sort.
struct Query {
  PlanPtr plan;
  std::vector<ColumnId> outputs;
};

/// The same computation, wherever it was written.
bool sameCall(const AggregateCall& a, const AggregateCall& b);
/// Whether the node is a SELECT without FROM.
bool isOneEmptyRow(const PlanNode& node);

/// The columns that the node itself makes.
std::vector<ColumnId> columnsMadeBy(const PlanNode& node);
/// Whether the node passes on the columns of that input.
bool passesInput(const PlanNode& node, size_t input);
/// Every column that the node yields.
std::vector<ColumnId> outputsOf(const PlanNode& node);
/// Visits the node's own expressions, which the visitor may replace.
void forEachExpr(PlanNode& node, const std::function<void(ExprPtr&)>& visit);
void forEachExpr(const PlanNode& node, const std::function<void(const ExprPtr&)>& visit);

}  // namespace hqlc
