#include <fmt/format.h>

#include "analyzer/ddl/ddl.h"
#include "common/catalog/table_properties.h"
#include "common/strings.h"

namespace hqlc::ddl {
namespace {

ast::TableKind statementKindOf(const Table& table) {
  switch (table.kind) {
    case TableKind::View: return ast::TableKind::View;
    case TableKind::MaterializedView: return ast::TableKind::MaterializedView;
    default: return ast::TableKind::Table;
  }
}

[[noreturn]] void refuseWrongKind(const ast::DropTable& drop, ast::TableKind actual) {
  constexpr std::string_view kNouns[] = {"base table", "view", "materialized view"};
  constexpr std::string_view kKeywords[] = {"TABLE", "VIEW", "MATERIALIZED VIEW"};
  const auto is = static_cast<size_t>(actual);
  throw Error(lateRefusal(drop.name.span, fmt::format("Cannot drop a {} with DROP {}", kNouns[is],
                                                      kKeywords[static_cast<size_t>(drop.kind)]))
                  .withHelp(fmt::format("write DROP {}", kKeywords[is])));
}

void checkNoMaterializedViewReads(const Table& table, Span span, const Context& context) {
  const auto views = lookup(table.properties, kMaterializedViewsKey);
  if (!views) return;
  const std::string reference = fmt::format("`{}`.`{}`", table.database, table.name);
  for (const std::string_view name : split(*views, ',')) {
    const std::vector<std::string_view> parts = split(name, '.');
    const TablePtr view = context.catalog.table(parts.front(), parts.back());
    if (view && view->kind == TableKind::MaterializedView &&
        toLower(view->viewExpandedText).find(reference) != std::string::npos) {
      refuseLate(span, fmt::format("Cannot drop {}: the materialized view {} reads it",
                                   table.qualifiedName(), name));
    }
  }
}

}  // namespace

BoundDdl bind(const ast::DropTable& drop, const Context& context) {
  TablePtr table = findTable(drop.name, context);
  if (!table) {
    // Lint must remember that a table it never knew is now gone.
    const bool mayExist =
        context.tolerant &&
        !context.catalog.isKnownAbsent(databaseOf(drop.name, context), drop.name.name.lower);
    if (!mayExist && !mustExistToDrop(drop.ifExists, context)) return {};
    table = requireTable(drop.name, context);
  }
  if (!table->opaque && statementKindOf(*table) != drop.kind) {
    if (drop.ifExists) return {};
    refuseWrongKind(drop, statementKindOf(*table));
  }
  checkNoMaterializedViewReads(*table, drop.name.span, context);
  return {.changes = {DropTable{table, drop.purge}}, .table = table};
}

}  // namespace hqlc::ddl
