#include "frontend/keywords.h"
#include "lint-rules/context.h"
#include "lint-rules/support/writes.h"

namespace hqlc::lint {
namespace {

void checkListedKeyOrder(const TableInsert& insert, Context& lint) {
  const ast::PartitionSpec& spec = insert.written.destination.partition;
  size_t next = insert.target.staticValues.size();
  std::vector<Edit> edits;
  for (const ast::PartitionValue& entry : spec) {
    if (entry.value || next == insert.table.partitionKeys.size()) continue;
    const std::string& key = insert.table.partitionKeys[next++].name;
    if (entry.key.lower != key) edits.push_back({entry.key.span, quoteIfNeeded(key)});
  }
  if (edits.empty()) return;
  lint.report(spec.span, "Hive fills the keys in the table's order, which is {}",
              keyListOf(insert.table))
      .withFix(Safety::Unsafe, "list the keys in that order, and check the last outputs",
               std::move(edits));
}

void checkKeyOutputs(const TableInsert& insert, Context& lint) {
  const std::vector<OutputColumn>& outputs = insert.outputs();
  for (size_t fed = 0; fed < outputs.size(); ++fed) {
    const std::string& key = insert.columns[fed]->name;
    if (!insert.isKey(insert.columns[fed]) || !isNamed(outputs[fed]) || outputs[fed].name == key)
      continue;
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (outputs[i].name != key) continue;
      suggestOrderByName(
          insert, lint.report(outputs[i].span,
                              "'{}' lands in '{}', and the partition key '{}' is fed by '{}'", key,
                              insert.columns[i]->name, key, outputs[fed].name));
      return;
    }
  }
}

void checkDynamicPartitionOrder(Context& lint) {
  for (const TableInsert& insert : tableInsertsOf(lint)) {
    checkListedKeyOrder(insert, lint);
    if (insert.hasRightCount()) checkKeyOutputs(insert, lint);
  }
}

}  // namespace

extern const Rule kDynamicPartitionOrder{
    .name = "dynamic-partition-order",
    .severity = Severity::Warning,
    .duringRun = true,
    .summary = "Dynamic partition keys are not fed in the order that the statement suggests.",
    .why =
        "The last outputs feed the dynamic keys by position, in the table's order, whatever their "
        "names and the order in the PARTITION clause. Each wrong value becomes a folder.",
    .bad = "INSERT INTO sales PARTITION (day) SELECT id, customer, price, day, sold FROM sales;",
    .good = "INSERT INTO sales PARTITION (day) SELECT id, customer, price, sold, day FROM sales;",
    .fix = "Unsafe fix: puts the keys or the outputs in the table's order.",
    .check = checkDynamicPartitionOrder,
};

}  // namespace hqlc::lint
