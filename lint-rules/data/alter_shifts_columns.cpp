#include <algorithm>

#include "common/catalog/storage_formats.h"
#include "lint-rules/context.h"

namespace hqlc::lint {
namespace {

/// The columns after the statement, under the names that they have before it.
std::vector<std::string> orderAfter(const ast::AlterTable& alter, std::vector<std::string> names) {
  if (const auto* add = alter.as<ast::alter::AddColumns>(); add && add->replace) {
    names.clear();
    for (const ast::ColumnDef& column : add->columns) {
      if (column.name.opaque) break;
      names.push_back(column.name.lower);
    }
  }
  const auto* change = alter.as<ast::alter::ChangeColumn>();
  if (change && (change->first || change->after) && std::erase(names, change->oldName.lower) > 0) {
    const auto after = std::find(names.begin(), names.end(), change->after.lower);
    if (change->after && after == names.end()) return {};
    names.insert(change->first ? names.begin() : after + 1, change->oldName.lower);
  }
  return names;
}

void checkAlterShiftsColumns(Context& lint) {
  const auto* alter = lint.syntax.as<ast::AlterTable>();
  const TablePtr table = alter != nullptr ? lint.findTable(alter->name) : nullptr;
  if (!table) return;
  using enum StorageKind;
  const StorageKind kind = classifyStorage(table->storage);
  if (kind != Text && kind != Csv && kind != Regex && kind != Sequence && kind != RcFile) return;
  std::vector<std::string> before;
  for (const Column& column : table->columns()) before.push_back(column.name);
  const std::vector<std::string> after = orderAfter(*alter, before);
  for (size_t i = 0; i < after.size(); ++i) {
    if ((i < before.size() && after[i] == before[i]) ||
        std::find(before.begin(), before.end(), after[i]) == before.end())
      continue;
    lint.report(alter->actionSpan, "'{}' will read {}", after[i],
                i < before.size() ? fmt::format("the values of '{}'", before[i]) : "NULL")
        .withHelp("the files are not rewritten; copy the rows into a new table instead");
    return;
  }
}

}  // namespace

extern const Rule kAlterShiftsColumns{
    .name = "alter-shifts-columns",
    .severity = Severity::Warning,
    .summary = "An ALTER moves a column of a table whose files are read by position.",
    .why =
        "The files are not rewritten, so in a text, SequenceFile or RCFile table the values stay "
        "in place and change owner.",
    .bad = "ALTER TABLE customers CHANGE city city STRING AFTER id;",
    .good = "ALTER TABLE customers CHANGE city town STRING;",
    .check = checkAlterShiftsColumns,
};

}  // namespace hqlc::lint
