#include <fmt/format.h>

#include "common/backticked.h"
#include "common/catalog/table_properties.h"
#include "common/strings.h"
#include "driver/show/hive_text.h"
#include "driver/show/show.h"

namespace hqlc {
namespace {

/// As a literal that the hive CLI reads back.
std::string literal(std::string_view text) {
  std::string result = "'";
  for (const char c : hive_text::javaEscaped(text, false)) {
    if (c == '"') result.pop_back();  // Java's backslash is not needed here.
    if (c == '\'' || c == ';') result += '\\';
    result += c;
  }
  return result + "'";
}

std::string columnLines(const std::vector<Column>& columns) {
  std::vector<std::string> lines;
  lines.reserve(columns.size());
  for (const Column& column : columns) {
    lines.push_back(fmt::format("  {} {}{}", backticked(column.name), column.type,
                                column.comment ? " COMMENT " + literal(*column.comment) : ""));
  }
  return join(lines, ", \n");
}

std::string propertyLines(const Properties& properties) {
  std::vector<std::string> lines;
  for (const auto& [key, value] : properties)
    lines.push_back(fmt::format("  {}={}", literal(key), literal(value)));
  return join(lines, ", \n");
}

std::string bucketClause(const Storage& storage) {
  if (storage.bucketColumns.empty()) return "";
  std::string text =
      fmt::format("CLUSTERED BY ( \n  {}) \n", join(storage.bucketColumns, ", \n  "));
  std::vector<std::string> keys;
  keys.reserve(storage.sortColumns.size());
  for (const SortColumn& key : storage.sortColumns)
    keys.push_back(key.name + (key.descending ? " DESC" : " ASC"));
  if (!keys.empty()) text += fmt::format("SORTED BY ( \n  {}) \n", join(keys, ", \n  "));
  return text + fmt::format("INTO {} BUCKETS\n", storage.bucketCount);
}

std::string skewClause(const Skew& skew) {
  if (skew.columns.empty()) return "";
  std::vector<std::string> rows;
  for (std::vector<std::string> values : skew.values) {
    for (std::string& value : values) value = literal(value);
    rows.push_back("(" + join(values, ",") + ")");
  }
  return fmt::format("SKEWED BY ({})\n  ON ({})\n{}", join(skew.columns, ","), join(rows, ","),
                     skew.storedAsDirectories ? "  STORED AS DIRECTORIES\n" : "");
}

std::string storageClauses(const Table& table) {
  const Storage& storage = table.storage;
  Properties properties = storage.serdeProperties;
  std::string text = fmt::format("ROW FORMAT SERDE \n  {} \n", literal(storage.serde));
  if (const auto handler = lookup(table.properties, kStorageHandlerKey)) {
    return text + fmt::format("STORED BY \n  {} \nWITH SERDEPROPERTIES ( \n{})\n",
                              literal(*handler), propertyLines(properties));
  }
  if (lookup(properties, "serialization.format") == "1") properties.erase("serialization.format");
  if (!properties.empty())
    text += fmt::format("WITH SERDEPROPERTIES ( \n{}) \n", propertyLines(properties));
  text += fmt::format("STORED AS INPUTFORMAT \n  {} \nOUTPUTFORMAT \n  {}\n",
                      literal(storage.inputFormat), literal(storage.outputFormat));
  if (storage.location.empty()) return text;
  return text + fmt::format("LOCATION\n  {}\n", literal(Locations::uri(storage.location)));
}

/// Without statistics, and what the other clauses say already.
Properties remainingProperties(const Table& table) {
  Properties properties = hive_text::visibleProperties(table.properties);
  for (const char* key :
       {"comment", "SORTBUCKETCOLSPREFIX", "storage_handler", "COLUMN_STATS_ACCURATE", "numFiles",
        "numRows", "rawDataSize", "totalSize", "numPartitions"}) {
    properties.erase(key);
  }
  if (table.kind == TableKind::External) properties.erase("EXTERNAL");
  return properties;
}

}  // namespace

std::string createTableText(const Table& table, std::string_view name) {
  if (table.kind == TableKind::View)
    return fmt::format("CREATE VIEW {} AS {}", backticked(name), table.viewExpandedText);
  std::string text =
      fmt::format("CREATE {}{}TABLE {}(\n{})\n", table.temporary ? "TEMPORARY " : "",
                  table.kind == TableKind::External ? "EXTERNAL " : "", backticked(name),
                  columnLines(hive_text::listedColumns(table.storage)));
  if (const auto comment = lookup(table.properties, "comment"))
    text += fmt::format("COMMENT {}\n", literal(*comment));
  if (table.isPartitioned())
    text += fmt::format("PARTITIONED BY ( \n{})\n", columnLines(table.partitionKeys));
  text += bucketClause(table.storage) + skewClause(table.storage.skew) + storageClauses(table);
  return text + fmt::format("TBLPROPERTIES (\n{})\n", propertyLines(remainingProperties(table)));
}

std::string createDatabaseText(const Database& database) {
  std::string text = fmt::format("CREATE DATABASE {}\n", backticked(database.name));
  if (!database.comment.empty()) text += fmt::format("COMMENT\n  {}\n", literal(database.comment));
  text += fmt::format("LOCATION\n  {}\n", literal(Locations::uri(database.location)));
  if (!database.properties.empty())
    text += fmt::format("WITH DBPROPERTIES (\n{})\n", propertyLines(database.properties));
  return text;
}

}  // namespace hqlc
