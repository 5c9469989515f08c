#include "lint-rules/context.h"
#include "lint-rules/support/writes.h"

namespace hqlc::lint {
namespace {

void checkCtasDropsPartitioning(Context& lint) {
  const std::optional<Copy> copy = copyOf(lint);
  if (!copy || !copy->source.isPartitioned() || copy->create.partitionedBy) return;
  Diagnostic& finding = lint.report(
      copy->create.name.span, "'{}' will not be partitioned, though '{}' is partitioned by {}",
      copy->create.name.name.text, copy->source.name, keyListOf(copy->source));
  suggestLikeAndInsert(*copy, lint, finding);
}

}  // namespace

extern const Rule kCtasDropsPartitioning{
    .name = "ctas-drops-partitioning",
    .severity = Severity::Warning,
    .duringRun = true,
    .summary = "CREATE TABLE AS copies a partitioned table.",
    .why = "The copy has no partitions, so every filter on it reads every file.",
    .bad = "CREATE TABLE recent AS SELECT id, day FROM sales WHERE day > '2025';",
    .good =
        "CREATE TABLE recent LIKE sales;\n"
        "SET hive.exec.dynamic.partition.mode=nonstrict;\n"
        "INSERT INTO recent PARTITION (day) SELECT * FROM sales WHERE day > '2025';",
    .fix = "Unsafe fix: for a copy of every column, CREATE TABLE LIKE and an INSERT.",
    .check = checkCtasDropsPartitioning,
};

}  // namespace hqlc::lint
