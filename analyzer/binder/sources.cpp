#include <fmt/format.h>

#include <algorithm>

#include "analyzer/binder/queries.h"
#include "common/overloaded.h"
#include "common/strings.h"
#include "frontend/parser.h"

namespace hqlc::binder {
namespace {

RelationPtr makeRelation(std::string alias, Span span) {
  auto relation = std::make_shared<Relation>();
  relation->alias = std::move(alias);
  relation->span = span;
  return relation;
}

void reportUnknownTable(Binder& binder, const ast::QualifiedName& name, const std::string& database) {
  Diagnostic& error =
      binder.error(kUnknownTable, name.span, "no table named '{}' in database '{}'", name.name.text,
                   database);
  error.withHiveLine(fmt::format("SemanticException [Error {}]: {} Table not found '{}'",
                                 kUnknownTable.code, hivePosition(name.span), name.name.text));
  std::vector<std::string> candidates = binder.context.catalog.tableNames(database);
  for (const CteScope* scope = binder.ctes; scope != nullptr; scope = scope->parent) {
    for (const auto& [cte, entry] : scope->entries) candidates.emplace_back(cte);
  }
  suggestNearest(error, name.name, candidates);
}

/// A FROM clause cannot tell apart two outputs of one name, unless they are the same column.
void checkDistinctNames(Binder& binder, const Rows& rows, std::string_view alias) {
  std::unordered_map<std::string_view, const Item*> seen;
  seen.reserve(rows.items.size());
  for (const Item& item : rows.items) {
    const auto [first, isNew] = seen.emplace(item.output.name, &item);
    const ExprPtr& earlier = first->second->expr;
    if (isNew || !item.expr || !earlier || sameExpr(*earlier, *item.expr)) continue;
    binder
        .error(kDuplicateOutput, item.output.span, "'{}' has two columns named '{}'", alias,
               item.output.name)
        .withHelp("give one of them an alias");
    return;
  }
}

/// Binds a CTE or view if this is its first reading. False if it cannot be read.
bool prepareShared(Binder& binder, SharedQuery& query, SharedPlan plan, Span reference,
                   const std::function<Rows()>& bind) {
  if (query.plan) return true;
  if (query.beingBound) {
    binder.error(kInvalidQuery, reference, "'{}' is defined in terms of itself", plan.name);
    return false;
  }
  if (binder.expansionDepth >= kMaxExpansionDepth) {
    binder.error(kInvalidQuery, reference, "views and CTEs are nested more than {} deep",
                 kMaxExpansionDepth);
    return false;
  }
  const Override<bool> beingBound(query.beingBound, true);
  const Override<int> deeper(binder.expansionDepth, binder.expansionDepth + 1);
  query.rows = bind();
  plan.plan = query.rows.plan;
  query.plan = std::make_shared<SharedPlan>(std::move(plan));
  return true;
}

From readSharedQuery(Binder& binder, const SharedQuery& query, const std::string& alias, Span span) {
  return readShared(binder, query.plan, {.relations = {relationOf(query.rows, alias, span)}}, span);
}

std::optional<From> readCte(Binder& binder, const ast::QualifiedName& name,
                            const std::string& alias) {
  if (name.database) return std::nullopt;
  for (CteScope* scope = binder.ctes; scope != nullptr; scope = scope->parent) {
    const auto found = scope->entries.find(name.name.lower);
    if (found == scope->entries.end()) continue;
    const ast::Cte& cte = *found->second.definition;
    const auto bind = [&] {
      const Override<CteScope*> whereDefined(binder.ctes, scope);
      Rows rows = bindRows(binder, *cte.query);
      checkDistinctNames(binder, rows, cte.name.text);
      return rows;
    };
    SharedQuery& query = found->second.query;
    const SharedPlan plan{SharedPlan::Origin::Cte, cte.name.lower, cte.name.span};
    if (prepareShared(binder, query, plan, name.span, bind)) {
      return readSharedQuery(binder, query, alias, name.span);
    }
    return opaqueTable(binder, cte.name.lower, alias, name.span);
  }
  return std::nullopt;
}

/// Gives the outputs the names that the view was created with.
void nameViewColumns(Binder& binder, const Table& view, Rows& rows, Span span) {
  if (rows.open || view.opaque) return;
  const size_t dataColumns = view.columns().size();
  if (rows.items.size() != dataColumns + view.partitionKeys.size()) {
    binder.error(kInvalidQuery, span, "the query of view '{}' no longer has its columns", view.name);
    rows.open = true;
    return;
  }
  for (size_t i = 0; i < rows.items.size(); ++i) {
    rows.items[i].output.name =
        (i < dataColumns ? view.columns()[i] : view.partitionKeys[i - dataColumns]).name;
  }
}

Rows bindViewText(Binder& binder, const Table& view, Span span) {
  const Override<CteScope*> noCtes(binder.ctes, nullptr);
  const Override<TextEdits*> unexpanded(binder.expansion, nullptr);
  const Override<std::string> database(binder.database, view.database);
  const Override<int> inView(binder.viewDepth, binder.viewDepth + 1);
  Diagnostics& diagnostics = binder.context.diagnostics;
  const size_t reported = diagnostics.size();
  const std::string& text =
      view.viewExpandedText.empty() ? view.viewOriginalText : view.viewExpandedText;
  Rows rows;
  if (const ast::QueryPtr query = parseStoredQuery(text, span, diagnostics)) {
    rows = bindRows(binder, *query);
    nameViewColumns(binder, view, rows, span);
  } else {
    rows = {.plan = opaqueTable(binder, view.qualifiedName(), "", span).plan, .open = true};
  }
  // Lint has reported the view's own mistakes where it was created.
  if (binder.context.tolerant) diagnostics.resize(reported);
  for (size_t i = reported; i < diagnostics.size(); ++i) {
    // Hive wraps an error from inside a view, which loses its number.
    diagnostics[i] = {.rule = diagnostics[i].rule,
                      .span = span,
                      .message = fmt::format("{}, in view '{}'", diagnostics[i].message, view.name)};
  }
  return rows;
}

From readView(Binder& binder, const Table& view, const std::string& alias, Span span) {
  SharedQuery& query = binder.views[view.qualifiedName()];
  const SharedPlan plan{SharedPlan::Origin::View, view.qualifiedName(), span};
  if (prepareShared(binder, query, plan, span, [&] { return bindViewText(binder, view, span); })) {
    return readSharedQuery(binder, query, alias, span);
  }
  return opaqueTable(binder, view.qualifiedName(), alias, span);
}

/// Whether the sample's keys are the columns that the table's files are bucketed by.
bool samplesByBuckets(const Binder& binder, const Exprs& keys, const Storage& storage) {
  return storage.bucketCount > 0 &&
         std::equal(keys.begin(), keys.end(), storage.bucketColumns.begin(),
                    storage.bucketColumns.end(), [&](const ExprPtr& key, const std::string& name) {
                      return key->kind == ExprKind::Column && binder.columns[key->column].name == name;
                    });
}

void sampleBuckets(Binder& binder, const ast::TableSample& sample, From& from) {
  Scan& scan = *from.plan->as<Scan>();
  const Table& table = *scan.table;
  if (sample.bucket < 1 || sample.bucket > sample.buckets || sample.buckets > INT32_MAX) {
    binder.error(kSampleBucketTooLarge, sample.span, "there is no bucket {} out of {}",
                 sample.bucket, sample.buckets);
    return;
  }
  QueryBlock block{from.scope};
  Exprs keys = bindExprs(sample.on, {binder, block});
  if (keys.empty()) {
    for (const std::string& name : table.storage.bucketColumns) {
      keys.push_back(binder.columns.reference(from.scope.find(name).id));
    }
  }
  if (keys.empty()) {
    if (table.opaque) return;
    binder.error(kSampleNeedsKeys, sample.span, "'{}' has no buckets, so the sample needs ON",
                 table.name);
    return;
  }
  const int64_t files = table.storage.bucketCount;
  if (samplesByBuckets(binder, keys, table.storage) &&
      (files % sample.buckets == 0 || sample.buckets % files == 0)) {
    scan.fileModulus = static_cast<uint32_t>(std::min(files, sample.buckets));
    scan.fileRemainder = static_cast<uint32_t>(sample.bucket - 1) % scan.fileModulus;
  }
  const ExprPtr wanted = makeLiteral(Value::ofInt(static_cast<int32_t>(sample.bucket - 1)));
  const ExprPtr bucket = bucketNumber(binder, table, sample.buckets, std::move(keys));
  from.plan = makeFilter(from.plan, makeCompare(CompareOp::Equal, bucket, wanted), sample.span);
}

void applySample(Binder& binder, const ast::TableSample& sample, From& from) {
  if (from.plan->as<OpaqueSource>()) return;
  if (!from.plan->as<Scan>()) {
    binder.error(kInvalidQuery, sample.span, "only a table can be sampled, not a view or CTE");
    return;
  }
  switch (sample.kind) {
    case ast::TableSample::Kind::Bucket: return sampleBuckets(binder, sample, from);
    case ast::TableSample::Kind::Rows:
      from.plan->as<Scan>()->rowsPerFile = static_cast<uint64_t>(sample.amount);
      return;
    case ast::TableSample::Kind::Percent:
      if (sample.amount > 100) {
        binder.error(kInvalidQuery, sample.span, "a sample cannot be more than 100 percent");
      }
      return;
    // Hive promises at least the amount asked for, in whole splits. A table here is one split.
    case ast::TableSample::Kind::Bytes: return;
  }
}

/// `t('key' = 'value')` reads the table with other properties.
TablePtr withProperties(const TablePtr& table, const ast::Clause<ast::Property>& properties) {
  if (!properties) return table;
  auto changed = std::make_shared<Table>(*table);
  for (const auto& [key, value] : properties) changed->properties[key.value] = value.value;
  return changed;
}

From readNamed(Binder& binder, const ast::TableSource& source, const std::string& alias) {
  const ast::QualifiedName& name = source.table;
  if (std::optional<From> cte = readCte(binder, name, alias)) return std::move(*cte);
  const std::string& database = name.database ? name.database.lower : binder.database;
  if (binder.isExpanding(name.span) && !name.opaque()) {
    binder.expand(name.span, backticked(database) + "." + backticked(name.name.text));
  }
  const TablePtr table = findTable(binder, name);
  if (!table) return opaqueTable(binder, database + "." + name.name.lower, alias, name.span);
  binder.reads.push_back({table, name.span, binder.viewDepth > 0});
  if (table->kind == TableKind::View) return readView(binder, *table, alias, name.span);
  return scanTable(binder, withProperties(table, source.properties), alias, name.span);
}

From bindTable(Binder& binder, const ast::TableSource& source, const ast::Name& alias) {
  From from = readNamed(binder, source, (alias ? alias : source.table.name).lower);
  if (source.sample) applySample(binder, *source.sample, from);
  return from;
}

From bindSubquerySource(Binder& binder, const ast::SubquerySource& subquery,
                        const ast::Source& source) {
  Rows rows = bindRows(binder, *subquery.query);
  if (subquery.columns.size() > rows.items.size() && !rows.open) {
    binder.error(kTableFunctionAliasCount, source.span, "{} names are given for {} columns",
                 subquery.columns.size(), rows.items.size());
  }
  for (size_t i = 0; i < std::min(subquery.columns.size(), rows.items.size()); ++i) {
    rows.items[i].output.name = subquery.columns[i].lower;
  }
  checkDistinctNames(binder, rows, source.alias.text);
  return fromRelation(rows.plan, relationOf(rows, source.alias.lower, source.span));
}

}  // namespace

From bindSource(Binder& binder, const ast::Source& source, const Place* outer) {
  From from = std::visit(
      Overloaded{
          [&](const ast::TableSource& node) { return bindTable(binder, node, source.alias); },
          [&](const ast::SubquerySource& node) { return bindSubquerySource(binder, node, source); },
          [&](const ast::FunctionSource&) { return bindPartitionedFunction(binder, source); },
          [&](const ast::Join& node) { return bindJoin(binder, node, outer); },
          [&](const ast::UniqueJoin& node) { return bindUniqueJoin(binder, node, source.span); },
      },
      source.node);
  // The parser makes up an alias for some forms, which is then not in the text.
  if (binder.isExpanding(source.alias.span) && source.alias.span.text() == source.alias.text) {
    binder.expand(source.alias.span, backticked(source.alias.text));
  }
  for (const ast::LateralView& view : source.lateralViews) addLateralView(binder, view, from);
  return from;
}

TablePtr findTable(Binder& binder, const ast::QualifiedName& name) {
  const Catalog& catalog = binder.context.catalog;
  const std::string& database = name.database ? name.database.lower : binder.database;
  // Lint may know a table by a name that holds an unset variable.
  if (TablePtr table = catalog.table(database, name.name.lower)) return table;
  const bool mayExist = name.opaque() || !catalog.isKnownAbsent(database, name.name.lower);
  if (!binder.context.tolerant || !mayExist) reportUnknownTable(binder, name, database);
  return nullptr;
}

From scanTable(Binder& binder, const TablePtr& table, std::string alias, Span span) {
  RelationPtr relation = makeRelation(alias, span);
  Scan scan{table, std::move(alias)};
  const size_t count = table->columns().size() + table->partitionKeys.size();
  scan.columns.reserve(count);
  relation->columns.reserve(count);
  const auto addAll = [&](const std::vector<Column>& columns, ScanColumn::Source source) {
    for (uint32_t i = 0; i < columns.size(); ++i) {
      const ColumnId id = binder.columns.add(columns[i].name, columns[i].type);
      scan.columns.push_back({id, source, i});
      relation->columns.push_back({columns[i].name, id});
    }
  };
  addAll(table->columns(), ScanColumn::Source::Data);
  addAll(table->partitionKeys, ScanColumn::Source::PartitionKey);
  PlanPtr plan = makePlan(std::move(scan), {}, span);
  relation->open = table->opaque;
  relation->hasVirtualColumns = true;
  relation->makeColumn = [&binder, plan](const std::string& name) -> std::optional<ColumnId> {
    if (!isVirtualColumn(name)) return std::nullopt;
    const bool isFileName = name == "input__file__name";
    const ColumnId id = binder.columns.add(name, isFileName ? TypeKind::String : TypeKind::BigInt);
    plan->as<Scan>()->columns.push_back(
        {id, isFileName ? ScanColumn::Source::FileName : ScanColumn::Source::RowOffset});
    return id;
  };
  return fromRelation(std::move(plan), std::move(relation));
}

From opaqueTable(Binder& binder, std::string name, std::string alias, Span span) {
  PlanPtr plan = makePlan(OpaqueSource{std::move(name)}, {}, span);
  RelationPtr relation = makeRelation(std::move(alias), span);
  relation->open = true;
  relation->makeColumn = [&binder, plan](const std::string& column) {
    return plan->as<OpaqueSource>()->columns.emplace_back(
        binder.columns.add(column, TypeKind::Opaque));
  };
  return fromRelation(std::move(plan), std::move(relation));
}

From readShared(Binder& binder, const std::shared_ptr<SharedPlan>& shared, const Scope& scope,
                Span span) {
  From from{makePlan(SharedRef{shared}, {}, span), {.semiJoined = scope.semiJoined}};
  const auto pass = [&binder, plan = from.plan](const std::string& name, ColumnId source) {
    SharedRef& reference = *plan->as<SharedRef>();
    reference.sourceColumns.push_back(source);
    return reference.columns.emplace_back(binder.columns.add(name, binder.columns[source].type));
  };
  for (const RelationPtr& source : scope.relations) {
    RelationPtr relation = makeRelation(source->alias, source->span);
    for (const auto& [name, id] : source->columns) {
      relation->columns.push_back({name, pass(name, id)});
      if (scope.hidden.contains(id)) from.scope.hidden.insert(relation->columns.back().id);
    }
    relation->open = source->open;
    relation->hasVirtualColumns = source->hasVirtualColumns;
    relation->makeColumn = [pass, source](const std::string& name) -> std::optional<ColumnId> {
      const std::optional<ColumnId> id = source->find(name);
      return id ? std::optional(pass(name, *id)) : std::nullopt;
    };
    from.scope.relations.push_back(std::move(relation));
  }
  for (const ScopeColumn& column : scope.merged) {
    from.scope.merged.push_back({column.relation, column.name, pass(column.name, column.id)});
  }
  return from;
}

ExprPtr bucketNumber(Binder& binder, const Table& table, int64_t buckets, Exprs keys) {
  const int version = lookup(table.properties, "bucketing_version") == "2" ? 2 : 1;
  keys.insert(keys.begin(), {makeLiteral(Value::ofInt(version)),
                             makeLiteral(Value::ofInt(static_cast<int32_t>(buckets)))});
  return callBuiltIn(binder, "bucket_number", std::move(keys));
}

}  // namespace hqlc::binder
