#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyzer/plan/plan.h"

// What the binder makes of queries and of statements that write rows. Nothing in these plans is
// folded or simplified, so lint reads them as they were written.
namespace hqlc {

struct OutputColumn {
  enum class Origin : uint8_t { Star, Alias, BareColumn, Expression };

  /// In lower case; `_c3` for an unnamed fourth item.
  std::string name;
  /// What hive.cli.print.header prints, such as `t.a` for a column of `*`.
  std::string header;
  Type type;
  /// The select item, which for a column of `*` is the `*`.
  Span span;
  Origin origin = Origin::Expression;
};

struct TableRead {
  /// A table or a view.
  TablePtr table;
  /// Its name in the statement, or the name of the view that it was reached through.
  Span span;
  bool throughView = false;
};

struct BoundQuery {
  Query query;
  /// One for each of the query's outputs.
  std::vector<OutputColumn> outputs;
  /// A `*` covered a table that lint does not know, so there may be more outputs.
  bool hasUnknownOutputs = false;
  /// One for each reference.
  std::vector<TableRead> reads;
};

struct TableTarget {
  enum class Mode : uint8_t {
    Append,
    /// Replaces the table or static partition, or the dynamic partitions that receive rows.
    Overwrite,
    /// UPDATE, DELETE and MERGE: replaces the unpartitioned table, or `rewrittenPartitions` even
    /// if they receive no rows. Every key is dynamic. Rows for other partitions are appended.
    Rewrite,
  };

  TablePtr table;
  Mode mode = Mode::Append;
  /// The values of the leading partition keys, as the metastore keeps them. The rest are dynamic.
  std::vector<std::string> staticValues;
  /// Nothing is written if the static partition exists.
  bool ifNotExists = false;
  std::vector<std::vector<std::string>> rewrittenPartitions;

  size_t dynamicKeyCount() const { return table->partitionKeys.size() - staticValues.size(); }
  bool isBucketed() const { return table->storage.bucketCount > 0; }
};

struct DirectoryTarget {
  /// Its columns are the query's, and its location is the path as it was written.
  Storage storage;
  bool local = false;
};

/// A bare SELECT among the branches of a multi-insert, whose rows are printed.
struct ResultTarget {};

/// A table that lint does not know, or one that is in error. Never run.
struct OpaqueTarget {
  std::string name;
};

using WriteTarget = std::variant<OpaqueTarget, TableTarget, DirectoryTarget, ResultTarget>;

struct WriteBranch {
  /// From INSERT to the end of the destination.
  Span span;
  WriteTarget target;
  /// For a table: its data columns in their own types, then the dynamic partition keys as STRING,
  /// then for a bucketed table the bucket number as INT. Defaults are filled in, constraints are
  /// checked and SORTED BY is applied. For other targets, the same as `select.query`.
  Query rows;
  /// The query as it was written, before any cast; its plan lies inside that of `rows`. The rows
  /// of INSERT ... VALUES have the target's types already, except in tolerant mode.
  BoundQuery select;
  /// For each output of `select`, the data column or dynamic key that it lands in, as an index
  /// into the table's columns followed by its partition keys. Empty if they do not match.
  std::vector<size_t> targetColumns;
};

struct BoundWrite {
  std::vector<WriteBranch> branches;
  /// Those of all branches.
  std::vector<TableRead> reads;
};

}  // namespace hqlc
