#pragma once

#include <variant>

#include "common/catalog/records.h"

namespace hqlc {

/// What names mean. Lists come sorted by name.
class Catalog {
 public:
  virtual ~Catalog() = default;

  virtual std::vector<std::string> databaseNames() const = 0;
  virtual std::optional<Database> database(std::string_view name) const = 0;
  virtual std::vector<std::string> tableNames(std::string_view database) const = 0;
  /// Null if there is none. A temporary table hides a permanent one.
  virtual TablePtr table(std::string_view database, std::string_view name) const = 0;
  virtual std::vector<Partition> partitions(const Table& table) const = 0;
  virtual std::optional<Partition> partition(const Table& table,
                                             const std::vector<std::string>& values) const = 0;
  virtual std::vector<UserFunction> functions() const = 0;
  /// An empty database asks for a temporary function or a macro.
  virtual std::optional<UserFunction> function(std::string_view database,
                                               std::string_view name) const = 0;
  /// False if a name that was not found may exist all the same, as when lint sees part of a
  /// project.
  virtual bool isKnownAbsent(std::string_view database, std::string_view table) const {
    return true;
  }
};

// Every DDL statement binds to a list of these, already checked against the catalog. Lint applies
// them to memory; a run applies them to the warehouse, which moves and removes files to match.

struct PutDatabase {
  Database database;
};
/// Its tables and functions are dropped by earlier changes.
struct DropDatabase {
  std::string name;
};
struct PutTable {
  Table table;
  /// What it replaces, perhaps under another name; null for a new table.
  TablePtr previous;
};
struct DropTable {
  TablePtr table;
  bool purge = false;
};
struct PutPartition {
  TablePtr table;
  Partition partition;
  /// What it replaces: itself, or the partition that is renamed or exchanged. Null for a new one.
  TablePtr previousTable;
  std::vector<std::string> previousValues;
};
struct DropPartition {
  TablePtr table;
  std::vector<std::string> values;
  bool purge = false;
};
struct PutFunction {
  UserFunction function;
};
struct DropFunction {
  std::string database;
  std::string name;
};

using CatalogChange = std::variant<PutDatabase, DropDatabase, PutTable, DropTable, PutPartition,
                                   DropPartition, PutFunction, DropFunction>;

}  // namespace hqlc
