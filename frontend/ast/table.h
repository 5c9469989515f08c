#pragma once

#include "frontend/ast/query.h"

// The parts that describe a table, shared by CREATE, ALTER and the statements that write.
namespace hqlc::ast {

/// An expression or query with its text after substitution, which the catalog keeps.
struct StoredExpr {
  ExprPtr expr;
  std::string text;
};

struct StoredQuery {
  QueryPtr query;
  std::string text;
};

struct PartitionValue {
  Span span;
  Name key;
  /// A constant; null for a dynamic key.
  ExprPtr value;
  /// Only DROP PARTITION has other comparisons.
  Operator comparison = Operator::Equal;
};

/// `PARTITION (a = 1, b)`
using PartitionSpec = Clause<PartitionValue>;

struct Constraint {
  enum class Kind : uint8_t { PrimaryKey, ForeignKey, Unique, NotNull, Default, Check };
  Span span;
  Kind kind = Kind::NotNull;
  Name name;
  /// For a constraint written on a column, that column. Empty for a table's CHECK.
  std::vector<Name> columns;
  QualifiedName referencedTable;
  std::vector<Name> referencedColumns;
  /// Of DEFAULT and CHECK.
  StoredExpr value;
  /// ENABLE or ENFORCED, VALIDATE and RELY, or their opposites, where written.
  std::optional<bool> enable;
  std::optional<bool> validate;
  std::optional<bool> rely;
};

/// Its constraint is listed with the statement's other constraints.
struct ColumnDef {
  Span span;
  Name name;
  /// Opaque in a view's column list and in the PARTITIONED BY of a CTAS, which have only names.
  Type type;
  Span typeSpan;
  Text comment;
};

struct SortColumn {
  Name name;
  bool descending = false;
  NullOrder nulls = NullOrder::Unspecified;
};

struct Bucketing {
  Span span;
  std::vector<Name> columns;
  std::vector<SortColumn> sortedBy;
  int64_t buckets = 0;
};

struct Skew {
  Span span;
  std::vector<Name> columns;
  /// One list of constants for each skewed value.
  std::vector<ExprList> values;
  bool storedAsDirectories = false;
};

/// STORED AS `format`, STORED AS INPUTFORMAT ... OUTPUTFORMAT ..., or STORED BY `handler`.
struct FileFormat {
  Span span;
  Name format;
  Text inputFormat;
  Text outputFormat;
  /// Only in SET FILEFORMAT.
  Text serde;
  Text handler;
  Clause<Property> handlerProperties;
};

struct Storage {
  std::optional<RowFormat> rowFormat;
  std::optional<FileFormat> fileFormat;
  Text location;
  /// LOCATION with its path.
  Span locationClause;
};

}  // namespace hqlc::ast
