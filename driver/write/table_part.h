#pragma once

#include "runtime/warehouse/table_writer.h"

// Putting files into a table, for every statement that does.
namespace hqlc {

/// An unpartitioned table, or one partition, which need not exist yet.
class TablePart {
 public:
  /// `values` is empty for an unpartitioned table. The table is as the catalog has it now.
  TablePart(Transaction& transaction, TablePtr table, const std::vector<std::string>& values);

  const Table& table() const { return *table_; }
  bool exists() const { return !table_->isPartitioned() || existed_; }
  const std::vector<std::string>& values() const { return partition_.values; }
  const Storage& storage() const { return partition_.storage; }
  Properties& properties() { return partition_.properties; }
  /// A real path.
  const std::string& folder() const { return folder_; }
  /// Its data files before the statement.
  std::vector<FileInfo> files() const;

  /// Sends its files to the trash. A partition takes on the table's format and buckets, but as in
  /// Hive keeps its own columns.
  void overwrite();
  /// Sends its files to the trash, and keeps its format.
  void clear();
  /// Moves the files in, as NAME_copy_N where a name is taken. `rows` is how many they hold.
  void add(const std::vector<NewFile>& files, std::optional<uint64_t> rows);
  /// Updates the statistics, if the contents changed, and puts the record in the catalog.
  void save();

  /// How rows that are to be added must be written.
  Storage storageForWriting(bool afterOverwrite) const;

 private:
  Transaction& transaction_;
  TablePtr table_;
  /// For an unpartitioned table, its storage and properties.
  Partition partition_;
  bool existed_ = false;
  std::string folder_;
  bool contentsChanged_ = false;
  std::optional<uint64_t> rows_;
};

/// The unpartitioned table itself, or else each of the partitions.
std::vector<TablePart> partsOf(Transaction& transaction, const TablePtr& table,
                               const std::vector<Partition>& partitions);

}  // namespace hqlc
