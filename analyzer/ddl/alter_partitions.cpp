#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analyzer/ddl/alter.h"
#include "analyzer/ddl/partition_spec.h"
#include "analyzer/ddl/views.h"
#include "common/catalog/columns.h"
#include "common/catalog/table_properties.h"
#include "common/strings.h"
#include "common/values/text.h"

namespace hqlc::ddl {
namespace {

std::string_view defaultPartitionName(const Context& context) {
  return context.settings().text("hive.exec.default.partition.name");
}

void checkNewValue(const std::string& value, Span span, const Context& context) {
  if (value.empty())
    refuseLate(span, "partition spec is invalid; a partition value is empty", "partition-spec");
  const std::string_view reserved[] = {defaultPartitionName(context),
                                       "HIVE_DEFAULT_LIST_BUCKETING_", "_INTERMEDIATE_ORIGINAL",
                                       "_INTERMEDIATE_ARCHIVED", "_INTERMEDIATE_EXTRACTED"};
  for (const std::string_view word : reserved) {
    if (value.find(word) == std::string::npos) continue;
    refuse(
        10111, span,
        fmt::format(
            "Partition value contains a reserved substring (User value: {} Reserved substring: {})",
            value, word),
        "partition-spec");
  }
}

std::vector<std::string> bindNewValues(const ast::PartitionSpec& spec, const Alteration& alter) {
  std::vector<std::string> values = bindWholeSpec(spec, *alter.table, alter.context);
  for (const std::string& value : values) checkNewValue(value, spec.span, alter.context);
  return values;
}

Properties inheritedProperties(const Table& table, const Settings& settings) {
  Properties inherited;
  for (const std::string_view item :
       split(settings.text("hive.metastore.partition.inherit.table.properties"), ',')) {
    const std::string_view key = trim(item);
    if (key == "*") return table.properties;
    if (const auto value = lookup(table.properties, key)) inherited.emplace(key, *value);
  }
  return inherited;
}

/// A relative LOCATION lies in the table's folder.
std::string partitionLocation(const ast::Text& location, const Table& table) {
  if (table.kind == TableKind::View && location) {
    refuse(0, location.span, "LOCATION clause illegal for view partition");
  }
  const std::string& path = location.value;
  if (path.empty() || path.starts_with('/') || path.find(":/") != std::string::npos) return path;
  return table.storage.location + "/" + path;
}

/// Hive compiles a query on the partition of a view, so what would refuse that refuses this.
void checkViewPartition(const ast::PartitionSpec& spec, const Alteration& alter) {
  if (alter.context.tolerant) return;
  std::vector<std::string> conditions;
  for (const Column& key : alter.table->partitionKeys)
    conditions.push_back(fmt::format("`{}` IS NOT NULL", key.name));
  bindQueryText(fmt::format("SELECT * FROM `{}`.`{}` WHERE {}", alter.table->database,
                            alter.table->name, join(conditions, " AND ")),
                spec.span, alter.context);
}

/// One comparison of DROP PARTITION. Hive converts the constant to the key's type.
struct KeyFilter {
  size_t key = 0;
  ast::Operator comparison = ast::Operator::Equal;
  std::string constant;
};

bool passes(const KeyFilter& filter, const Partition& partition, const Alteration& alter) {
  using enum ast::Operator;
  const std::string& value = partition.values[filter.key];
  const std::string_view defaultName = defaultPartitionName(alter.context);
  if (filter.constant == defaultName) return (value == defaultName) == (filter.comparison == Equal);

  const Type& type = alter.table->partitionKeys[filter.key].type;
  const Datum left = parseText(type, value);
  const Datum right = parseText(type, filter.constant);
  if (value == defaultName || left.isNull || right.isNull) {
    return filter.comparison == Equal && value == filter.constant;
  }
  const int order = compareValues(type, left, right);
  switch (filter.comparison) {
    case NotEqual: return order != 0;
    case Less: return order < 0;
    case LessOrEqual: return order <= 0;
    case Greater: return order > 0;
    case GreaterOrEqual: return order >= 0;
    default: return order == 0;
  }
}

std::vector<KeyFilter> bindFilters(const ast::PartitionSpec& spec, const Alteration& alter) {
  std::vector<KeyFilter> filters;
  for (const ast::PartitionValue& item : spec) {
    const size_t key = requireKey(item, spec, *alter.table);
    if (!item.value)
      refuse(0, item.span, "DROP PARTITION needs a value for each key that it names",
             "partition-spec");
    KeyFilter filter{key, item.comparison, constantText(*item.value, alter.context)};
    if (filter.constant == defaultPartitionName(alter.context) &&
        item.comparison != ast::Operator::Equal && item.comparison != ast::Operator::NotEqual) {
      refuse(0, item.span, "Only = and != can be used in a default partition spec",
             "partition-spec");
    }
    filters.push_back(std::move(filter));
  }
  return filters;
}

std::vector<Partition> filteredPartitions(const std::vector<KeyFilter>& filters,
                                          const Alteration& alter) {
  // Text that must be equal narrows the search, to one look-up if it names a whole partition.
  PartialSpec equalText(alter.table->partitionKeys.size());
  for (const KeyFilter& filter : filters) {
    if (filter.comparison == ast::Operator::Equal &&
        alter.table->partitionKeys[filter.key].type.is(TypeKind::String)) {
      equalText[filter.key] = filter.constant;
    }
  }
  std::vector<Partition> partitions =
      matchingPartitions(*alter.table, equalText, alter.context.catalog);
  std::erase_if(partitions, [&](const Partition& partition) {
    return !std::all_of(filters.begin(), filters.end(),
                        [&](const KeyFilter& filter) { return passes(filter, partition, alter); });
  });
  return partitions;
}

}  // namespace

BoundDdl bindAction(const ast::alter::AddPartitions& add, const Alteration& alter) {
  const Table& table = *alter.table;
  BoundDdl result{.table = alter.table};
  std::set<std::vector<std::string>> added;
  for (const auto& [spec, location] : add.partitions) {
    Partition partition{.values = bindNewValues(spec, alter),
                        .storage = table.storage,
                        .properties = inheritedProperties(table, alter.context.settings())};
    partition.storage.location = partitionLocation(location, table);
    if (table.kind == TableKind::View) checkViewPartition(spec, alter);
    if (!added.insert(partition.values).second ||
        alter.context.catalog.partition(table, partition.values)) {
      if (add.ifNotExists || alter.context.tolerant) continue;
      throw Error(lateRefusal(spec.span, "Partition already exists: " + describeSpec(spec))
                      .withHelp("write ADD IF NOT EXISTS"));
    }
    result.changes.emplace_back(PutPartition{alter.table, std::move(partition)});
  }
  return result;
}

BoundDdl bindAction(const ast::alter::DropPartitions& drop, const Alteration& alter) {
  BoundDdl result{.table = alter.table};
  std::set<std::vector<std::string>> dropped;
  for (const ast::PartitionSpec& spec : drop.partitions) {
    const std::vector<Partition> partitions = filteredPartitions(bindFilters(spec, alter), alter);
    if (partitions.empty() && mustExistToDrop(drop.ifExists, alter.context) &&
        !alter.context.tolerant) {
      refuse(10006, spec.span, "Partition not found " + describeSpec(spec), "partition-spec");
    }
    for (const Partition& partition : partitions) {
      if (!dropped.insert(partition.values).second) continue;
      result.changes.emplace_back(DropPartition{alter.table, partition.values, drop.purge});
    }
  }
  return result;
}

BoundDdl bindAction(const ast::alter::RenamePartition& rename, const Alteration& alter) {
  const ast::PartitionSpec& from = alter.syntax.partition;
  const std::vector<std::string> oldValues = bindWholeSpec(from, *alter.table, alter.context);
  const std::vector<std::string> newValues = bindNewValues(rename.to, alter);
  BoundDdl result{.table = alter.table};
  for (Partition& partition :
       requirePartitions(from, *alter.table, {oldValues.begin(), oldValues.end()}, alter.context)) {
    if (!alter.context.tolerant && alter.context.catalog.partition(*alter.table, newValues)) {
      refuseLate(rename.to.span, "Unable to rename partition. Partition already exists: " +
                                     describeSpec(rename.to));
    }
    partition.values = newValues;
    result.changes.emplace_back(
        PutPartition{alter.table, std::move(partition), alter.table, oldValues});
  }
  return result;
}

BoundDdl bindAction(const ast::alter::ExchangePartition& exchange, const Alteration& alter) {
  const Table& target = *alter.table;
  const TablePtr source = requireKnownTable(exchange.source, alter.context);
  const ast::PartitionSpec& written = exchange.partition;
  const PartialSpec spec = bindPartialSpec(written, *source, alter.context);
  if (!haveSameColumns(source->columns(), target.columns()) ||
      !haveSameColumns(source->partitionKeys, target.partitionKeys)) {
    refuse(10235, exchange.source.span,
           "Tables have incompatible schemas and their partitions cannot be exchanged.");
  }
  if (isTransactional(*source) || isTransactional(target)) {
    refuse(10236, alter.span(),
           "Exchange partition is not allowed with transactional tables. Alternatively, "
           "shall use load data or insert overwrite to move partitions.");
  }
  std::vector<Partition> partitions = requirePartitions(written, *source, spec, alter.context);
  if (!std::is_partitioned(spec.begin(), spec.end(),
                           [](const auto& value) { return value.has_value(); })) {
    refuse(10234, written.span,
           "Partition values specified are not continuous. A subpartition value is specified "
           "without specifying the parent partition's value " +
               describeSpec(written),
           "partition-spec");
  }
  if (!alter.context.tolerant && !matchingPartitions(target, spec, alter.context.catalog).empty()) {
    refuse(10118, written.span, "Partition already exists " + describeSpec(written));
  }
  BoundDdl result{.table = alter.table, .source = source};
  for (const Partition& partition : partitions) {
    result.changes.emplace_back(PutPartition{alter.table, partition, source, partition.values});
  }
  return result;
}

}  // namespace hqlc::ddl
