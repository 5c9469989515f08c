#pragma once

#include "runtime/warehouse/transaction.h"

// Statements that work on a table's files. Their names are bound already; what depends on files is
// checked here. Paths are as the script wrote them. The caller commits the transaction.
namespace hqlc {

/// A table, or those of its partitions that match.
struct TablePart {
  TablePtr table;
  /// For the leading partition keys, the value as the metastore keeps it, or null for any.
  std::vector<std::optional<std::string>> values;
};

struct LoadRequest {
  /// With a value for every key.
  TablePart target;
  /// A file, a folder or a glob.
  std::string path;
  bool local = false;
  bool overwrite = false;
};
void loadData(Transaction& transaction, const LoadRequest& request);

/// Naming columns sets just those to NULL.
void truncateTable(Transaction& transaction, const TablePart& part,
                   const std::vector<std::string>& columns = {});

/// CONCATENATE and COMPACT: rewrites each folder's files as one, or one for each bucket.
void concatenateFiles(Transaction& transaction, const TablePart& part);

struct AnalyzeRequest {
  TablePart target;
  bool noScan = false;
  /// Those of FOR COLUMNS; all the table's if it lists none.
  std::vector<std::string> columns;
};
void analyzeTable(Transaction& transaction, const AnalyzeRequest& request);

struct RepairRequest {
  TablePart target;
  /// With neither, MSCK only reports.
  bool addPartitions = false;
  bool dropPartitions = false;
};
/// MSCK. Gives the lines that Hive prints.
std::vector<std::string> repairTable(Transaction& transaction, const RepairRequest& request);

struct ExportRequest {
  TablePart source;
  std::string path;
  bool metadataOnly = false;
};
void exportTable(Transaction& transaction, const ExportRequest& request);

/// Not bound, since the table is described by the exported files.
struct ImportRequest {
  std::string path;
  bool external = false;
  /// Empty for the current database and the exported name.
  std::string database;
  std::string table;
  /// Keys in lower case.
  Properties partition;
  std::string location;
};
void importTable(Transaction& transaction, const ImportRequest& request);

}  // namespace hqlc
