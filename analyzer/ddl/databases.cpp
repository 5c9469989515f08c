#include <fmt/format.h>

#include "analyzer/ddl/ddl.h"

namespace hqlc::ddl {
namespace {

/// Nothing if lint does not know it.
std::optional<Database> existingDatabase(const ast::Name& name, const Context& context) {
  if (name.opaque) return std::nullopt;
  requireDatabase(name.lower, name.span, context);
  return context.catalog.database(name.lower);
}

[[noreturn]] void refuseNotEmpty(const ast::Name& name, std::string_view contents) {
  const std::string message =
      fmt::format("Database {} is not empty. One or more {} exist.", name.lower, contents);
  Diagnostic error =
      lateRefusal(name.span, fmt::format("InvalidOperationException(message:{})", message));
  error.message = message;
  throw Error(error.withHelp("add CASCADE to drop them too"));
}

}  // namespace

BoundDdl bind(const ast::CreateDatabase& create, const Context& context) {
  checkObjectName(create.name, context);
  if (context.catalog.database(create.name.lower)) {
    if (create.ifNotExists) return {};
    refuseLate(create.name.span, fmt::format("Database {} already exists", create.name.lower));
  }
  Database database{.name = create.name.lower,
                    .comment = create.comment.value,
                    .location = create.location.value,
                    .definedAt = create.name.span};
  putProperties(create.properties, database.properties);
  return {.changes = {PutDatabase{std::move(database)}}};
}

BoundDdl bind(const ast::AlterDatabase& alter, const Context& context) {
  std::optional<Database> database = existingDatabase(alter.name, context);
  if (!database) return {};
  putProperties(alter.properties, database->properties);
  if (alter.owner) {
    database->owner = alter.owner->name.text;
    database->ownerType = alter.owner->kind;
  }
  if (alter.location) {
    if (!alter.location.opaque && alter.location.value.find(":/") == std::string::npos) {
      refuseLate(alter.location.span, "The location of a database must be a URI with a scheme");
    }
    database->location = alter.location.value;
  }
  return {.changes = {PutDatabase{std::move(*database)}}};
}

BoundDdl bind(const ast::DropDatabase& drop, const Context& context) {
  const std::string& name = drop.name.lower;
  if (drop.ifExists && !context.tolerant && !context.catalog.database(name)) return {};
  if (!drop.ifExists) existingDatabase(drop.name, context);
  if (name == "default") refuseLate(drop.name.span, "Can not drop default database");

  BoundDdl result;
  for (const std::string& tableName : context.catalog.tableNames(name)) {
    TablePtr table = context.catalog.table(name, tableName);
    if (!drop.cascade && !table->temporary) refuseNotEmpty(drop.name, "tables");
    result.changes.emplace_back(DropTable{std::move(table)});
  }
  for (const UserFunction& function : context.catalog.functions()) {
    if (function.database != name) continue;
    if (!drop.cascade) refuseNotEmpty(drop.name, "functions");
    result.changes.emplace_back(DropFunction{name, function.name});
  }
  result.changes.emplace_back(DropDatabase{name});
  return result;
}

BoundCommand bind(const ast::Use& use, const Context& context) {
  // Every warehouse has this one, so asking would only open it early.
  if (use.database.lower != "default") existingDatabase(use.database, context);
  return {};
}

}  // namespace hqlc::ddl
