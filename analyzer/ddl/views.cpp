#include "analyzer/ddl/views.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analyzer/ddl/create_table.h"
#include "analyzer/ddl/ddl.h"
#include "analyzer/ddl/storage_clauses.h"
#include "analyzer/ddl/table_rules.h"
#include "common/catalog/table_properties.h"
#include "common/strings.h"
#include "frontend/parser.h"

namespace hqlc::ddl {
namespace {

void checkSources(const BoundQuery& query, const Table& view) {
  for (const TableRead& read : query.reads) {
    if (read.table->temporary) {
      refuse(0, read.span,
             "View definition references temporary table " + read.table->qualifiedName(),
             "unsupported-table-operation");
    }
    if (read.table->database == view.database && read.table->name == view.name) {
      refuse(0, read.span, fmt::format("Recursive view {} detected", view.qualifiedName()));
    }
  }
}

void renameColumns(const ast::Clause<ast::ColumnDef>& names, std::vector<Column>& columns) {
  if (names.size() != columns.size()) {
    refuse(0, names.span,
           fmt::format("The view names {} columns, but its query has {}", names.size(),
                       columns.size()));
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    const Type type = columns[i].type;
    columns[i] = columnOf(names.items[i]);
    columns[i].type = type;
  }
  checkColumns(columns, {});
}

/// PARTITIONED ON names the query's last outputs.
void splitPartitionKeys(const ast::Clause<ast::Name>& keys, Table& view) {
  std::vector<Column>& columns = view.storage.columns;
  const auto matches = [](const ast::Name& key, const Column& column) {
    return key.lower == column.name;
  };
  if (keys.size() > columns.size() ||
      !std::equal(keys.begin(), keys.end(), columns.end() - std::ssize(keys), matches)) {
    refuse(10093, keys.span, "Rightmost columns in view output do not match PARTITIONED ON clause");
  }
  if (keys.size() == columns.size()) {
    refuse(10092, keys.span, "At least one non-partitioning column must be present in view");
  }
  view.partitionKeys.assign(columns.end() - std::ssize(keys), columns.end());
  columns.resize(columns.size() - keys.size());
}

/// Hive's lexer drops the backticks around names, so its copy of the original text has none.
std::string withoutBackticks(std::string_view text) {
  std::string result;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c != '`' || (quote != 0 && quote != '`')) result += c;
    if (c == '\\' && quote != 0 && quote != '`' && i + 1 < text.size()) {
      result += text[++i];
    } else if (c == quote) {
      quote = 0;
    } else if (quote == 0 && (c == '`' || c == '\'' || c == '"')) {
      quote = c;
    }
  }
  return result;
}

BoundQuery define(Table& view, const ast::StoredQuery& definition,
                  const ast::Clause<ast::ColumnDef>& names, const Context& context) {
  BoundQuery query = bindDefiningQuery(*definition.query, context);
  checkSources(query, view);
  view.viewOriginalText = definition.text;
  view.storage.columns = columnsOfOutputs(query, "invalid-query");
  view.partitionKeys.clear();
  view.opaque = query.hasUnknownOutputs;
  if (context.tolerant && hasPlaceholder(definition.text)) {
    Diagnostics errors;
    view.opaque = view.opaque || !parseStoredQuery(definition.text, {}, errors);
  }
  if (view.opaque) return query;

  if (names) renameColumns(names, view.storage.columns);
  std::vector<std::string> columnNames;
  for (const ast::ColumnDef& column : names) columnNames.push_back(column.name.lower);
  view.viewExpandedText =
      expandViewText(definition.text, view.qualifiedName(), columnNames, context);
  view.viewOriginalText = withoutBackticks(definition.text);
  return query;
}

void checkReplaceable(const Table& existing, const Table& view, Span span, const Context& context) {
  if (existing.kind == TableKind::MaterializedView) {
    refuse(10401, span,
           fmt::format("Attempt to replace materialized view {} with view", existing.name));
  }
  if (existing.kind != TableKind::View) refuse(10218, span, "Existing table is not a view");
  const auto isSame = [](const Column& a, const Column& b) {
    return a.name == b.name && a.type == b.type;
  };
  if (existing.isPartitioned() &&
      !std::equal(existing.partitionKeys.begin(), existing.partitionKeys.end(),
                  view.partitionKeys.begin(), view.partitionKeys.end(), isSame) &&
      !context.catalog.partitions(existing).empty()) {
    refuse(10217, span,
           "Cannot replace a view with CREATE VIEW or REPLACE VIEW or ALTER VIEW AS "
           "SELECT if the view has partitions");
  }
}

BoundDdl putView(Table view, TablePtr previous, BoundQuery query) {
  BoundDdl result{.table = std::make_shared<const Table>(view), .query = std::move(query)};
  result.changes.emplace_back(PutTable{std::move(view), std::move(previous)});
  return result;
}

void checkRewritable(const BoundQuery& query, Span span) {
  for (const TableRead& read : query.reads) {
    if (read.table->kind == TableKind::View || read.table->opaque || isTransactional(*read.table))
      continue;
    throw Error(refusal(0, span,
                        "Automatic rewriting for materialized view cannot be enabled if the "
                        "materialized view uses non-transactional tables")
                    .withHelp("write DISABLE REWRITE after the view's name"));
  }
}

/// Notes the view on each table that it reads, so that DROP TABLE need not search for it.
void registerWithSources(const std::string& view, BoundDdl& statement) {
  std::set<std::string> seen;
  for (const TableRead& read : statement.query->reads) {
    if (read.table->kind == TableKind::View || !seen.insert(read.table->qualifiedName()).second)
      continue;
    Table source = *read.table;
    std::string& views = source.properties[std::string(kMaterializedViewsKey)];
    const std::vector<std::string_view> names = split(views, ',');
    if (std::find(names.begin(), names.end(), view) != names.end()) continue;
    views += (views.empty() ? "" : ",") + view;
    statement.changes.emplace_back(PutTable{std::move(source), read.table});
  }
}

BoundDdl createMaterializedView(const ast::CreateView& create, Table view, BoundQuery query,
                                const Context& context) {
  if (!create.rewriteDisabled) checkRewritable(query, create.name.span);
  view.properties[std::string(kRewriteEnabledKey)] = create.rewriteDisabled ? "false" : "true";
  settleKind(view, nullptr, create.name.span);
  BoundDdl result = createFromQuery(std::move(view), nullptr, std::move(query), context);
  registerWithSources(result.table->qualifiedName(), result);
  return result;
}

}  // namespace

BoundQuery bindQueryText(std::string_view text, Span span, const Context& context) {
  const ast::QueryPtr query = parseStoredQuery(text, span, context.diagnostics);
  if (!query) throw Abandoned();
  BoundQuery bound = bindQuery(*query, context);
  abandonOnErrors(context);
  return bound;
}

BoundDdl bind(const ast::CreateView& create, const Context& context) {
  const Span span = create.name.span;
  if (create.orReplace && create.ifNotExists)
    refuse(0, span, "Can't combine IF NOT EXISTS and OR REPLACE.");
  Table view = newTable(create.name, context);
  const TablePtr existing = findTable(create.name, context);
  if (existing && create.ifNotExists) return {.table = existing};

  view.kind = create.materialized ? TableKind::MaterializedView : TableKind::View;
  view.storage =
      storageOf(create.storage, defaultFormatOf(view.kind, context.settings()), context.settings());
  if (existing && create.orReplace) view.properties = existing->properties;
  putProperties(create.properties, view.properties);
  if (create.comment) view.properties["comment"] = create.comment.value;
  BoundQuery query = define(view, create.definition, create.columns, context);
  if (create.partitionedOn && !view.opaque) splitPartitionKeys(create.partitionedOn, view);

  if (existing && (!create.orReplace || create.materialized)) {
    refuseLate(span, "Table already exists: " + existing->qualifiedName());
  }
  if (create.materialized)
    return createMaterializedView(create, std::move(view), std::move(query), context);
  if (existing) checkReplaceable(*existing, view, span, context);
  view.storage.serde.clear();
  view.storage.serdeProperties.clear();
  return putView(std::move(view), existing, std::move(query));
}

BoundDdl redefineView(const ast::QualifiedName& name, const ast::StoredQuery& definition,
                      const Context& context) {
  const TablePtr existing = findTable(name, context);
  if (!existing && !context.tolerant) {
    refuse(10216, name.span, "Cannot ALTER VIEW AS SELECT if view currently does not exist",
           "unknown-table");
  }
  Table view = existing ? *existing : newTable(name, context);
  view.kind = TableKind::View;
  BoundQuery query = define(view, definition, {}, context);
  if (existing) checkReplaceable(*existing, view, name.span, context);
  return putView(std::move(view), existing, std::move(query));
}

BoundDdl rebuildMaterializedView(const TablePtr& view, Span span, const Context& context) {
  return createFromQuery(*view, view, bindQueryText(view->viewExpandedText, span, context),
                         context);
}

void setRewriteEnabled(Table& view, bool enabled, Span span, const Context& context) {
  if (enabled) checkRewritable(bindQueryText(view.viewExpandedText, span, context), span);
  view.properties[std::string(kRewriteEnabledKey)] = enabled ? "true" : "false";
}

}  // namespace hqlc::ddl
