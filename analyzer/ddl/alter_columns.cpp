#include <fmt/format.h>

#include <algorithm>

#include "analyzer/ddl/alter.h"
#include "analyzer/ddl/constraints.h"
#include "analyzer/ddl/table_rules.h"
#include "common/catalog/storage_formats.h"
#include "common/catalog/table_properties.h"
#include "common/values/text.h"

namespace hqlc::ddl {
namespace {

/// The metastore's order, in which DECIMAL lies between the integers and FLOAT.
int wideningRank(const Type& type) {
  if (type.is(TypeKind::Decimal)) return 2 * static_cast<int>(TypeKind::BigInt) + 1;
  return 2 * static_cast<int>(type.kind());
}

/// The metastore compares only the outermost names of the two types.
bool mayChangeType(const Type& from, const Type& to) {
  if (from.kind() == to.kind() || from.is(TypeKind::Opaque) || to.is(TypeKind::Opaque)) return true;
  if (from.isNumeric() && to.isNumeric()) return wideningRank(from) < wideningRank(to);
  if (to.isText()) return from.isText() || from.isNumeric() || from.isTemporal();
  return from.isText() && to.is(TypeKind::Double);
}

void checkTypeChanges(const std::vector<Column>& before, const std::vector<Column>& after,
                      const Alteration& alter) {
  constexpr std::string_view kSetting = "hive.metastore.disallow.incompatible.col.type.changes";
  if (!alter.context.settings().flag(kSetting)) return;
  for (size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
    if (mayChangeType(before[i].type, after[i].type)) continue;
    throw Error(lateRefusal(alter.span(),
                            "Unable to alter table. The following columns have types incompatible "
                            "with the existing columns in their respective positions : " +
                                after[i].name)
                    .withHelp(fmt::format(
                        "position {} would change from {} to {}; to allow it, set {}=false", i + 1,
                        before[i].type, after[i].type, kSetting)));
  }
}

void refuseIfSchemaIsAvro(const Storage& storage, const Alteration& alter) {
  if (!hasAvroSchema(storage, alter.table->properties)) return;
  refuseLate(alter.span(),
             "Not allowed to alter schema of Avro stored table having external schema. Consider "
             "removing avro.schema.literal or avro.schema.url from table properties.");
}

/// Edits the columns of the table or of the partitions named, and with CASCADE of all partitions.
BoundDdl editColumns(const Alteration& alter, bool cascade,
                     const std::function<void(Storage&)>& edit) {
  const Table& table = *alter.table;
  if (cascade && alter.syntax.partition) {
    refuse(10300, alter.span(), "ALTER TABLE of a partition does not support CASCADE");
  }
  if (cascade && !table.isPartitioned()) {
    refuse(10410, alter.span(), "Alter table with non-partitioned table does not support cascade");
  }
  BoundDdl result = editStorage(alter, [&](Storage& storage, Properties&) {
    edit(storage);
    checkColumns(storage.columns, table.partitionKeys);
    adoptSerdeColumns(storage, table.properties, alter.span(), alter.context);
    if (!alter.syntax.partition) checkTypeChanges(table.columns(), storage.columns, alter);
  });
  if (!cascade) return result;

  const auto edited = std::make_shared<const Table>(std::get<PutTable>(result.changes[0]).table);
  for (Partition& partition : alter.context.catalog.partitions(table)) {
    partition.storage.columns = edited->columns();
    result.changes.emplace_back(PutPartition{edited, partition, edited, partition.values});
  }
  return result;
}

void checkReplaceable(const ast::alter::AddColumns& replace, const Storage& storage,
                      const Alteration& alter) {
  const std::string name = alter.table->qualifiedName();
  const SerdeKind serde = serdeKindOf(storage.serde);
  if (serde != SerdeKind::LazySimple && serde != SerdeKind::Columnar && serde != SerdeKind::Orc &&
      serde != SerdeKind::Parquet) {
    refuseLate(
        alter.span(),
        fmt::format("Replace columns is not supported for table {}. SerDe may be incompatible.",
                    name));
  }
  const bool keepsOldPartitions =
      serde == SerdeKind::Parquet && alter.table->isPartitioned() && !replace.cascade;
  if (replace.columns.size() < storage.columns.size() && evolvesSchema(alter) &&
      (serde == SerdeKind::Orc || keepsOldPartitions)) {
    refuseLate(
        alter.span(),
        fmt::format("Replacing columns cannot drop columns for table {}. SerDe may be incompatible",
                    name));
  }
}

/// Constraints follow their columns out.
void dropOrphanedConstraints(Table& table) {
  const auto isGone = [&](const std::string& name) {
    return !indexOfColumn(table.columns(), name) && !indexOfColumn(table.partitionKeys, name);
  };
  std::erase_if(table.constraints, [&](const Constraint& each) {
    return std::any_of(each.columns.begin(), each.columns.end(), isGone);
  });
}

void changeColumn(const ast::alter::ChangeColumn& change, Storage& storage,
                  const Alteration& alter) {
  std::vector<Column>& columns = storage.columns;
  const auto& skewed = storage.skew.columns;
  const std::string& oldName = change.oldName.lower;
  const auto position =
      columns.begin() + static_cast<ptrdiff_t>(requireColumn(columns, change.oldName));
  if (std::find(skewed.begin(), skewed.end(), oldName) != skewed.end()) {
    refuse(0, change.oldName.span,
           oldName +
               " is a skewed column. It's not allowed to rename skewed column or change skewed "
               "column type.");
  }
  Column column = columnOf(change.column);
  if (!column.comment) column.comment = position->comment;
  std::replace(storage.bucketColumns.begin(), storage.bucketColumns.end(), oldName, column.name);
  for (SortColumn& key : storage.sortColumns) {
    if (key.name == oldName) key.name = column.name;
  }
  if (!change.first && !change.after) {
    *position = std::move(column);
    return;
  }
  if (classifyStorage(storage) == StorageKind::Orc && evolvesSchema(alter)) {
    refuseLate(
        alter.span(),
        fmt::format("Reordering columns is not supported for table {}. SerDe may be incompatible",
                    alter.table->qualifiedName()));
  }
  columns.erase(position);
  const size_t target = change.first ? 0 : requireColumn(columns, change.after) + 1;
  columns.insert(columns.begin() + static_cast<ptrdiff_t>(target), std::move(column));
}

}  // namespace

bool evolvesSchema(const Alteration& alter) {
  return isTransactional(*alter.table) ||
         alter.context.settings().flag("hive.exec.schema.evolution");
}

BoundDdl bindAction(const ast::alter::AddColumns& add, const Alteration& alter) {
  BoundDdl result = editColumns(alter, add.cascade, [&](Storage& storage) {
    refuseIfSchemaIsAvro(storage, alter);
    if (add.replace) {
      checkReplaceable(add, storage, alter);
      storage.columns.clear();
    }
    for (const ast::ColumnDef& column : add.columns) storage.columns.push_back(columnOf(column));
  });
  if (!alter.syntax.partition) dropOrphanedConstraints(std::get<PutTable>(result.changes[0]).table);
  return result;
}

BoundDdl bindAction(const ast::alter::ChangeColumn& change, const Alteration& alter) {
  BoundDdl result = editColumns(alter, change.cascade, [&](Storage& storage) {
    refuseIfSchemaIsAvro(storage, alter);
    changeColumn(change, storage, alter);
  });
  if (alter.syntax.partition) return result;
  Table& table = std::get<PutTable>(result.changes[0]).table;
  for (Constraint& each : table.constraints) {
    std::replace(each.columns.begin(), each.columns.end(), change.oldName.lower,
                 change.column.name.lower);
  }
  addConstraints(change.constraints, table, alter.context);
  return result;
}

BoundDdl bindAction(const ast::alter::ChangePartitionColumn& change, const Alteration& alter) {
  Table table = *alter.table;
  const size_t index = requireColumn(table.partitionKeys, change.column.name);
  Column& key = table.partitionKeys[index];
  key.type = change.column.type;
  if (change.column.comment) key.comment = change.column.comment.value;
  checkColumns(table.columns(), table.partitionKeys);

  const std::string_view defaultName =
      alter.context.settings().text("hive.exec.default.partition.name");
  for (const Partition& partition : alter.context.catalog.partitions(table)) {
    const std::string& value = partition.values[index];
    if (alter.context.tolerant || value == defaultName || !parseText(key.type, value).isNull)
      continue;
    refuseLate(change.column.typeSpan,
               fmt::format("Cannot convert the partition value '{}' to {}", value, key.type));
  }
  return replaceTable(alter, std::move(table));
}

}  // namespace hqlc::ddl
