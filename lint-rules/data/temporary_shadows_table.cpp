#include "lint-rules/context.h"

namespace hqlc::lint {
namespace {

/// The name that the statement gives a temporary table, if any.
const ast::QualifiedName* newTemporaryName(const Context& lint) {
  if (const auto* create = lint.syntax.as<ast::CreateTable>())
    return create->temporary && !create->ifNotExists ? &create->name : nullptr;
  const auto* alter = lint.syntax.as<ast::AlterTable>();
  const auto* rename = alter != nullptr ? alter->as<ast::alter::Rename>() : nullptr;
  const TablePtr table = rename != nullptr ? lint.findTable(alter->name) : nullptr;
  return table && table->temporary ? &rename->to : nullptr;
}

void checkTemporaryShadowsTable(Context& lint) {
  const ast::QualifiedName* name = newTemporaryName(lint);
  if (name == nullptr) return;
  const TablePtr hidden = lint.catalog.table(lint.databaseOf(*name), name->name.lower);
  if (!hidden || hidden->temporary) return;
  lint.report(name->span, "this temporary table hides '{}'", hidden->qualifiedName())
      .withHelp("give it another name");
}

}  // namespace

extern const Rule kTemporaryShadowsTable{
    .name = "temporary-shadows-table",
    .severity = Severity::Warning,
    .duringRun = true,
    .summary = "A temporary table takes the name of a table or view.",
    .why =
        "Until the session ends, every read, write and DROP of that name goes to the temporary "
        "table, and what was written is then lost.",
    .bad = "CREATE TEMPORARY TABLE customers AS SELECT 1 AS id;",
    .good = "CREATE TEMPORARY TABLE new_customers AS SELECT 1 AS id;",
    .check = checkTemporaryShadowsTable,
};

}  // namespace hqlc::lint
