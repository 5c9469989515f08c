#include <set>

#include "lint-rules/context.h"
#include "lint-rules/support/writes.h"

namespace hqlc::lint {
namespace {

void reportMisplacedOutput(const TableInsert& insert, Context& lint) {
  const std::vector<OutputColumn>& outputs = insert.outputs();
  std::set<std::string_view> notFedByName;
  for (const Column& column : insert.table.columns()) notFedByName.insert(column.name);
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].name == insert.columns[i]->name) notFedByName.erase(outputs[i].name);
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (!isNamed(outputs[i]) || insert.isKey(insert.columns[i]) ||
        !notFedByName.contains(outputs[i].name))
      continue;
    suggestOrderByName(insert,
                       lint.report(outputs[i].span, "'{}' lands in the column '{}' of '{}'",
                                   outputs[i].name, insert.columns[i]->name, insert.table.name));
    return;
  }
}

void checkInsertColumnOrder(Context& lint) {
  for (const TableInsert& insert : tableInsertsOf(lint)) {
    if (insert.hasRightCount()) reportMisplacedOutput(insert, lint);
  }
}

}  // namespace

extern const Rule kInsertColumnOrder{
    .name = "insert-column-order",
    .severity = Severity::Warning,
    .duringRun = true,
    .summary = "An output is named like one column of the target but lands in another.",
    .why = "Hive inserts by position and ignores names, so the values silently swap columns.",
    .bad = "INSERT INTO customers SELECT id, city, name, emails FROM customers;",
    .good = "INSERT INTO customers SELECT id, name, city, emails FROM customers;",
    .fix = "Unsafe fix: puts the outputs in the target's order, if their names match its columns.",
    .check = checkInsertColumnOrder,
};

}  // namespace hqlc::lint
