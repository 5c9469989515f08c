#include <algorithm>

#include "common/strings.h"
#include "lint-rules/context.h"
#include "lint-rules/support/text.h"
#include "lint-rules/support/writes.h"

namespace hqlc::lint {
namespace {

bool changesSchemaAlone(const ast::AlterTable& alter, const Table& table) {
  const std::vector<Column>& columns = table.columns();
  if (const auto* change = alter.as<ast::alter::ChangeColumn>()) {
    return !change->cascade &&
           std::any_of(columns.begin(), columns.end(), [&](const Column& column) {
             return column.name == change->oldName.lower && column.type != change->column.type &&
                    !change->column.type.is(TypeKind::Opaque);
           });
  }
  const auto* add = alter.as<ast::alter::AddColumns>();
  const auto isSame = [](const Column& a, const ast::ColumnDef& b) {
    return a.name == b.name.lower && a.type == b.type;
  };
  return add && !add->cascade &&
         !(add->replace && std::equal(columns.begin(), columns.end(), add->columns.begin(),
                                      add->columns.end(), isSame));
}

/// Keeps the set to the tables that the script made and whose partitions the catalog all knows.
void followNewTables(TableSet& tables, const Context& lint) {
  if (const auto* ddl = lint.bound.as<BoundDdl>()) {
    tables.follow(*ddl);
    const Table* made = resultingTable(lint);
    if (made && lint.syntax.as<ast::CreateTable>() && !ddl->query) tables.add(*made);
    if (ddl->source && lint.syntax.as<ast::AlterTable>()) tables.remove(*ddl->table);
  }
  if (const auto* repair = lint.bound.as<BoundRepair>()) tables.remove(*repair->table);
  for (const TableInsert& insert : tableInsertsOf(lint)) {
    if (insert.target.dynamicKeyCount() > 0) tables.remove(insert.table);
  }
}

void checkAlterWithoutCascade(Context& lint) {
  auto& newTables = lint.memory<TableSet>();
  const auto* alter = lint.syntax.as<ast::AlterTable>();
  const TablePtr table = alter && !alter->partition ? lint.findTable(alter->name) : nullptr;
  if (table && table->isPartitioned() && changesSchemaAlone(*alter, *table) &&
      !(newTables.contains(*table) && lint.catalog.partitions(*table).empty())) {
    constexpr std::string_view kRestrict = "restrict";
    const Span action = alter->actionSpan;
    const Edit edit =
        toLower(action.text()).ends_with(kRestrict)
            ? Edit{{action.file, static_cast<uint32_t>(action.end - kRestrict.size()), action.end},
                   "CASCADE"}
            : insertAfter(action, " CASCADE");
    lint.report(action, "the existing partitions of '{}' will keep their old columns", table->name)
        .withFix(Safety::Unsafe, "add CASCADE", {edit});
  }
  if (lint.takesEffect) followNewTables(newTables, lint);
}

}  // namespace

extern const Rule kAlterWithoutCascade{
    .name = "alter-without-cascade",
    .severity = Severity::Warning,
    .summary = "The columns of a partitioned table are changed without CASCADE.",
    .why =
        "Existing partitions keep the old columns. They read a new column as NULL even after they "
        "are overwritten.",
    .bad = "ALTER TABLE sales ADD COLUMNS (tax DECIMAL(10,2));",
    .good = "ALTER TABLE sales ADD COLUMNS (tax DECIMAL(10,2)) CASCADE;",
    .fix = "Unsafe fix: adds CASCADE.",
    .check = checkAlterWithoutCascade,
};

}  // namespace hqlc::lint
