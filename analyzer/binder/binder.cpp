#include "analyzer/binder/binder.h"

#include <fmt/format.h>

#include "analyzer/binder/planner_limits.h"
#include "analyzer/binder/writes.h"
#include "common/backticked.h"
#include "common/strings.h"
#include "frontend/parser.h"

namespace hqlc {

using namespace binder;

namespace {

std::string applyEdits(std::string_view text, const TextEdits& changes) {
  std::string result;
  size_t copied = 0;
  for (const auto& [begin, edit] : changes.edits) {
    if (begin < copied) continue;
    result.append(text.substr(copied, begin - copied)).append(edit.replacement);
    copied = edit.span.end;
  }
  return result.append(text.substr(copied));
}

}  // namespace

BoundQuery bindQuery(const ast::Query& query, const BindContext& context) {
  Binder binder(context);
  Rows rows = bindRows(binder, query);
  checkPlanners(binder);
  checkStrictPlan(binder, *rows.plan);
  return toBoundQuery(binder, std::move(rows));
}

BoundQuery bindDefinition(const ast::Query& query, const BindContext& context) {
  Binder binder(context);
  Rows rows = bindRows(binder, query);
  checkPlanners(binder);
  return toBoundQuery(binder, std::move(rows));
}

std::string expandViewText(const std::string& text, const std::string& viewName,
                           const std::vector<std::string>& columnNames,
                           const BindContext& context) {
  // The text is bound as a file of its own, so that spans are offsets into it.
  const SourceFile file(viewName, text);
  const Span whole{&file, 0, static_cast<uint32_t>(file.text().size())};
  Diagnostics unreported;
  const ast::StatementPtr statement = parseStatement({.span = whole,
                                                      .text = std::string(file.text()),
                                                      .map = SourceMap(whole),
                                                      .tolerant = context.tolerant},
                                                     unreported);
  const auto* query = statement ? statement->as<ast::QueryStatement>() : nullptr;
  if (query == nullptr) return text;

  ColumnTable columns;
  const BindContext own{context.catalog, context.session, context.constants,
                        columns,         unreported,      context.tolerant};
  Binder binder(own);
  TextEdits changes{&file};
  const ast::Query& root = *query->query;
  if (columnNames.empty() && !root.orderBy && !root.sortBy && !root.clusterBy && !root.distributeBy)
    changes.outermost = root.as<ast::Select>();
  binder.expansion = &changes;
  const Rows rows = bindRows(binder, root);
  const std::string expanded = applyEdits(file.text(), changes);
  if (columnNames.empty() || columnNames.size() != rows.items.size()) return expanded;

  std::vector<std::string> items;
  std::unordered_set<std::string_view> names;
  for (size_t i = 0; i < columnNames.size(); ++i) {
    const std::string& name = rows.items[i].output.name;
    // No select around it could tell these outputs apart; a view's columns go by position anyway.
    if (!names.insert(name).second) return expanded;
    items.push_back(backticked(name) + " AS " + backticked(columnNames[i]));
  }
  return fmt::format("SELECT {} FROM ({}) {}", join(items, ", "), expanded, backticked(viewName));
}

BoundExpression bindExpression(const ast::Expr& expr, const std::vector<Field>& columns,
                               const BindContext& context) {
  Binder binder(context);
  BoundExpression bound;
  RelationPtr relation = makeRelation("", expr.span);
  for (const auto& [name, type] : columns) {
    bound.columns.push_back(context.columns.add(name, type));
    relation->columns.push_back({toLower(name), bound.columns.back()});
  }
  QueryBlock block{{.relations = {std::move(relation)}}};
  bound.expr = bindExpr(expr, {binder, block});
  return bound;
}

ExprPtr bindComparison(ast::Operator op, ExprPtr left, ExprPtr right, Span span,
                       const BindContext& context) {
  Binder binder(context);
  return typedCompare(binder, compareOpOf(op).value(), std::move(left), std::move(right), span);
}

std::optional<Value> bindConstant(const ast::Expr& expr, const BindContext& context) {
  Binder binder(context);
  return constantOf(binder, expr);
}

std::optional<std::string> bindPartitionValue(const ast::Expr& value, const Column& key,
                                              const BindContext& context) {
  Binder binder(context);
  return partitionValueOf(binder, value, key);
}

TablePtr resolveTable(const ast::QualifiedName& name, const BindContext& context) {
  Binder binder(context);
  return findTable(binder, name);
}

}  // namespace hqlc
