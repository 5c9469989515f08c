#include "analyzer/ddl/partition_spec.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/strings.h"

namespace hqlc::ddl {
namespace {

[[noreturn]] void refuseSpec(Span span, const Table& table, std::string_view why) {
  Diagnostic error =
      refusal(0, span, fmt::format("{} {}", table.qualifiedName(), why), "partition-spec");
  error.withHiveLine("ValidationFailureSemanticException " + error.message);
  std::vector<std::string> keys;
  keys.reserve(table.partitionKeys.size());
  for (const Column& key : table.partitionKeys) keys.push_back(key.name);
  if (!keys.empty()) error.withHelp("its partition keys are " + join(keys, ", "));
  throw Error(std::move(error));
}

std::string valueOf(const ast::Expr& value, const Column& key, const Context& context) {
  const auto* literal = value.as<ast::Literal>();
  if (literal && literal->text == context.settings().text("hive.exec.default.partition.name")) {
    return literal->text;
  }
  std::optional<std::string> text = bindPartitionValue(value, key, context);
  abandonOnErrors(context);
  return text ? std::move(*text) : std::string(value.span.text());
}

bool matches(const PartialSpec& spec, const Partition& partition) {
  return std::equal(
      spec.begin(), spec.end(), partition.values.begin(),
      [](const auto& wanted, const std::string& value) { return !wanted || *wanted == value; });
}

}  // namespace

std::string describeSpec(const ast::PartitionSpec& written) {
  std::vector<std::string> items;
  for (const ast::PartitionValue& item : written) {
    std::string_view value = "null";
    if (item.value) {
      const auto* literal = item.value->as<ast::Literal>();
      value = literal ? literal->text : item.value->span.text();
    }
    items.push_back(fmt::format("{}={}", item.key.lower, value));
  }
  return fmt::format("{{{}}}", join(items, ", "));
}

size_t requireKey(const ast::PartitionValue& item, const ast::PartitionSpec& written,
                  const Table& table) {
  if (!table.isPartitioned()) {
    refuseSpec(written.span, table,
               "table is not partitioned but partition spec exists: " + describeSpec(written));
  }
  if (const auto index = indexOfColumn(table.partitionKeys, item.key.lower)) return *index;
  if (item.key.opaque) throw Abandoned();
  refuseSpec(item.key.span, table, "has no partition key " + item.key.text);
}

PartialSpec bindPartialSpec(const ast::PartitionSpec& written, const Table& table,
                            const Context& context) {
  PartialSpec spec(table.partitionKeys.size());
  for (const ast::PartitionValue& item : written) {
    const size_t index = requireKey(item, written, table);
    if (item.value) spec[index] = valueOf(*item.value, table.partitionKeys[index], context);
  }
  return spec;
}

std::vector<std::string> bindWholeSpec(const ast::PartitionSpec& written, const Table& table,
                                       const Context& context) {
  auto values = wholeValues(bindPartialSpec(written, table, context));
  if (!values) {
    refuseSpec(written.span, table,
               fmt::format("partition spec {} doesn't contain all ({}) partition columns",
                           describeSpec(written), table.partitionKeys.size()));
  }
  return std::move(*values);
}

std::optional<std::vector<std::string>> wholeValues(const PartialSpec& spec) {
  std::vector<std::string> values;
  for (const auto& value : spec) {
    if (!value) return std::nullopt;
    values.push_back(*value);
  }
  return values;
}

std::vector<Partition> matchingPartitions(const Table& table, const PartialSpec& spec,
                                          const Catalog& catalog) {
  std::vector<Partition> partitions;
  if (!table.isPartitioned()) return partitions;
  if (const auto values = wholeValues(spec)) {
    if (auto partition = catalog.partition(table, *values))
      partitions.push_back(std::move(*partition));
    return partitions;
  }
  partitions = catalog.partitions(table);
  std::erase_if(partitions, [&](const Partition& each) { return !matches(spec, each); });
  return partitions;
}

std::vector<Partition> requirePartitions(const ast::PartitionSpec& written, const Table& table,
                                         const PartialSpec& spec, const Context& context) {
  std::vector<Partition> partitions = matchingPartitions(table, spec, context.catalog);
  if (partitions.empty() && !context.tolerant) {
    refuse(10006, written.span, "Partition not found " + describeSpec(written), "partition-spec");
  }
  return partitions;
}

}  // namespace hqlc::ddl
