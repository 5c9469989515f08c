#pragma once

#include "runtime/warehouse/file_changes.h"
#include "runtime/warehouse/guards.h"
#include "runtime/warehouse/trash.h"

namespace hqlc {

/// Every way in which a transaction removes files: through the guards, and to the trash.
class Removals {
 public:
  Removals(WarehouseState& warehouse, FileChanges& files);

  // What was dropped is out of the catalog already. These spare what they may not remove, and warn.
  void droppedDatabase(const Database& database);
  void droppedTable(const Table& table, std::vector<Partition> partitions, bool purge);
  void droppedPartition(const Table& table, Partition partition, bool purge);

  // See Transaction.
  void clear(const Table& table, const Partition* partition);
  void clearFolder(const std::string& folder);
  void checkReplaceable(const std::string& folder);
  void remove(const std::string& path, bool purge);

  /// Throws if the path is, or holds, a folder that must stay where it is.
  void requireUnprotected(const std::string& path, std::string_view action);
  /// Removes the folders above a partition's that the transaction leaves empty, as Hive does.
  void pruneAbove(const Table& table, const std::string& partitionFolder);
  void finish();

 private:
  const ProtectedFolders& protectedFolders();
  const FolderUsers& users();
  std::string entryPath(const std::string& location) const;
  /// With no entry, for good.
  void removeSparing(const std::string& path, const std::vector<LocationUser>& spared,
                     TrashEntry* entry);
  void dropFolder(const std::string& location, TrashEntry* entry);
  void emptyFolder(const std::string& folder, TrashEntry* entry);

  WarehouseState& warehouse_;
  FileChanges& files_;
  Trash trash_;
  std::optional<ProtectedFolders> protected_;
  std::optional<FolderUsers> users_;
  std::set<std::string> foldersToPrune_;
};

}  // namespace hqlc
