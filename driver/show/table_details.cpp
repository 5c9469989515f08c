#include <fmt/format.h>

#include "common/catalog/table_properties.h"
#include "common/strings.h"
#include "driver/show/hive_text.h"
#include "driver/show/show.h"

namespace hqlc {
namespace {

using namespace hive_text;

/// Hive writes a line break in a table's property as one, and escapes all else.
std::string withLineBreaks(std::string_view value) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(value, '\n')) lines.push_back(javaEscaped(line, false));
  return join(lines, "\n");
}

std::string parametersText(std::string_view title, const Properties& properties) {
  std::string text;
  for (const auto& [key, value] : visibleProperties(properties))
    text += row({"", key, withLineBreaks(value)});
  return text.empty() ? text : fmt::format("{}\n{}", title, text);
}

std::string storageText(const Storage& storage) {
  std::string text = "\n# Storage Information\n";
  text += row({"SerDe Library:", orNull(storage.serde)}) +
          row({"InputFormat:", orNull(storage.inputFormat)});
  text += row({"OutputFormat:", orNull(storage.outputFormat)}) + row({"Compressed:", "No"});
  text += row({"Num Buckets:", std::to_string(storage.bucketCount)});
  text += row({"Bucket Columns:", list(storage.bucketColumns)}) +
          row({"Sort Columns:", sortOrder(storage)});
  if (storage.skew.storedAsDirectories) text += row({"Stored As SubDirectories:", "Yes"});
  if (!storage.skew.columns.empty()) {
    text += row({"Skewed Columns:", list(storage.skew.columns)}) +
            row({"Skewed Values:", skewedValues(storage)});
  }
  if (!storage.serdeProperties.empty()) text += "Storage Desc Params:\n";
  for (const auto& [key, value] : storage.serdeProperties)
    text += row({"", key, javaEscaped(value, true)});
  return text;
}

std::string constraintText(const Constraint& constraint) {
  using enum Constraint::Kind;
  std::string text = row({"Constraint Name:", constraint.name});
  if (constraint.kind == PrimaryKey)
    return text + row({"Column Names:", join(constraint.columns, ",")});
  if (constraint.kind == NotNull) return text + row({"Column Name:", constraint.columns[0]}) + '\n';
  if (constraint.kind == Default || constraint.kind == Check) {
    const std::string value =
        (constraint.kind == Default ? "Default Value:" : "Check Value:") + constraint.expression;
    return text + row({"Column Name:" + join(constraint.columns, ","), value}) + '\n';
  }
  for (size_t i = 0; i < constraint.columns.size(); ++i) {
    const std::string column = "Column Name:" + constraint.columns[i];
    const std::string sequence = fmt::format("Key Sequence:{}", i + 1);
    text += constraint.kind == Unique
                ? row({column, sequence})
                : row({fmt::format("Parent Column Name:{}.{}.{}", constraint.parentDatabase,
                                   constraint.parentTable, constraint.parentColumns[i]),
                       column, sequence});
  }
  return text + '\n';
}

std::string constraintsText(const Table& table) {
  constexpr std::string_view kTitles[] = {"Primary Key",         "Foreign Keys",
                                          "Unique Constraints",  "Not Null Constraints",
                                          "Default Constraints", "Check Constraints"};
  std::string text;
  for (size_t kind = 0; kind < std::size(kTitles); ++kind) {
    std::string section;
    for (const Constraint& constraint : table.constraints) {
      if (static_cast<size_t>(constraint.kind) == kind) section += constraintText(constraint);
    }
    if (!section.empty())
      text += fmt::format("\n# {}\n{}{}", kTitles[kind], row({"Table:", table.qualifiedName()}),
                          section);
  }
  return text.empty() ? text : "\n# Constraints\n" + text;
}

std::string locationText(const Storage& storage) {
  return storage.location.empty() ? "null" : Locations::uri(storage.location);
}

std::string partitionDetails(const Table& table, const Partition& partition) {
  std::string text = "\n# Detailed Partition Information\n";
  text += row({"Partition Value:", list(partition.values)}) + row({"Database:", table.database});
  text += row({"Table:", table.name}) + row({"CreateTime:", date(partition.createTime)});
  text += row({"LastAccessTime:", "UNKNOWN"}) + row({"Location:", locationText(partition.storage)});
  text += parametersText("Partition Parameters:", partition.properties);
  return table.kind == TableKind::View ? text : text + storageText(partition.storage);
}

std::string fieldSchemas(const std::vector<Column>& columns) {
  std::vector<std::string> items;
  items.reserve(columns.size());
  for (const Column& column : columns) {
    items.push_back(fmt::format("FieldSchema(name:{}, type:{}, comment:{})", column.name,
                                column.type, column.comment.value_or("null")));
  }
  return list(items);
}

std::string storageRecord(const Storage& storage) {
  return fmt::format(
      "StorageDescriptor(cols:{}, location:{}, inputFormat:{}, outputFormat:{}, compressed:false, "
      "numBuckets:{}, "
      "serdeInfo:SerDeInfo(name:null, serializationLib:{}, parameters:{}), bucketCols:{}, "
      "sortCols:{}, parameters:{{}}, "
      "skewedInfo:SkewedInfo(skewedColNames:{}, skewedColValues:{}, "
      "skewedColValueLocationMaps:{{}}), storedAsSubDirectories:{})",
      fieldSchemas(storage.columns), locationText(storage), orNull(storage.inputFormat),
      orNull(storage.outputFormat), storage.bucketCount, orNull(storage.serde),
      map(storage.serdeProperties), list(storage.bucketColumns), sortOrder(storage),
      list(storage.skew.columns), skewedValues(storage), storage.skew.storedAsDirectories);
}

}  // namespace

std::string formattedDetails(const Table& table, const Partition* partition) {
  if (partition != nullptr) return partitionDetails(table, *partition) + constraintsText(table);
  std::string text = "\n# Detailed Table Information\n";
  text += row({"Database:", table.database}) + row({"OwnerType:", "USER"}) +
          row({"Owner:", table.owner});
  text += row({"CreateTime:", date(table.createTime)}) + row({"LastAccessTime:", "UNKNOWN"}) +
          row({"Retention:", "0"});
  if (table.kind != TableKind::View) text += row({"Location:", locationText(table.storage)});
  text += row({"Table Type:", tableTypeName(table.kind)});
  text += parametersText("Table Parameters:", table.properties) + storageText(table.storage);
  if (!table.viewOriginalText.empty()) {
    text += "\n# View Information\n";
    text += row({"View Original Text:", table.viewOriginalText}) +
            row({"View Expanded Text:", table.viewExpandedText});
    text += row({"View Rewrite Enabled:",
                 isPropertyTrue(table.properties, kRewriteEnabledKey) ? "Yes" : "No"});
  }
  return text + constraintsText(table);
}

std::string recordText(const Table& table, const Partition* partition) {
  if (partition != nullptr) {
    return javaEscaped(
        fmt::format("Partition(values:{}, dbName:{}, tableName:{}, createTime:{}, "
                    "lastAccessTime:0, sd:{}, parameters:{}, catName:hive)",
                    list(partition->values), table.database, table.name, partition->createTime,
                    storageRecord(partition->storage), map(partition->properties)),
        false);
  }
  return javaEscaped(
      fmt::format("Table(tableName:{}, dbName:{}, owner:{}, createTime:{}, lastAccessTime:0, "
                  "retention:0, sd:{}, partitionKeys:{}, "
                  "parameters:{}, viewOriginalText:{}, viewExpandedText:{}, tableType:{}, "
                  "rewriteEnabled:{}, catName:hive, ownerType:USER)",
                  table.name, table.database, table.owner, table.createTime,
                  storageRecord(table.storage), fieldSchemas(table.partitionKeys),
                  map(visibleProperties(table.properties)), orNull(table.viewOriginalText),
                  orNull(table.viewExpandedText), tableTypeName(table.kind),
                  isPropertyTrue(table.properties, kRewriteEnabledKey)),
      false);
}

}  // namespace hqlc
