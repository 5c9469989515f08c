#include <fmt/format.h>

#include <algorithm>

#include "analyzer/ddl/alter.h"
#include "analyzer/ddl/ddl.h"
#include "analyzer/ddl/partition_spec.h"
#include "common/catalog/storage_formats.h"
#include "common/catalog/table_properties.h"
#include "common/strings.h"

namespace hqlc::ddl {
namespace {

constexpr const char* kUnsupportedRule = "unsupported-table-operation";

bool isView(const Table& table) {
  return table.kind == TableKind::View || table.kind == TableKind::MaterializedView;
}

bool contains(const std::vector<std::string>& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

/// A partition that the clause names in full must exist; a partial clause may match none.
std::vector<Partition> bindPartitions(const Table& table, const ast::PartitionSpec& written,
                                      const Context& context) {
  const PartialSpec spec = bindPartialSpec(written, table, context);
  if (written && wholeValues(spec)) return requirePartitions(written, table, spec, context);
  return matchingPartitions(table, spec, context.catalog);
}

/// For statements that work on one folder: the table's, or that of a partition named in full.
std::vector<Partition> bindOneFolder(const Table& table, const ast::PartitionSpec& written,
                                     Span span, const Context& context) {
  if (!wholeValues(bindPartialSpec(written, table, context))) {
    refuse(0, span,
           fmt::format("{} is partitioned, so name one partition in full", table.qualifiedName()),
           "partition-spec");
  }
  return bindPartitions(table, written, context);
}

BoundTruncate bindColumnTruncation(const ast::Truncate& truncate, const TablePtr& table,
                                   const Context& context) {
  const Span span = truncate.columns.span;
  BoundTruncate bound{table, bindOneFolder(*table, truncate.partition, span, context)};
  const Storage& storage = bound.partitions.empty() ? table->storage : bound.partitions[0].storage;
  if (isTransactional(*table))
    refuse(0, span, "Truncating MM table columns not presently supported");
  if (classifyStorage(storage) != StorageKind::RcFile)
    refuse(0, span, "Only RCFileFormat supports column truncation.");
  for (const ast::Name& name : truncate.columns) {
    bound.columns.push_back(requireColumn(table->columns(), name));
    if (contains(storage.bucketColumns, name.lower) ||
        (storage.skew.storedAsDirectories && contains(storage.skew.columns, name.lower))) {
      refuse(0, name.span, "A column on which a partition/table is bucketed cannot be truncated.");
    }
  }
  return bound;
}

std::vector<size_t> analyzedColumns(const ast::Analyze& analyze, const Table& table) {
  std::vector<size_t> indexes;
  for (const ast::Name& name : analyze.columns) {
    if (indexOfColumn(table.partitionKeys, name.lower)) {
      refuse(30012, name.span, "Column statistics are not supported for partition columns");
    }
    indexes.push_back(requireColumn(table.columns(), name));
    if (const Type& type = table.columns()[indexes.back()].type; type.isNested()) {
      refuse(30009, name.span,
             fmt::format("Only primitive type arguments are accepted but {} is passed", type));
    }
  }
  if (!indexes.empty()) return indexes;
  for (size_t i = 0; i < table.columns().size(); ++i) {
    if (!table.columns()[i].type.isNested()) indexes.push_back(i);
  }
  return indexes;
}

/// The heading in DESCRIBE FORMATTED of a key of UPDATE STATISTICS FOR COLUMN.
std::string_view statisticHeading(const ast::Text& key) {
  constexpr std::pair<std::string_view, std::string_view> kHeadings[] = {
      {"lowValue", "min"},          {"highValue", "max"},         {"numNulls", "num_nulls"},
      {"numDVs", "distinct_count"}, {"avgColLen", "avg_col_len"}, {"maxColLen", "max_col_len"},
      {"numTrues", "num_trues"},    {"numFalses", "num_falses"}};
  for (const auto& [name, heading] : kHeadings) {
    if (name == key.value) return heading;
  }
  refuseLate(key.span, "Unknown stat " + key.value);
}

bool hasStatistic(const Type& type, std::string_view heading) {
  if (heading == "num_nulls") return true;
  if (heading == "num_trues" || heading == "num_falses") return type.is(TypeKind::Boolean);
  if (heading.ends_with("_col_len")) return type.isText() || type.is(TypeKind::Binary);
  return type.isNumeric() || type.isTemporal() || (type.isText() && heading == "distinct_count");
}

void checkStatistic(const ast::Property& statistic, std::string_view heading, const Type& type) {
  if (type.is(TypeKind::Opaque) || statistic.value.opaque) return;
  if (!hasStatistic(type, heading)) {
    refuseLate(statistic.key.span,
               fmt::format("A column of type {} has no {}", type, statistic.key.value));
  }
  const bool isCount = heading != "min" && heading != "max" && heading != "avg_col_len";
  if (isCount && !toInteger(statistic.value.value)) {
    refuseLate(statistic.value.span, statistic.key.value + " must be an integer");
  }
}

}  // namespace

BoundLoad bind(const ast::Load& load, const Context& context) {
  const TablePtr table = requireTable(load.table, context);
  BoundLoad bound{
      .table = table, .path = load.path.value, .local = load.local, .overwrite = load.overwrite};
  if (table->opaque) return bound;
  const Span span = load.table.span;
  if (isView(*table))
    refuse(10090, span, "A view cannot be used as target table for LOAD or INSERT",
           kUnsupportedRule);
  if (isNonNative(*table))
    refuse(10101, span, "A non-native table cannot be used as target for LOAD", kUnsupportedRule);
  if (table->storage.skew.storedAsDirectories) {
    refuse(10195, span, "A stored-as-directories table cannot be used as target for LOAD",
           kUnsupportedRule);
  }
  const PartialSpec spec = bindPartialSpec(load.partition, *table, context);
  for (size_t i = 0; i < spec.size() && spec[i]; ++i)
    bound.partitionValues.push_back(spec[i].value_or(""));
  if (bound.partitionValues.size() == spec.size()) return bound;
  const auto hasValue = [](const auto& value) { return value.has_value(); };
  if (load.partition && (load.partition.size() < spec.size() ||
                         !std::is_partitioned(spec.begin(), spec.end(), hasValue))) {
    throw Error(refusal(10006, load.partition.span,
                        "Partition not found " + describeSpec(load.partition), "partition-spec")
                    .withHelp("give a value for every partition key"));
  }
  // Hive 3 takes the values from the last fields of each line, which is seldom what was meant.
  if (context.tolerant || context.settings().hiveVersion < 3) {
    refuse(10062, span,
           "Need to specify partition columns because the destination table is partitioned",
           "partition-spec");
  }
  return bound;
}

BoundTruncate bind(const ast::Truncate& truncate, const Context& context) {
  const TablePtr table = requireKnownTable(truncate.table, context);
  const Span span = truncate.table.span;
  const bool ownsFiles = context.settings().hiveVersion >= 4 &&
                         isPropertyTrue(table->properties, "external.table.purge");
  if (table->kind != TableKind::Managed && !ownsFiles) {
    refuse(10146, span, fmt::format("Cannot truncate non-managed table {}.", table->name),
           kUnsupportedRule);
  }
  if (isNonNative(*table)) {
    refuse(10147, span, fmt::format("Cannot truncate non-native table {}.", table->name),
           kUnsupportedRule);
  }
  if (truncate.partition && !table->isPartitioned()) {
    refuse(10148, truncate.partition.span,
           fmt::format("Partition spec for non partitioned table {}.", table->name),
           "partition-spec");
  }
  if (truncate.columns) return bindColumnTruncation(truncate, table, context);
  return {table, bindPartitions(*table, truncate.partition, context)};
}

BoundAnalyze bind(const ast::Analyze& analyze, const Context& context) {
  const TablePtr table = requireKnownTable(analyze.table, context);
  if (table->kind == TableKind::View)
    refuse(10091, analyze.table.span, "ANALYZE is not supported for views", kUnsupportedRule);
  if (analyze.noScan && isNonNative(*table)) {
    refuse(10228, analyze.table.span, "ANALYZE TABLE NOSCAN cannot be used for a non-native table",
           kUnsupportedRule);
  }
  const PartialSpec spec = bindPartialSpec(analyze.partition, *table, context);
  if (!analyze.forColumns) {
    const auto hasValue = [](const ast::PartitionValue& item) { return item.value != nullptr; };
    if (!std::is_partitioned(analyze.partition.begin(), analyze.partition.end(), hasValue)) {
      refuse(10094, analyze.partition.span,
             "Dynamic partition cannot be the parent of a static partition", "partition-spec");
    }
    return {table, bindPartitions(*table, analyze.partition, context), analyze.noScan};
  }
  BoundAnalyze bound{table, matchingPartitions(*table, spec, context.catalog)};
  if (analyze.partition && wholeValues(spec) && bound.partitions.empty() && !context.tolerant) {
    refuse(30007, analyze.partition.span,
           "Invalid partitioning key/value specified in ANALYZE statement");
  }
  bound.columns = analyzedColumns(analyze, *table);
  return bound;
}

BoundRepair bind(const ast::Msck& msck, const Context& context) {
  if (!msck.table) refuse(0, {}, "MSCK needs the name of a table");
  const TablePtr table = requireKnownTable(msck.table, context);
  for (const ast::PartitionSpec& spec : msck.partitions) bindPartialSpec(spec, *table, context);
  return {table};
}

BoundExport bind(const ast::Export& exported, const Context& context) {
  const TablePtr table = requireKnownTable(exported.table, context);
  if (isView(*table) || isNonNative(*table)) {
    refuse(isView(*table) ? 10090 : 10121, exported.table.span,
           "Only a native table can be exported", kUnsupportedRule);
  }
  return {table, bindPartitions(*table, exported.partition, context), exported.path.value};
}

BoundConcatenate bindAction(const ast::alter::Compact& compact, const Alteration& alter) {
  if (!equalsIgnoreCase(compact.type.value, "major") &&
      !equalsIgnoreCase(compact.type.value, "minor") && !compact.type.opaque) {
    refuse(10282, compact.type.span,
           "Invalid compaction type, supported values are 'major' and 'minor'");
  }
  if (!isTransactional(*alter.table)) {
    refuseLate(alter.span(),
               "Compaction is not allowed on non-ACID table " + alter.table->qualifiedName(),
               kUnsupportedRule);
  }
  return bindConcatenate(alter);
}

BoundConcatenate bindConcatenate(const Alteration& alter) {
  const Table& table = *alter.table;
  BoundConcatenate bound{alter.table,
                         bindOneFolder(table, alter.syntax.partition, alter.span(), alter.context)};
  if (isTransactional(table)) return bound;
  const Storage& storage = bound.partitions.empty() ? table.storage : bound.partitions[0].storage;
  const StorageKind format = classifyStorage(storage);
  const auto refuseIf = [&](bool condition, std::string_view why) {
    if (condition)
      refuse(0, alter.span(), fmt::format("Concatenate/Merge {}", why), kUnsupportedRule);
  };
  refuseIf(format != StorageKind::RcFile && format != StorageKind::Orc,
           "is only supported for RCFile and ORC");
  refuseIf(!storage.bucketColumns.empty(), "can not be performed on bucketed tables");
  refuseIf(table.kind != TableKind::Managed, "can only be performed on managed tables");
  return bound;
}

BoundColumnStatistics bindColumnStatistics(const ast::alter::UpdateStatistics& update,
                                           const Alteration& alter) {
  const std::vector<Column>& columns = alter.table->columns();
  const Type& type = columns[requireColumn(columns, update.column)].type;
  BoundColumnStatistics bound{.table = alter.table, .column = update.column.lower};
  for (Partition& partition :
       bindOneFolder(*alter.table, alter.syntax.partition, alter.span(), alter.context)) {
    bound.partitionValues = std::move(partition.values);
  }
  for (const ast::Property& each : update.properties) {
    const std::string_view heading = statisticHeading(each.key);
    checkStatistic(each, heading, type);
    bound.statistics[std::string(heading)] = each.value.value;
  }
  return bound;
}

}  // namespace hqlc::ddl
