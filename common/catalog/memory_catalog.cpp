#include "common/catalog/memory_catalog.h"

#include <algorithm>
#include <utility>

#include "common/overloaded.h"

namespace hqlc {
namespace {

std::pair<std::string, std::string> keyOf(std::string_view database, std::string_view name) {
  return {std::string(database), std::string(name)};
}

std::pair<std::string, std::string> keyOf(const Table& table) {
  return {table.database, table.name};
}

/// Orders as the partitions' names do, in which a slash follows each value.
bool precedes(const Partition& a, const Partition& b) {
  for (size_t i = 0; i + 1 < a.values.size(); ++i) {
    if (a.values[i] != b.values[i]) return a.values[i] + '/' < b.values[i] + '/';
  }
  return a.values.back() < b.values.back();
}

void include(std::set<std::string>& names, const std::string& name, bool exists) {
  if (exists) {
    names.insert(name);
  } else {
    names.erase(name);
  }
}

}  // namespace

MemoryCatalog::MemoryCatalog(const Catalog* base) : base_(base) {
  if (base_ == nullptr) databases_["default"] = Database{.name = "default"};
}

void MemoryCatalog::apply(const CatalogChange& change) {
  std::visit(
      Overloaded{
          [&](const PutDatabase& put) { putDatabase(put.database); },
          [&](const DropDatabase& drop) { databases_[drop.name].reset(); },
          [&](const PutTable& put) { putTable(put); },
          [&](const DropTable& drop) { dropTable(*drop.table); },
          [&](const PutPartition& put) {
            if (put.previousTable) {
              entryOf(put.previousTable).partitions[put.previousValues].reset();
            }
            entryOf(put.table).partitions[put.partition.values] = put.partition;
          },
          [&](const DropPartition& drop) { entryOf(drop.table).partitions[drop.values].reset(); },
          [&](const PutFunction& put) {
            functions_[{put.function.database, put.function.name}] = put.function;
          },
          [&](const DropFunction& drop) { functions_[{drop.database, drop.name}].reset(); },
      },
      change);
}

void MemoryCatalog::putDatabase(const Database& record) {
  if (!database(record.name)) completeDatabases_.insert(record.name);
  databases_[record.name] = record;
}

void MemoryCatalog::putTable(const PutTable& change) {
  auto table = std::make_shared<const Table>(change.table);
  if (table->temporary) {
    if (change.previous) temporaryTables_.erase(keyOf(*change.previous));
    temporaryTables_[keyOf(*table)] = table;
    return;
  }
  TableEntry entry = change.previous ? std::exchange(entryOf(change.previous), {}) : TableEntry{};
  entry.table = table;
  tables_[keyOf(*table)] = std::move(entry);
}

void MemoryCatalog::dropTable(const Table& table) {
  if (table.temporary) {
    temporaryTables_.erase(keyOf(table));
  } else {
    tables_[keyOf(table)] = {};
  }
}

MemoryCatalog::TableEntry& MemoryCatalog::entryOf(const TablePtr& table) {
  const TableEntry untouched{.table = table, .inherited = base_ ? table : nullptr};
  return tables_.try_emplace(keyOf(*table), untouched).first->second;
}

std::vector<TablePtr> MemoryCatalog::temporaryTables() const {
  std::vector<TablePtr> tables;
  tables.reserve(temporaryTables_.size());
  for (const auto& [key, table] : temporaryTables_) tables.push_back(table);
  return tables;
}

std::vector<std::string> MemoryCatalog::databaseNames() const {
  std::set<std::string> names;
  if (base_) {
    for (std::string& name : base_->databaseNames()) names.insert(std::move(name));
  }
  for (const auto& [name, record] : databases_) include(names, name, record.has_value());
  return {names.begin(), names.end()};
}

std::optional<Database> MemoryCatalog::database(std::string_view name) const {
  if (const auto found = databases_.find(name); found != databases_.end()) return found->second;
  return base_ ? base_->database(name) : std::nullopt;
}

std::vector<std::string> MemoryCatalog::tableNames(std::string_view database) const {
  std::set<std::string> names;
  if (base_) {
    for (std::string& name : base_->tableNames(database)) names.insert(std::move(name));
  }
  for (auto at = tables_.lower_bound(keyOf(database, ""));
       at != tables_.end() && at->first.first == database; ++at) {
    include(names, at->first.second, at->second.table != nullptr);
  }
  for (const auto& [key, table] : temporaryTables_) {
    if (key.first == database) names.insert(key.second);
  }
  return {names.begin(), names.end()};
}

TablePtr MemoryCatalog::table(std::string_view database, std::string_view name) const {
  const auto found = temporaryTables_.find(keyOf(database, name));
  return found != temporaryTables_.end() ? found->second : permanentTable(database, name);
}

TablePtr MemoryCatalog::permanentTable(std::string_view database, std::string_view name) const {
  const auto found = tables_.find(keyOf(database, name));
  if (found != tables_.end()) return found->second.table;
  return base_ ? base_->table(database, name) : nullptr;
}

std::vector<Partition> MemoryCatalog::partitions(const Table& table) const {
  std::vector<Partition> result;
  if (table.temporary) return result;
  const auto found = tables_.find(keyOf(table));
  if (found == tables_.end()) return base_ ? base_->partitions(table) : result;

  const TableEntry& entry = found->second;
  if (entry.inherited) result = base_->partitions(*entry.inherited);
  std::erase_if(result,
                [&](const Partition& each) { return entry.partitions.contains(each.values); });
  for (const auto& [values, partition] : entry.partitions) {
    if (partition) result.push_back(*partition);
  }
  std::sort(result.begin(), result.end(), precedes);
  return result;
}

std::optional<Partition> MemoryCatalog::partition(const Table& table,
                                                  const std::vector<std::string>& values) const {
  if (table.temporary) return std::nullopt;
  const auto found = tables_.find(keyOf(table));
  if (found == tables_.end()) return base_ ? base_->partition(table, values) : std::nullopt;

  const TableEntry& entry = found->second;
  if (const auto own = entry.partitions.find(values); own != entry.partitions.end()) {
    return own->second;
  }
  return entry.inherited ? base_->partition(*entry.inherited, values) : std::nullopt;
}

std::vector<UserFunction> MemoryCatalog::functions() const {
  auto merged = functions_;
  if (base_) {
    for (const UserFunction& each : base_->functions()) {
      merged.try_emplace({each.database, each.name}, each);
    }
  }
  for (const UserFunction& each : declared_) merged.try_emplace({each.database, each.name}, each);
  std::vector<UserFunction> result;
  for (auto& [key, function] : merged) {
    if (function) result.push_back(std::move(*function));
  }
  return result;
}

std::optional<UserFunction> MemoryCatalog::function(std::string_view database,
                                                    std::string_view name) const {
  const auto found = functions_.find(keyOf(database, name));
  std::optional<UserFunction> result;
  if (found != functions_.end()) {
    result = found->second;
  } else if (base_) {
    result = base_->function(database, name);
  }
  if (result && result->javaClass.empty()) return result;  // A macro.
  for (const UserFunction& declared : declared_) {
    if (!result && declared.name == name && declared.database == database) return declared;
    if (result && (declared.name == name || declared.javaClass == result->javaClass)) {
      result->body = declared.body;
      result->parameters = declared.parameters;
      break;
    }
  }
  return result;
}

bool MemoryCatalog::isKnownAbsent(std::string_view database, std::string_view table) const {
  const auto record = databases_.find(database);
  if (record != databases_.end() && !record->second) return true;
  if (completeDatabases_.contains(database) || tables_.contains(keyOf(database, table)))
    return true;
  return base_ != nullptr && base_->isKnownAbsent(database, table);
}

}  // namespace hqlc
