#include <set>

#include "lint-rules/context.h"
#include "lint-rules/support/writes.h"

namespace hqlc::lint {
namespace {

struct DropMemory {
  TableSet onceExternal;
  std::set<std::string> ownDatabases;
};

/// The table whose files the statement removes, if any.
const ast::QualifiedName* emptiedTable(const ast::Statement& statement) {
  if (const auto* drop = statement.as<ast::DropTable>())
    return drop->kind == ast::TableKind::Table ? &drop->name : nullptr;
  if (const auto* truncate = statement.as<ast::Truncate>()) return &truncate->table;
  const auto* alter = statement.as<ast::AlterTable>();
  return alter && alter->as<ast::alter::DropPartitions>() ? &alter->name : nullptr;
}

void checkEmptiedTable(const ast::QualifiedName& name, const DropMemory& memory, Context& lint) {
  const TablePtr table = lint.findTable(name);
  if (!table || table->kind != TableKind::Managed) return;
  if (!table->storage.location.empty()) {
    lint.report(name.span, "'{}' is managed, so this deletes files in {}", table->name,
                table->storage.location)
        .withHelp("to keep them, first SET TBLPROPERTIES ('EXTERNAL' = 'TRUE')");
  } else if (memory.onceExternal.contains(*table)) {
    lint.report(name.span, "'{}' is no longer external, so this deletes its files", table->name);
  }
}

void checkDropDeletesData(Context& lint) {
  auto& memory = lint.memory<DropMemory>();
  if (const ast::QualifiedName* name = emptiedTable(lint.syntax))
    checkEmptiedTable(*name, memory, lint);
  const auto* drop = lint.syntax.as<ast::DropDatabase>();
  if (drop && drop->cascade && !memory.ownDatabases.contains(drop->name.lower) &&
      !drop->name.opaque) {
    lint.report(drop->name.span, "CASCADE deletes the files of every managed table in '{}'",
                drop->name.text)
        .withHelp("drop the tables that you mean by name");
  }
  const auto* ddl = lint.bound.as<BoundDdl>();
  if (ddl == nullptr || !lint.takesEffect) return;
  if (drop != nullptr) memory.ownDatabases.insert(drop->name.lower);
  if (const auto* create = lint.syntax.as<ast::CreateDatabase>())
    memory.ownDatabases.insert(create->name.lower);
  if (lint.syntax.as<ast::AlterTable>() && ddl->table && ddl->table->kind == TableKind::External)
    memory.onceExternal.add(*ddl->table);
  memory.onceExternal.follow(*ddl);
}

}  // namespace

extern const Rule kDropDeletesData{
    .name = "drop-deletes-data",
    .severity = Severity::Warning,
    .summary = "DROP or TRUNCATE deletes files that look as if they belong to someone else.",
    .why =
        "A table is managed unless it says EXTERNAL, even with a LOCATION of its own or LIKE an "
        "external table, and Hive deletes a managed table's folder. DROP DATABASE CASCADE does so "
        "for every table.",
    .bad =
        "CREATE TABLE feed (line STRING) LOCATION '/data/partner/feed';\n"
        "DROP TABLE feed;",
    .good =
        "CREATE EXTERNAL TABLE feed (line STRING) LOCATION '/data/partner/feed';\n"
        "DROP TABLE feed;",
    .check = checkDropDeletesData,
};

}  // namespace hqlc::lint
