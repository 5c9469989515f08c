#pragma once

#include <map>
#include <set>

#include "common/catalog/catalog.h"

namespace hqlc {

/// Changes held in memory over a catalog that they never touch: what lint and explain see of a
/// script's DDL.
class MemoryCatalog : public Catalog {
 public:
  /// With no base there is only the database `default`, and a name that is not found may exist all
  /// the same, unless it was dropped or its database was made here.
  explicit MemoryCatalog(const Catalog* base = nullptr);

  void apply(const CatalogChange& change);
  /// Notes that the database may hold tables that are not known, as after IF NOT EXISTS in lint.
  void markIncomplete(const std::string& database) { completeDatabases_.erase(database); }
  /// A function that the project declares: it exists with no CREATE FUNCTION, and lends its body to
  /// any Java function of the same name or class.
  void declare(UserFunction function) { declared_.push_back(std::move(function)); }

  std::vector<std::string> databaseNames() const override;
  std::optional<Database> database(std::string_view name) const override;
  std::vector<std::string> tableNames(std::string_view database) const override;
  TablePtr table(std::string_view database, std::string_view name) const override;
  /// What `table` would give if there were no temporary tables.
  TablePtr permanentTable(std::string_view database, std::string_view name) const;
  std::vector<TablePtr> temporaryTables() const;
  std::vector<Partition> partitions(const Table& table) const override;
  std::optional<Partition> partition(const Table& table,
                                     const std::vector<std::string>& values) const override;
  std::vector<UserFunction> functions() const override;
  std::optional<UserFunction> function(std::string_view database,
                                       std::string_view name) const override;
  /// With an empty table name, asks about the database.
  bool isKnownAbsent(std::string_view database, std::string_view table) const override;

 private:
  using Key = std::pair<std::string, std::string>;

  /// In every map, an empty value hides what the base has.
  struct TableEntry {
    TablePtr table;
    /// The base's table whose partitions show through, under its name there.
    TablePtr inherited;
    std::map<std::vector<std::string>, std::optional<Partition>> partitions;
  };

  void putDatabase(const Database& database);
  void putTable(const PutTable& change);
  void dropTable(const Table& table);
  TableEntry& entryOf(const TablePtr& table);

  const Catalog* base_;
  std::map<std::string, std::optional<Database>, std::less<>> databases_;
  std::set<std::string, std::less<>> completeDatabases_;
  std::map<Key, TableEntry> tables_;
  std::map<Key, TablePtr> temporaryTables_;
  std::map<Key, std::optional<UserFunction>> functions_;
  std::vector<UserFunction> declared_;
};

}  // namespace hqlc
