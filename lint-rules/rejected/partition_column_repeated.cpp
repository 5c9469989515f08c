#include "lint-rules/context.h"

namespace hqlc::lint {
namespace {

void checkPartitionColumnRepeated(Context& lint) {
  const auto* create = lint.syntax.as<ast::CreateTable>();
  if (create == nullptr || create->query || create->columns.size() < 2) return;
  const std::vector<ast::ColumnDef>& columns = create->columns.items;
  for (const ast::ColumnDef& key : create->partitionedBy) {
    for (size_t i = 0; i < columns.size(); ++i) {
      if (columns[i].name.lower != key.name.lower || key.name.opaque) continue;
      if (lint.ownFindings().empty())
        lint.report(key.name.span, "'{}' is a data column too", key.name.text);
      Span removed = columns[i].span;
      i > 0 ? removed.begin = columns[i - 1].span.end : removed.end = columns[1].span.begin;
      lint.ownFindings()[0]->withFix(Safety::Unsafe, "remove the data column", {{removed, ""}});
      return;
    }
  }
}

}  // namespace

extern const Rule kPartitionColumnRepeated{
    .name = "partition-column-repeated",
    .severity = Severity::Error,
    .summary = "A data column has the name of a partition column.",
    .why = "A partition key is a column already, so Hive fails with error 10035.",
    .bad = "CREATE TABLE visits (url STRING, day STRING) PARTITIONED BY (day STRING);",
    .good = "CREATE TABLE visits (url STRING) PARTITIONED BY (day STRING);",
    .fix = "Unsafe fix: removes the data column.",
    .check = checkPartitionColumnRepeated,
};

}  // namespace hqlc::lint
