#include "driver/result_schema.h"

#include "common/catalog/storage_formats.h"
#include "common/field_case.h"

namespace hqlc {
namespace {

/// Hive prints struct fields as they were declared only if it fetches them straight from the reader
/// of one of these formats. A job, and every other reader, puts them in lower case.
bool keepsFieldCase(const PlanNode& node) {
  if (const auto* scan = node.as<Scan>()) {
    const StorageKind format = classifyStorage(scan->table->storage);
    return format == StorageKind::Orc || format == StorageKind::Parquet;
  }
  if (const auto* shared = node.as<SharedRef>()) return keepsFieldCase(*shared->source->plan);
  return (node.as<Project>() || node.as<Filter>() || node.as<Limit>()) &&
         keepsFieldCase(*node.inputs[0]);
}

}  // namespace

ResultSchema resultSchemaOf(const BoundQuery& query, const Settings& settings) {
  const bool keepsCase =
      settings.text("hive.fetch.task.conversion") != "none" && keepsFieldCase(*query.query.plan);
  ResultSchema schema;
  for (const OutputColumn& output : query.outputs) {
    schema.columns.push_back(
        {output.header, keepsCase ? output.type : withLowerCaseFields(output.type)});
  }
  return schema;
}

}  // namespace hqlc
