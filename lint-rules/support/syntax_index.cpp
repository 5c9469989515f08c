#include "lint-rules/support/syntax_index.h"

namespace hqlc::lint {
namespace {

/// Each overload of `add` takes one kind of node with all that is below it.
struct SyntaxCollector {
  SyntaxIndex index;

  template <typename T>
  void add(const std::vector<T>& parts) {
    for (const T& part : parts) add(part);
  }
  template <typename T>
  void add(const ast::Clause<T>& clause) {
    add(clause.items);
  }
  template <typename T>
  void add(const std::unique_ptr<T>& part) {
    if (part) add(*part);
  }
  template <typename T>
  void add(const std::optional<T>& part) {
    if (part) add(*part);
  }
  void addAll(const auto&... parts) { (add(parts), ...); }

  void add(const ast::Expr& expr) {
    index.exprs.push_back(&expr);
    ast::forEachChild(expr, [this](const ast::Expr& child) { add(child); });
    if (const auto* subquery = expr.as<ast::Subquery>()) add(subquery->query);
  }
  void add(const ast::Condition& condition) { add(condition.expr); }
  void add(const ast::SortKey& key) { add(key.expr); }
  void add(const ast::SelectItem& item) { add(item.expr); }
  void add(const ast::Assignment& assignment) { add(assignment.value); }
  void add(const ast::Values::Row& row) { add(row.values); }
  void add(const ast::GroupBy& groupBy) { addAll(groupBy.keys, groupBy.sets); }
  void add(const ast::NamedWindow& named) {
    addAll(named.window.partitionBy, named.window.orderBy);
  }
  void add(const ast::Transform& script) { addAll(script.inputFormat, script.outputFormat); }
  void add(const ast::RowFormat& format) { index.rowFormats.push_back(&format); }
  void add(const ast::JoinStep& step) {
    index.joins.push_back(&step);
    addAll(step.right, step.on);
  }
  void add(const ast::UniqueJoin::Input& input) { addAll(input.source, input.keys); }
  void add(const ast::Merge::When& when) { addAll(when.condition, when.assignments, when.values); }

  void add(const ast::LateralView& view) {
    index.lateralViews.push_back(&view);
    add(view.call);
  }
  void add(const ast::Cte& cte) {
    index.ctes.push_back(&cte);
    add(cte.query);
  }
  void add(const ast::Source& source) {
    if (const auto* subquery = source.as<ast::SubquerySource>()) add(subquery->query);
    if (const auto* function = source.as<ast::FunctionSource>()) add(function->input);
    if (const auto* join = source.as<ast::Join>()) addAll(join->first, join->steps);
    if (const auto* join = source.as<ast::UniqueJoin>()) add(join->inputs);
    add(source.lateralViews);
  }
  void add(const ast::Select& select) {
    index.selects.push_back(&select);
    addAll(select.items, select.transform, select.from, select.lateralViews, select.where,
           select.groupBy, select.having, select.windows, select.qualify);
  }
  void add(const ast::Query& query, bool isResult = false) {
    index.queries.push_back({&query, isResult});
    add(query.with);
    if (const auto* select = query.as<ast::Select>()) add(*select);
    if (const auto* operation = query.as<ast::SetOperation>()) add(operation->branches);
    if (const auto* values = query.as<ast::Values>()) add(values->rows);
    addAll(query.orderBy, query.clusterBy, query.distributeBy, query.sortBy);
  }
  void add(const ast::Insert::Branch& branch) {
    add(branch.destination.storage.rowFormat);
    add(*branch.query, branch.destination.kind != ast::Destination::Kind::Table);
  }
  void add(const ast::Statement& statement) {
    if (const auto* query = statement.as<ast::QueryStatement>()) add(*query->query, true);
    if (const auto* insert = statement.as<ast::Insert>())
      addAll(insert->with, insert->from, insert->branches);
    if (const auto* update = statement.as<ast::Update>())
      addAll(update->assignments, update->where);
    if (const auto* deletion = statement.as<ast::Delete>()) add(deletion->where);
    if (const auto* merge = statement.as<ast::Merge>())
      addAll(merge->source, merge->on, merge->whens);
    if (const auto* table = statement.as<ast::CreateTable>()) add(table->storage.rowFormat);
    if (const auto* view = statement.as<ast::CreateView>()) add(view->storage.rowFormat);
    if (const auto* macro = statement.as<ast::CreateMacro>()) add(macro->body.expr);
    if (const ast::Query* query = definingQueryOf(statement)) add(*query);
  }
};

}  // namespace

SyntaxIndex indexSyntax(const ast::Statement& statement) {
  SyntaxCollector collector;
  collector.add(statement);
  return std::move(collector.index);
}

const ast::Query* definingQueryOf(const ast::Statement& statement) {
  if (const auto* table = statement.as<ast::CreateTable>()) return table->query.get();
  if (const auto* view = statement.as<ast::CreateView>()) return view->definition.query.get();
  const auto* alter = statement.as<ast::AlterTable>();
  const auto* redefinition = alter != nullptr ? alter->as<ast::alter::SetQuery>() : nullptr;
  return redefinition != nullptr ? redefinition->definition.query.get() : nullptr;
}

}  // namespace hqlc::lint
