#pragma once

#include "analyzer/binder/bound_query.h"
#include "common/catalog/catalog.h"
#include "frontend/ast/statement.h"

// What any statement binds to. Partition values are as the metastore keeps them, in key order.
namespace hqlc {

struct BoundStatement;

/// A value for each partition key, or nothing for a key that the statement leaves open.
using PartialSpec = std::vector<std::optional<std::string>>;

/// CREATE, ALTER and DROP. There are no changes if IF [NOT] EXISTS left nothing to do.
struct BoundDdl {
  std::vector<CatalogChange> changes;
  /// The table or view that the statement names: as it was, or for CREATE as it will be.
  TablePtr table;
  /// The table after LIKE.
  TablePtr source;
  /// The query of a CTAS or a view, as it was written.
  std::optional<BoundQuery> query;
  /// The rows of a CTAS or a materialized view, committed together with the changes.
  std::optional<BoundWrite> write;
};

struct BoundLoad {
  TablePtr table;
  /// Of the leading keys. The last fields of each row give the rest.
  std::vector<std::string> partitionValues;
  /// As it was written.
  std::string path;
  bool local = false;
  bool overwrite = false;
};

struct BoundTruncate {
  TablePtr table;
  /// Those to empty, if the table is partitioned.
  std::vector<Partition> partitions;
  /// With COLUMNS, the indexes of the only columns to empty.
  std::vector<size_t> columns;
};

struct BoundAnalyze {
  TablePtr table;
  std::vector<Partition> partitions;
  bool noScan = false;
  /// With FOR COLUMNS, indexes into the table's columns.
  std::vector<size_t> columns;
};

/// MSCK. Its options are in the syntax.
struct BoundRepair {
  TablePtr table;
};

struct BoundExport {
  TablePtr table;
  std::vector<Partition> partitions;
  std::string path;
};

/// ALTER TABLE's CONCATENATE and COMPACT.
struct BoundConcatenate {
  TablePtr table;
  std::vector<Partition> partitions;
};

/// UPDATE STATISTICS FOR COLUMN.
struct BoundColumnStatistics {
  TablePtr table;
  std::vector<std::string> partitionValues;
  std::string column;
  /// Under the headings of DESCRIBE FORMATTED.
  Properties statistics;
};

/// SHOW and DESCRIBE, with what they name. The rest is in the syntax.
struct BoundShow {
  std::string database;
  TablePtr table;
  /// Empty without a PARTITION clause.
  PartialSpec spec;
  /// Where the statement needs one whole partition.
  std::optional<Partition> partition;
};

struct BoundExplain {
  std::unique_ptr<BoundStatement> statement;
  bool analyze = false;
};

/// A statement that has nothing to bind, so that its syntax says all: USE, SET, the commands of the
/// CLI, and IMPORT, which depends on the files that it reads. Also one that lint cannot see into.
struct BoundCommand {};

struct BoundStatement {
  /// A BoundQuery's rows are the result; a BoundWrite is INSERT, UPDATE, DELETE or MERGE.
  using Node = std::variant<BoundCommand, BoundQuery, BoundWrite, BoundDdl, BoundLoad,
                            BoundTruncate, BoundAnalyze, BoundRepair, BoundExport, BoundConcatenate,
                            BoundColumnStatistics, BoundShow, BoundExplain>;

  template <typename T>
  const T* as() const {
    return std::get_if<T>(&node);
  }

  /// It must outlive this.
  const ast::Statement* syntax = nullptr;
  Node node;
  ColumnTable columns;
  /// Hive rejects it: it must not run, and it changes nothing.
  bool failed = false;
};

}  // namespace hqlc
