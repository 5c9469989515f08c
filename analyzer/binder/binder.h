#pragma once

#include "analyzer/binder/bound_query.h"
#include "common/catalog/catalog.h"
#include "common/diagnostic.h"
#include "common/session.h"
#include "frontend/ast/statement.h"

// Resolves names and types. Nothing here throws for a mistake in a script: it is added to
// `diagnostics` and binding goes on, so a result may be run only if there are no errors.
namespace hqlc {

struct BindContext {
  const Catalog& catalog;
  const Session& session;
  ConstantEvaluator& constants;
  ColumnTable& columns;
  Diagnostics& diagnostics;
  /// For lint: tables and functions that may exist elsewhere, and unset variables, are opaque.
  bool tolerant = false;
};

BoundQuery bindQuery(const ast::Query& query, const BindContext& context);

/// The query of a view or CTAS, which strict mode judges only where it is run.
BoundQuery bindDefinition(const ast::Query& query, const BindContext& context);

BoundWrite bindInsert(const ast::Insert& insert, const BindContext& context);
BoundWrite bindUpdate(const ast::Update& update, const BindContext& context);
BoundWrite bindDelete(const ast::Delete& deletion, const BindContext& context);
BoundWrite bindMerge(const ast::Merge& merge, const BindContext& context);

/// Overwrites a table, which need not be in the catalog, with a query that has an output for each
/// of its data columns and then each of its partition keys: CTAS and materialized views.
BoundWrite bindWriteInto(BoundQuery query, TablePtr table, Span span, const BindContext& context);

/// A view's text as Hive stores it, with `*` expanded and names qualified and quoted. The text must
/// have bound without errors. With `columnNames`, a select that renames the outputs goes around it.
std::string expandViewText(const std::string& text, const std::string& viewName,
                           const std::vector<std::string>& columnNames, const BindContext& context);

struct BoundExpression {
  ExprPtr expr;
  /// The id of each of the given columns.
  std::vector<ColumnId> columns;
};

/// An expression with no aggregate, window or subquery, that sees only `columns`: a macro's body,
/// a DEFAULT or a CHECK.
BoundExpression bindExpression(const ast::Expr& expr, const std::vector<Field>& columns,
                               const BindContext& context);

/// `left op right` with Hive's conversions, for a comparison operator: DROP PARTITION's filters.
ExprPtr bindComparison(ast::Operator op, ExprPtr left, ExprPtr right, Span span,
                       const BindContext& context);

/// The value in its own type. Empty if it is opaque or in error, as one that is not constant is.
std::optional<Value> bindConstant(const ast::Expr& expr, const BindContext& context);

/// A value of a PARTITION clause as the metastore keeps it: converted to the key's type and back,
/// as hive.typecheck.on.insert asks. Empty if it is opaque or in error.
std::optional<std::string> bindPartitionValue(const ast::Expr& value, const Column& key,
                                              const BindContext& context);

/// Null if there is none, which is reported as error 10001 unless the table may exist elsewhere.
TablePtr resolveTable(const ast::QualifiedName& name, const BindContext& context);

}  // namespace hqlc
