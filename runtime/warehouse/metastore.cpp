#include "runtime/warehouse/metastore.h"

#include <algorithm>

#include "common/catalog/partition_name.h"
#include "runtime/warehouse/paths.h"

namespace hqlc {
namespace {

// Small pages keep a commit's writes and the log short. Partitions share their layouts, and one in
// its default place has no location, so that renaming a table touches none of them.
constexpr char kSchema[] = R"(
PRAGMA page_size = 1024;
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS commits(one INTEGER PRIMARY KEY, count);
CREATE TABLE IF NOT EXISTS databases(name PRIMARY KEY, record) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS tables(id INTEGER PRIMARY KEY, db, name, location, record,
  UNIQUE(db, name));
CREATE TABLE IF NOT EXISTS layouts(id INTEGER PRIMARY KEY, table_id, record,
  UNIQUE(table_id, record));
CREATE TABLE IF NOT EXISTS partitions(table_id, name, location, layout_id, record,
  PRIMARY KEY(table_id, name)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS partitions_elsewhere ON partitions(location) WHERE location NOT NULL;
CREATE TABLE IF NOT EXISTS column_statistics(table_id, part, name, record,
  PRIMARY KEY(table_id, part, name)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS functions(db, name, record, PRIMARY KEY(db, name)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS trash(id INTEGER PRIMARY KEY, time, cause, name, bytes, evictable,
  record);
)";

std::vector<std::string> firstColumn(Sqlite::Rows rows) {
  std::vector<std::string> texts;
  while (rows.next()) texts.emplace_back(rows.bytes(0));
  return texts;
}

template <typename Record>
std::optional<Record> firstRecord(Sqlite::Rows rows, const Locations& locations) {
  if (!rows.next()) return std::nullopt;
  return decodeRecord<Record>(rows.bytes(0), locations);
}

/// A view's partitions have no location.
std::string defaultLocation(const Table& table, std::string_view partitionName) {
  return table.storage.location.empty() ? "" : joinPath(table.storage.location, partitionName);
}

bool hasColumn(const Table& table, const Column& column) {
  return std::any_of(table.columns().begin(), table.columns().end(), [&](const Column& each) {
    return each.name == column.name && each.type == column.type;
  });
}

}  // namespace

Database defaultDatabase(const Locations& locations) {
  return {.name = "default",
          .comment = "Default Hive database",
          .location = locations.root(),
          .owner = "public",
          .ownerType = "ROLE"};
}

Metastore::Metastore(const std::string& path, bool writable, const Locations& locations)
    : locations_(locations), sql_(path, writable) {}

void Metastore::createSchema() {
  sql_.runScript(kSchema);
  if (!database("default")) putDatabase(defaultDatabase(locations_));
  sql_.commit();
}

int64_t Metastore::commitCount() const { return sql_.integer("SELECT count FROM commits"); }

void Metastore::setCommitCount(int64_t count) {
  sql_.run("REPLACE INTO commits VALUES (1, ?)", {count});
}

int64_t Metastore::idOf(std::string_view database, std::string_view name) const {
  return sql_.integer("SELECT id FROM tables WHERE db = ? AND name = ?", {database, name});
}

std::vector<std::string> Metastore::databaseNames() const {
  return firstColumn(sql_.query("SELECT name FROM databases ORDER BY name"));
}

std::optional<Database> Metastore::database(std::string_view name) const {
  return firstRecord<Database>(sql_.query("SELECT record FROM databases WHERE name = ?", {name}),
                               locations_);
}

std::vector<std::string> Metastore::tableNames(std::string_view database) const {
  return firstColumn(sql_.query("SELECT name FROM tables WHERE db = ? ORDER BY name", {database}));
}

TablePtr Metastore::table(std::string_view database, std::string_view name) const {
  auto table = firstRecord<Table>(
      sql_.query("SELECT record FROM tables WHERE db = ? AND name = ?", {database, name}),
      locations_);
  return table ? std::make_shared<const Table>(std::move(*table)) : nullptr;
}

std::vector<Partition> Metastore::readPartitions(const Table& table, Sqlite::Rows rows) const {
  std::vector<Partition> partitions;
  std::map<int64_t, Storage> layouts;
  while (rows.next()) {
    const auto [layout, isNew] = layouts.try_emplace(rows.integer(2));
    if (isNew) {
      layout->second =
          firstRecord<Storage>(
              sql_.query("SELECT record FROM layouts WHERE id = ?", {layout->first}), locations_)
              .value_or(table.storage);
    }
    Partition& partition =
        partitions.emplace_back(decodeRecord<Partition>(rows.bytes(3), locations_));
    partition.storage = layout->second;
    partition.storage.location = rows.isNull(1) ? defaultLocation(table, rows.bytes(0))
                                                : locations_.fromStored(rows.bytes(1));
  }
  return partitions;
}

std::vector<Partition> Metastore::partitions(const Table& table) const {
  return readPartitions(table, sql_.query("SELECT name, location, layout_id, record FROM partitions"
                                          " WHERE table_id = ? ORDER BY name",
                                          {idOf(table)}));
}

std::optional<Partition> Metastore::partition(const Table& table,
                                              const std::vector<std::string>& values) const {
  if (values.size() != table.partitionKeys.size()) return std::nullopt;
  std::vector<Partition> found =
      readPartitions(table, sql_.query("SELECT name, location, layout_id, record FROM partitions"
                                       " WHERE table_id = ? AND name = ?",
                                       {idOf(table), partitionName(table.partitionKeys, values)}));
  if (found.empty()) return std::nullopt;
  return std::move(found.front());
}

std::vector<UserFunction> Metastore::functions() const {
  std::vector<UserFunction> functions;
  for (const std::string& record :
       firstColumn(sql_.query("SELECT record FROM functions ORDER BY db, name"))) {
    functions.push_back(decodeRecord<UserFunction>(record, locations_));
  }
  return functions;
}

std::optional<UserFunction> Metastore::function(std::string_view database,
                                                std::string_view name) const {
  return firstRecord<UserFunction>(
      sql_.query("SELECT record FROM functions WHERE db = ? AND name = ?", {database, name}),
      locations_);
}

void Metastore::putDatabase(const Database& database) {
  sql_.run("REPLACE INTO databases VALUES (?, ?)",
           {database.name, encodeRecord(database, locations_)});
}

void Metastore::dropDatabase(std::string_view name) {
  sql_.run("DELETE FROM databases WHERE name = ?", {name});
}

void Metastore::putTable(const Table& table, const Table* previous, bool folderMoved) {
  const std::string location = locations_.toStored(table.storage.location);
  const std::string record = encodeRecord(table, locations_);
  if (previous == nullptr) {
    sql_.run("INSERT INTO tables VALUES (NULL, ?, ?, ?, ?)",
             {table.database, table.name, location, record});
    return;
  }
  const int64_t id = idOf(*previous);
  if (table.isPartitioned() && table.storage.location != previous->storage.location) {
    relocatePartitions(*previous, table.storage.location, folderMoved);
  }
  if (table.qualifiedName() != previous->qualifiedName()) {
    sql_.run("UPDATE tables SET db = ?, name = ? WHERE id = ?", {table.database, table.name, id});
  }
  sql_.run("UPDATE tables SET location = ?, record = ? WHERE id = ?", {location, record, id});
  for (const Column& column : previous->columns()) {
    if (hasColumn(table, column)) continue;
    sql_.run("DELETE FROM column_statistics WHERE table_id = ? AND name = ?", {id, column.name});
  }
}

void Metastore::relocatePartitions(const Table& previous, const std::string& location,
                                   bool folderMoved) {
  const int64_t id = idOf(previous);
  const std::string& oldFolder = previous.storage.location;
  for (const Partition& partition : partitions(previous)) {
    const std::string name = partitionName(previous.partitionKeys, partition.values);
    std::string place = partition.storage.location;
    if (folderMoved && isWithin(place, oldFolder)) {
      place = joinPath(location, relativePath(place, oldFolder));
    }
    const bool isDefault = place == joinPath(location, name);
    if (isDefault && folderMoved && isWithin(partition.storage.location, oldFolder)) continue;
    place = locations_.toStored(place);
    sql_.run("UPDATE partitions SET location = ? WHERE table_id = ? AND name = ?",
             {isDefault ? Sqlite::Argument() : place, id, name});
  }
}

void Metastore::dropTable(const Table& table) {
  const int64_t id = idOf(table);
  sql_.run("DELETE FROM tables WHERE id = ?", {id});
  sql_.run("DELETE FROM column_statistics WHERE table_id = ?", {id});
  if (!table.isPartitioned()) return;
  sql_.run("DELETE FROM partitions WHERE table_id = ?", {id});
  sql_.run("DELETE FROM layouts WHERE table_id = ?", {id});
}

int64_t Metastore::layoutId(int64_t table, Storage storage) {
  storage.location.clear();
  const std::string record = encodeRecord(storage, locations_);
  const int64_t id =
      sql_.integer("SELECT id FROM layouts WHERE table_id = ? AND record = ?", {table, record});
  return id != 0 ? id
                 : sql_.integer("INSERT INTO layouts VALUES (NULL, ?, ?) RETURNING id",
                                {table, record});
}

void Metastore::putPartition(const Table& table, const Partition& partition) {
  const int64_t id = idOf(table);
  const std::string name = partitionName(table.partitionKeys, partition.values);
  const bool isDefault = partition.storage.location == defaultLocation(table, name);
  const std::string location = locations_.toStored(partition.storage.location);
  const Partition own{.values = partition.values,
                      .properties = partition.properties,
                      .createTime = partition.createTime};
  sql_.run("REPLACE INTO partitions VALUES (?, ?, ?, ?, ?)",
           {id, name, isDefault ? Sqlite::Argument() : location, layoutId(id, partition.storage),
            encodeRecord(own, locations_)});
}

void Metastore::dropPartition(const Table& table, const std::vector<std::string>& values) {
  const int64_t id = idOf(table);
  const std::string name = partitionName(table.partitionKeys, values);
  sql_.run("DELETE FROM partitions WHERE table_id = ? AND name = ?", {id, name});
  sql_.run("DELETE FROM column_statistics WHERE table_id = ? AND part = ?", {id, name});
}

void Metastore::putFunction(const UserFunction& function) {
  sql_.run("REPLACE INTO functions VALUES (?, ?, ?)",
           {function.database, function.name, encodeRecord(function, locations_)});
}

void Metastore::dropFunction(std::string_view database, std::string_view name) {
  sql_.run("DELETE FROM functions WHERE db = ? AND name = ?", {database, name});
}

Properties Metastore::columnStatistics(const Table& table,
                                       const std::vector<std::string>& partition,
                                       std::string_view column) const {
  return firstRecord<Properties>(
             sql_.query("SELECT record FROM column_statistics"
                        " WHERE table_id = ? AND part = ? AND name = ?",
                        {idOf(table), partitionName(table.partitionKeys, partition), column}),
             locations_)
      .value_or(Properties());
}

void Metastore::putColumnStatistics(const Table& table, const std::vector<std::string>& partition,
                                    std::string_view column, const Properties& statistics) {
  sql_.run("REPLACE INTO column_statistics VALUES (?, ?, ?, ?)",
           {idOf(table), partitionName(table.partitionKeys, partition), column,
            encodeRecord(statistics, locations_)});
}

std::vector<LocationUser> Metastore::locationUsers() const {
  std::vector<LocationUser> users;
  Sqlite::Rows rows = sql_.query(
      "SELECT location, db, name, '' FROM tables UNION ALL"
      " SELECT p.location, db, t.name, p.name FROM partitions p INDEXED BY partitions_elsewhere"
      " CROSS JOIN tables t ON t.id = table_id WHERE p.location NOT NULL");
  while (rows.next()) {
    if (rows.bytes(0).empty()) continue;
    users.push_back({locations_.fromStored(rows.bytes(0)), std::string(rows.bytes(1)),
                     std::string(rows.bytes(2)), std::string(rows.bytes(3))});
  }
  return users;
}

bool Metastore::contains(const LocationUser& user) const {
  const int64_t id = idOf(user.database, user.table);
  return id != 0 && (user.partition.empty() ||
                     sql_.integer("SELECT 1 FROM partitions WHERE table_id = ? AND name = ?",
                                  {id, user.partition}) != 0);
}

std::vector<std::string> Metastore::partitionsUnder(const LocationUser& table,
                                                    std::string_view folder) const {
  const std::string end = std::string(folder) + static_cast<char>('/' + 1);
  std::vector<std::string> names =
      firstColumn(sql_.query("SELECT name FROM partitions"
                             " WHERE table_id = ? AND name >= ? AND name < ? AND location IS NULL",
                             {idOf(table.database, table.table), folder, end}));
  std::erase_if(names, [&](const std::string& name) { return !isWithin(name, folder); });
  return names;
}

}  // namespace hqlc
