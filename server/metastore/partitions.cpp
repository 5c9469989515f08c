#include <algorithm>

#include "common/catalog/partition_name.h"
#include "common/diagnostic.h"
#include "runtime/warehouse/transaction.h"
#include "server/metastore/methods.h"
#include "server/metastore/partition_filter.h"
#include "server/metastore/records.h"

namespace hqlc::server::metastore {
namespace {

void requireAllValues(const Table& table, const Names& values) {
  if (values.empty() || values.size() != table.partitionKeys.size() ||
      std::find(values.begin(), values.end(), "") != values.end()) {
    fail("a partition of {} needs a value for each of its {} keys", table.qualifiedName(),
         table.partitionKeys.size());
  }
}

Partition requirePartition(const Warehouse& warehouse, const Table& table, const Names& values) {
  requireAllValues(table, values);
  std::optional<Partition> partition = warehouse.catalog().partition(table, values);
  if (!partition)
    throw Refusal(Fault::NoSuchObject,
                  "there is no partition " + partitionName(table.partitionKeys, values));
  return std::move(*partition);
}

hms::Partition published(const Warehouse& warehouse, const Table& table,
                         const Partition& partition) {
  hms::Partition wire = toWire(table, partition);
  publishLocation(warehouse, wire.storage.location);
  return wire;
}

std::vector<hms::Partition> published(const Warehouse& warehouse, const Table& table,
                                      const std::vector<Partition>& partitions) {
  std::vector<hms::Partition> wires;
  wires.reserve(partitions.size());
  for (const Partition& partition : partitions)
    wires.push_back(published(warehouse, table, partition));
  return wires;
}

std::vector<Partition> select(const Warehouse& warehouse, const Table& table,
                              const PartitionTest& test, int16_t limit) {
  std::vector<Partition> partitions = warehouse.catalog().partitions(table);
  std::erase_if(partitions, [&](const Partition& partition) { return !test(partition.values); });
  if (limit >= 0 && std::ssize(partitions) > limit) partitions.resize(limit);
  return partitions;
}

PartitionTest startsWith(const Names& prefix) {
  return [&prefix](const Names& values) {
    return prefix.size() <= values.size() &&
           std::equal(prefix.begin(), prefix.end(), values.begin(),
                      [](Name wanted, Name value) { return wanted.empty() || wanted == value; });
  };
}

void requireUnused(const Warehouse& warehouse, const Table& table, const Names& values,
                   Fault fault) {
  if (warehouse.catalog().partition(table, values))
    throw Refusal(fault, "Partition already exists: " + partitionName(table.partitionKeys, values));
}

void replace(Transaction& transaction, const TablePtr& table, const Names& values,
             const hms::Partition& wire) {
  const Warehouse& warehouse = transaction.warehouse();
  const Partition previous = requirePartition(warehouse, *table, values);
  Partition partition = fromWire(wire);
  requireAllValues(*table, partition.values);
  if (partition.values != values)
    requireUnused(warehouse, *table, partition.values, Fault::Invalid);
  restoreLocation(warehouse, partition.storage.location, previous.storage.location);
  transaction.apply(PutPartition{table, partition, table, values});
}

}  // namespace

hms::Partition getPartition(Warehouse& warehouse, Name database, Name table, const Names& values) {
  const ReadScope scope(warehouse);
  const TablePtr owner = requireTable(warehouse, database, table);
  return published(warehouse, *owner, requirePartition(warehouse, *owner, values));
}

std::vector<hms::Partition> allPartitions(Warehouse& warehouse, Name database, Name table,
                                          int16_t limit) {
  return partitionsByPrefix(warehouse, database, table, {}, limit);
}

std::vector<hms::Partition> partitionsByPrefix(Warehouse& warehouse, Name database, Name table,
                                               const Names& prefix, int16_t limit) {
  const ReadScope scope(warehouse);
  const TablePtr owner = requireTable(warehouse, database, table);
  return published(warehouse, *owner, select(warehouse, *owner, startsWith(prefix), limit));
}

std::vector<hms::Partition> partitionsByFilter(Warehouse& warehouse, Name database, Name table,
                                               Name filter, int16_t limit) {
  const ReadScope scope(warehouse);
  const TablePtr owner = requireTable(warehouse, database, table);
  return published(
      warehouse, *owner,
      select(warehouse, *owner, parsePartitionFilter(filter, owner->partitionKeys), limit));
}

std::vector<hms::Partition> partitionsByNames(Warehouse& warehouse, Name database, Name table,
                                              const Names& names) {
  const ReadScope scope(warehouse);
  const TablePtr owner = requireTable(warehouse, database, table);
  std::vector<hms::Partition> wires;
  for (const std::string& name : names) {
    const auto values = parsePartitionName(owner->partitionKeys, name);
    if (!values || values->size() != owner->partitionKeys.size()) continue;
    if (const auto partition = warehouse.catalog().partition(*owner, *values))
      wires.push_back(published(warehouse, *owner, *partition));
  }
  return wires;
}

Names allPartitionNames(Warehouse& warehouse, Name database, Name table, int16_t limit) {
  return partitionNamesByPrefix(warehouse, database, table, {}, limit);
}

Names partitionNamesByPrefix(Warehouse& warehouse, Name database, Name table, const Names& prefix,
                             int16_t limit) {
  const ReadScope scope(warehouse);
  const TablePtr owner = requireTable(warehouse, database, table);
  Names names;
  for (const Partition& partition : select(warehouse, *owner, startsWith(prefix), limit)) {
    names.push_back(partitionName(owner->partitionKeys, partition.values));
  }
  return names;
}

hms::PartitionsResult addPartitionsByRequest(Warehouse& warehouse,
                                             const hms::AddPartitionsRequest& request) {
  Transaction transaction(warehouse);
  hms::PartitionsResult added;
  const TablePtr table = requireTable(warehouse, request.database, request.table);
  for (const hms::Partition& wire : request.partitions) {
    if (wire.database != request.partitions[0].database ||
        wire.table != request.partitions[0].table)
      fail("the partitions of one call must be of one table");
    requireAllValues(*table, wire.values);
    if (request.ifNotExists && warehouse.catalog().partition(*table, wire.values)) continue;
    requireUnused(warehouse, *table, wire.values, Fault::AlreadyExists);
    const Partition usual = Transaction::newPartition(*table, wire.values);
    Partition partition = fromWire(wire);
    if (partition.storage.columns.empty()) partition.storage.columns = table->columns();
    restoreLocation(warehouse, partition.storage.location, usual.storage.location);
    transaction.apply(PutPartition{table, partition});
    added.partitions.push_back(
        published(warehouse, *table, requirePartition(warehouse, *table, wire.values)));
  }
  transaction.commit();
  return added;
}

int32_t addPartitions(Warehouse& warehouse, const std::vector<hms::Partition>& wires) {
  if (wires.empty()) return 0;
  hms::AddPartitionsRequest request;
  request.database = wires[0].database;
  request.table = wires[0].table;
  request.partitions = wires;
  return static_cast<int32_t>(addPartitionsByRequest(warehouse, request).partitions.size());
}

hms::Partition addPartition(Warehouse& warehouse, const hms::Partition& wire) {
  addPartitions(warehouse, {wire});
  return getPartition(warehouse, wire.database, wire.table, wire.values);
}

void alterPartition(Warehouse& warehouse, Name database, Name table, const hms::Partition& wire) {
  renamePartition(warehouse, database, table, wire.values, wire);
}

void alterPartitions(Warehouse& warehouse, Name database, Name table,
                     const std::vector<hms::Partition>& wires) {
  Transaction transaction(warehouse);
  const TablePtr owner = requireTable(warehouse, database, table);
  for (const hms::Partition& wire : wires) replace(transaction, owner, wire.values, wire);
  transaction.commit();
}

void renamePartition(Warehouse& warehouse, Name database, Name table, const Names& values,
                     const hms::Partition& wire) {
  Transaction transaction(warehouse);
  replace(transaction, requireTable(warehouse, database, table), values, wire);
  transaction.commit();
}

bool dropPartition(Warehouse& warehouse, Name database, Name table, const Names& values,
                   bool deleteData, const hms::EnvironmentContext& context) {
  Transaction transaction(warehouse);
  const TablePtr owner = requireTable(warehouse, database, table);
  requirePartition(warehouse, *owner, values);
  transaction.apply(
      DropPartition{forDropping(owner, deleteData), values, asksFor(context, "ifPurge")});
  transaction.commit();
  return true;
}

}  // namespace hqlc::server::metastore
