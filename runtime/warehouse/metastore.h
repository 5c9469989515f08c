#pragma once

#include "common/catalog/catalog.h"
#include "runtime/warehouse/sqlite.h"
#include "runtime/warehouse/stored_records.h"

namespace hqlc {

/// A table, or a partition that is not in its default place.
struct LocationUser {
  std::string location;
  std::string database;
  std::string table;
  /// The partition's name, or empty.
  std::string partition;
};

/// The database that every warehouse has.
Database defaultDatabase(const Locations& locations);

/// The catalog's records in SQLite. It knows nothing of files or locks.
class Metastore : public Catalog {
 public:
  Metastore(const std::string& path, bool writable, const Locations& locations);

  /// Does nothing the second time.
  void createSchema();
  Sqlite& sql() const { return sql_; }

  /// How many statements have moved files.
  int64_t commitCount() const;
  void setCommitCount(int64_t count);

  std::vector<std::string> databaseNames() const override;
  std::optional<Database> database(std::string_view name) const override;
  std::vector<std::string> tableNames(std::string_view database) const override;
  TablePtr table(std::string_view database, std::string_view name) const override;
  std::vector<Partition> partitions(const Table& table) const override;
  std::optional<Partition> partition(const Table& table,
                                     const std::vector<std::string>& values) const override;
  std::vector<UserFunction> functions() const override;
  std::optional<UserFunction> function(std::string_view database,
                                       std::string_view name) const override;

  void putDatabase(const Database& database);
  void dropDatabase(std::string_view name);
  /// If the location changes, the partitions stay where they are unless `folderMoved`.
  void putTable(const Table& table, const Table* previous, bool folderMoved);
  /// With its partitions.
  void dropTable(const Table& table);
  void putPartition(const Table& table, const Partition& partition);
  void dropPartition(const Table& table, const std::vector<std::string>& values);
  void putFunction(const UserFunction& function);
  void dropFunction(std::string_view database, std::string_view name);

  Properties columnStatistics(const Table& table, const std::vector<std::string>& partition,
                              std::string_view column) const;
  void putColumnStatistics(const Table& table, const std::vector<std::string>& partition,
                           std::string_view column, const Properties& statistics);

  std::vector<LocationUser> locationUsers() const;
  bool contains(const LocationUser& user) const;
  /// The names that are `folder` or lie below it, of the table's partitions in default places.
  std::vector<std::string> partitionsUnder(const LocationUser& table,
                                           std::string_view folder) const;

 private:
  /// 0 if there is no such table.
  int64_t idOf(std::string_view database, std::string_view name) const;
  int64_t idOf(const Table& table) const { return idOf(table.database, table.name); }
  int64_t layoutId(int64_t table, Storage storage);
  std::vector<Partition> readPartitions(const Table& table, Sqlite::Rows rows) const;
  void relocatePartitions(const Table& previous, const std::string& location, bool folderMoved);

  const Locations& locations_;
  mutable Sqlite sql_;
};

}  // namespace hqlc
