#pragma once

#include "runtime/warehouse/warehouse.h"

namespace hqlc {

class FileChanges;

/// The changes of one statement, which happen wholly or not at all. Make it before binding, outside
/// any ReadScope: from its first use of the warehouse it holds the one writer's turn.
/// The catalog shows a change at once; files stay as they were until `commit`.
class Transaction {
 public:
  explicit Transaction(Warehouse& warehouse);
  /// Drops whatever was not committed.
  ~Transaction();
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  /// Records the change and makes, moves or trashes folders to match, as Hive's metastore does.
  /// A location may be as the script wrote it; an empty one gets the default place. A new record
  /// gets its owner and times if it has none. A managed table or partition that is renamed keeps
  /// its old location in the change, and is moved here.
  void apply(const CatalogChange& change);
  /// Adds to what `Warehouse::columnStatistics` gives.
  void putColumnStatistics(const Table& table, const std::vector<std::string>& partition,
                           std::string_view column, const Properties& statistics);
  /// Sends the files of a table, or of one of its partitions, to the trash. Its folder stays.
  void clear(const Table& table, const Partition* partition);
  /// The same for a folder that is no table's; throws if the folder may not be replaced.
  void clearFolder(const std::string& path);
  /// Throws as `clearFolder` would, before any work is done.
  void checkReplaceable(const std::string& path);
  /// Sends a file or folder to the trash; throws if it may not be removed.
  void remove(const std::string& path, bool purge);
  /// Moves a file or folder; throws if it must stay where it is.
  void move(const std::string& from, const std::string& to);

  /// Stages and moves files. It, and the functions above, take real paths.
  FileChanges& files();
  /// The table as this transaction has left it, with its location and latest statistics.
  TablePtr current(const Table& table) const;
  /// The real path of a qualified location.
  std::string folderOf(const std::string& location) const;
  /// The record that a new partition of the table gets, in its default place.
  static Partition newPartition(const Table& table, std::vector<std::string> values);
  Warehouse& warehouse() const { return warehouse_; }
  const Session& session() const;

  /// Durable on return.
  void commit();

 private:
  struct State;
  Warehouse& warehouse_;
  std::unique_ptr<State> state_;
};

}  // namespace hqlc
