#pragma once

#include "analyzer/bound_statement.h"
#include "runtime/table_access.h"
#include "runtime/warehouse/transaction.h"

// Statements that work on a table's files. What depends only on the catalog was checked in binding;
// what depends on files is checked here. The caller commits the transaction.
namespace hqlc {

/// Binds and runs an INSERT in the current transaction, with every partition key free to be
/// dynamic.
using InsertRunner = std::function<void(const std::string& sql)>;

/// As in Hive 3, files that cannot simply be moved in are read and inserted: those for a bucketed
/// table, in subfolders, or for a partitioned table when `partitionValues` is empty.
void loadData(Transaction& transaction, const BoundLoad& load, const ast::Load& syntax,
              const InsertRunner& insert);

void truncateTable(Transaction& transaction, const BoundTruncate& truncate);

/// CONCATENATE and COMPACT: rewrites the files of the table, or of each of these partitions, as one
/// file, or one for each bucket.
void concatenateFiles(Transaction& transaction, const TablePtr& table,
                      const std::vector<Partition>& partitions);

void analyzeTable(Transaction& transaction, const BoundAnalyze& analyze);
/// What ANALYZE would store for a column of a primitive type.
Properties measureColumn(TableAccess& tables, const Table& table, const Storage& storage,
                         size_t column);

/// MSCK. Gives the lines that Hive prints.
std::vector<std::string> repairTable(Transaction& transaction, const BoundRepair& repair,
                                     const ast::Msck& syntax);

void exportTable(Transaction& transaction, const BoundExport& bound, const ast::Export& syntax);
void importTable(Transaction& transaction, const ast::Import& syntax);

}  // namespace hqlc
