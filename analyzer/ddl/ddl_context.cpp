#include "analyzer/ddl/ddl_context.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/strings.h"
#include "common/values/text.h"

namespace hqlc::ddl {
namespace {

bool isReservedColumn(std::string_view name) {
  return name == "input__file__name" || name == "block__offset__inside__file" ||
         name == "row__offset__inside__block" || name == "raw__data__size" ||
         name == "grouping__id" || name == "row__id";
}

}  // namespace

Diagnostic refusal(int code, Span span, std::string message, std::string rule) {
  return {.code = code, .rule = std::move(rule), .span = span, .message = std::move(message)};
}

Diagnostic lateRefusal(Span span, std::string message, std::string rule) {
  Diagnostic error = refusal(0, span, std::move(message), std::move(rule));
  error.phase = Phase::Execution;
  error.hiveLine = "Execution Error, return code 1 from org.apache.hadoop.hive.ql.exec.DDLTask. " +
                   error.message;
  return error;
}

void refuse(int code, Span span, std::string message, std::string rule) {
  throw Error(refusal(code, span, std::move(message), std::move(rule)));
}

void refuseLate(Span span, std::string message, std::string rule) {
  throw Error(lateRefusal(span, std::move(message), std::move(rule)));
}

void abandonOnErrors(const Context& context) {
  if (hasErrors(context.diagnostics)) throw Abandoned();
}

std::string databaseOf(const ast::QualifiedName& name, const Context& context) {
  return name.database ? name.database.lower : context.session.database;
}

void requireDatabase(const std::string& name, Span span, const Context& context) {
  if (context.catalog.database(name)) return;
  if (context.tolerant && !context.catalog.isKnownAbsent(name, "")) return;
  Diagnostic error = refusal(10072, span, "Database does not exist: " + name, "unknown-table");
  if (const auto nearest = closestMatch(name, context.catalog.databaseNames())) {
    error.withHelp(fmt::format("did you mean '{}'?", *nearest));
  }
  throw Error(std::move(error));
}

TablePtr findTable(const ast::QualifiedName& name, const Context& context) {
  return context.catalog.table(databaseOf(name, context), name.name.lower);
}

TablePtr requireTable(const ast::QualifiedName& name, const Context& context) {
  if (TablePtr table = resolveTable(name, context)) return table;
  abandonOnErrors(context);
  return std::make_shared<const Table>(
      Table{.database = databaseOf(name, context), .name = name.name.lower, .opaque = true});
}

TablePtr requireKnownTable(const ast::QualifiedName& name, const Context& context) {
  TablePtr table = requireTable(name, context);
  if (table->opaque) throw Abandoned();
  return table;
}

bool mustExistToDrop(bool ifExists, const Context& context) {
  return !ifExists && !context.settings().flag("hive.exec.drop.ignorenonexistent");
}

void checkObjectName(const ast::Name& name, const Context& context) {
  const bool allowsSlash = context.settings().flag("hive.support.special.characters.tablename");
  const auto isAllowed = [&](char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' ||
           (c == '/' && allowsSlash);
  };
  if (name.opaque || std::all_of(name.lower.begin(), name.lower.end(), isAllowed)) return;
  throw Error(lateRefusal(name.span, fmt::format("{} is not a valid object name", name.text))
                  .withHelp("use only ASCII letters, digits and underscores"));
}

Table newTable(const ast::QualifiedName& name, const Context& context) {
  Table table{
      .database = databaseOf(name, context), .name = name.name.lower, .definedAt = name.span};
  if (!name.database.opaque) requireDatabase(table.database, name.span, context);
  checkObjectName(name.name, context);
  table.properties["bucketing_version"] = "2";
  return table;
}

Column columnOf(const ast::ColumnDef& definition) {
  const ast::Name& name = definition.name;
  if (definition.typeSpan && !name.opaque && name.text.find_first_of(".:") != std::string::npos) {
    throw Error({.phase = Phase::Parse,
                 .rule = "syntax",
                 .span = name.span,
                 .message = "'.' and ':' can not be used in a column's name"});
  }
  // Hive checks only the names that are declared, not those that a query gives.
  if (isReservedColumn(definition.name.lower))
    refuse(10328, definition.name.span, "Invalid column name " + definition.name.lower);
  Column column{.name = definition.name.lower, .type = definition.type};
  if (definition.comment) column.comment = definition.comment.value;
  column.definedAt = definition.name.span;
  return column;
}

std::vector<Column> columnsOf(const ast::Clause<ast::ColumnDef>& definitions) {
  std::vector<Column> columns;
  for (const ast::ColumnDef& definition : definitions) columns.push_back(columnOf(definition));
  return columns;
}

void putProperties(const ast::Clause<ast::Property>& written, Properties& properties) {
  for (const ast::Property& each : written) properties[each.key.value] = each.value.value;
}

std::optional<size_t> indexOfColumn(const std::vector<Column>& columns, std::string_view name) {
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].name == name) return i;
  }
  return std::nullopt;
}

size_t requireColumn(const std::vector<Column>& columns, const ast::Name& name) {
  if (const auto index = indexOfColumn(columns, name.lower)) return *index;
  if (name.opaque) throw Abandoned();
  Diagnostic error =
      refusal(10002, name.span, "Invalid column reference " + name.text, "unresolved-column");
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Column& column : columns) names.push_back(column.name);
  if (const auto nearest = closestMatch(name.lower, names)) {
    error.withFix(Safety::Unsafe, fmt::format("did you mean '{}'?", *nearest),
                  {{name.span, *nearest}});
  }
  throw Error(std::move(error));
}

bool hasPlaceholder(std::string_view text) {
  return text.find('$') != std::string_view::npos || text.find("{{") != std::string_view::npos ||
         text.find("{%") != std::string_view::npos;
}

std::string constantText(const ast::Expr& constant, const Context& context) {
  if (const auto* literal = constant.as<ast::Literal>()) return literal->text;
  const std::optional<Value> value = bindConstant(constant, context);
  if (!value) throw Abandoned();
  return toText(*value);
}

}  // namespace hqlc::ddl
