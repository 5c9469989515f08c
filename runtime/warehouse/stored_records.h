#pragma once

#include "common/catalog/records.h"
#include "runtime/warehouse/locations.h"

// What the warehouse stores besides the catalog's records, and the bytes of them all.
namespace hqlc {

/// One change to the file system, as the journal holds it.
struct FileStep {
  /// Empty to make a folder.
  std::string from;
  std::string to;
};

/// What a statement is about to do to files.
struct Intent {
  /// It has happened once the metastore's count of commits reaches this.
  int64_t commit = 0;
  std::vector<FileStep> steps;
};

/// What one statement took from one table, database or path.
struct TrashContents {
  std::optional<Database> database;
  std::optional<Table> table;
  /// Those that were dropped or emptied.
  std::vector<Partition> partitions;
  /// From their places to the trash.
  std::vector<FileStep> moves;
};

/// For Database, Table, Storage, Partition, UserFunction, Properties, Intent and TrashContents.
template <typename Record>
std::string encodeRecord(const Record& record, const Locations& locations);
template <typename Record>
Record decodeRecord(std::string_view bytes, const Locations& locations);

}  // namespace hqlc
