#include "server/metastore/records.h"

#include "common/catalog/table_properties.h"
#include "common/diagnostic.h"
#include "common/strings.h"

namespace hqlc::server {
namespace {

/// The protocol numbers them from 1.
constexpr std::string_view kOwnerTypes[] = {"USER", "ROLE", "GROUP"};

using WireProperties = std::map<std::string, std::string>;

WireProperties toWire(const Properties& properties) {
  return {properties.begin(), properties.end()};
}
Properties fromWire(const WireProperties& wire) { return {wire.begin(), wire.end()}; }

std::vector<Column> fromWire(const std::vector<hms::FieldSchema>& fields) {
  std::vector<Column> columns;
  for (const hms::FieldSchema& field : fields) {
    const std::optional<Type> type = Type::parse(field.type);
    if (!type) fail("the column {} has the unknown type {}", field.name, field.type);
    columns.push_back({toLower(field.name), *type,
                       field.__isset.comment ? std::optional(field.comment) : std::nullopt});
  }
  return columns;
}

hms::StorageDescriptor toWire(const Storage& storage) {
  hms::StorageDescriptor wire;
  wire.columns = server::toWire(storage.columns);
  if (!storage.location.empty()) wire.__set_location(storage.location);
  if (!storage.inputFormat.empty()) wire.__set_inputFormat(storage.inputFormat);
  if (!storage.outputFormat.empty()) wire.__set_outputFormat(storage.outputFormat);
  if (!storage.serde.empty()) wire.serde.__set_className(storage.serde);
  wire.serde.parameters = toWire(storage.serdeProperties);
  wire.bucketCount = storage.bucketCount;
  wire.bucketColumns = storage.bucketColumns;
  for (const SortColumn& key : storage.sortColumns) {
    hms::Order& order = wire.sortColumns.emplace_back();
    order.column = key.name;
    order.ascending = key.descending ? 0 : 1;
  }
  wire.skew.columns = storage.skew.columns;
  wire.skew.values = storage.skew.values;
  wire.storedAsDirectories = storage.skew.storedAsDirectories;
  return wire;
}

Storage fromWire(const hms::StorageDescriptor& wire) {
  Storage storage{.columns = fromWire(wire.columns),
                  .location = wire.location,
                  .inputFormat = wire.inputFormat,
                  .outputFormat = wire.outputFormat,
                  .serde = wire.serde.className,
                  .serdeProperties = fromWire(wire.serde.parameters),
                  .bucketCount = wire.bucketColumns.empty() ? -1 : wire.bucketCount,
                  .skew = {wire.skew.columns, wire.skew.values, wire.storedAsDirectories}};
  for (const std::string& name : wire.bucketColumns) storage.bucketColumns.push_back(toLower(name));
  for (const hms::Order& order : wire.sortColumns)
    storage.sortColumns.push_back({toLower(order.column), order.ascending == 0});
  return storage;
}

TableKind kindOf(const std::string& type, const Properties& properties) {
  using enum TableKind;
  // Clients make a table external by this property, and leave its type to the metastore.
  if (type.empty() || type == tableTypeName(Managed))
    return isPropertyTrue(properties, "EXTERNAL") ? External : Managed;
  if (type == tableTypeName(External))
    return equalsIgnoreCase(lookup(properties, "EXTERNAL").value_or(""), "false") ? Managed
                                                                                  : External;
  if (type == tableTypeName(View)) return View;
  if (type == tableTypeName(MaterializedView)) return MaterializedView;
  fail("tables of the type {} are not supported", type);
}

}  // namespace

std::vector<hms::FieldSchema> toWire(const std::vector<Column>& columns) {
  std::vector<hms::FieldSchema> fields;
  for (const Column& column : columns) {
    hms::FieldSchema& field = fields.emplace_back();
    field.name = column.name;
    field.type = column.type.toString();
    if (column.comment) field.__set_comment(*column.comment);
  }
  return fields;
}

hms::Database toWire(const Database& database) {
  hms::Database wire;
  wire.name = database.name;
  if (!database.comment.empty()) wire.__set_description(database.comment);
  wire.location = database.location;
  wire.parameters = toWire(database.properties);
  wire.owner = database.owner;
  for (int i = 0; i < std::ssize(kOwnerTypes); ++i) {
    if (database.ownerType == kOwnerTypes[i]) wire.ownerType = i + 1;
  }
  return wire;
}

hms::Table toWire(const Table& table) {
  hms::Table wire;
  wire.name = table.name;
  wire.database = table.database;
  wire.owner = table.owner;
  wire.createTime = static_cast<int32_t>(table.createTime);
  wire.storage = toWire(table.storage);
  wire.partitionKeys = toWire(table.partitionKeys);
  wire.parameters = toWire(table.properties);
  if (!table.viewOriginalText.empty()) wire.__set_viewOriginalText(table.viewOriginalText);
  if (!table.viewExpandedText.empty()) wire.__set_viewExpandedText(table.viewExpandedText);
  wire.type = tableTypeName(table.kind);
  return wire;
}

hms::Partition toWire(const Table& table, const Partition& partition) {
  hms::Partition wire;
  wire.values = partition.values;
  wire.database = table.database;
  wire.table = table.name;
  wire.createTime = static_cast<int32_t>(partition.createTime);
  wire.storage = toWire(partition.storage);
  wire.parameters = toWire(partition.properties);
  return wire;
}

Database fromWire(const hms::Database& wire) {
  Database database{.name = toLower(wire.name),
                    .comment = wire.description,
                    .location = wire.location,
                    .owner = wire.owner,
                    .properties = fromWire(wire.parameters)};
  if (wire.ownerType >= 1 && wire.ownerType <= std::ssize(kOwnerTypes))
    database.ownerType = kOwnerTypes[wire.ownerType - 1];
  return database;
}

Table fromWire(const hms::Table& wire) {
  Table table{.database = toLower(wire.database),
              .name = toLower(wire.name),
              .storage = fromWire(wire.storage),
              .partitionKeys = fromWire(wire.partitionKeys),
              .properties = fromWire(wire.parameters),
              .viewOriginalText = wire.viewOriginalText,
              .viewExpandedText = wire.viewExpandedText,
              .owner = wire.owner,
              .createTime = wire.createTime};
  table.kind = kindOf(wire.type, table.properties);
  return table;
}

Partition fromWire(const hms::Partition& wire) {
  return {wire.values, fromWire(wire.storage), fromWire(wire.parameters), wire.createTime};
}

}  // namespace hqlc::server
