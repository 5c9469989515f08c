#include <algorithm>

#include "analyzer/optimizer/rewrites/rewrites.h"

// Tells a sort beneath a LIMIT, and a window beneath a test of its row number or rank, how few
// rows are wanted. A window also keeps the rows that tie with the last. The limit and the test
// stay.
namespace hqlc {
namespace {

/// The greatest value of the column that the term lets through.
std::optional<uint64_t> upperBound(const ExprPtr& term, ColumnId column) {
  if (term->kind != ExprKind::Compare || !testsColumnAgainstLiterals(term)) return std::nullopt;
  const Value& bound = term->arguments[1]->value;
  if (term->arguments[0]->column != column || bound.isNull()) return std::nullopt;
  const bool inclusive = term->compare == CompareOp::Equal || term->compare == CompareOp::LessEqual;
  if (!inclusive && term->compare != CompareOp::Less) return std::nullopt;
  return std::max<int64_t>(1, static_cast<int64_t>(bound.integer()) - (inclusive ? 0 : 1));
}

bool looksOnlyBack(const WindowCall& call) {
  const WindowKind kind = call.function->window;
  return kind == WindowKind::RowNumber || kind == WindowKind::Rank || kind == WindowKind::DenseRank;
}

void limitWindow(Window& window, const ExprPtr& predicate) {
  if (!std::all_of(window.calls.begin(), window.calls.end(), looksOnlyBack)) return;
  for (const WindowCall& call : window.calls) {
    if (call.function->window == WindowKind::DenseRank) continue;
    for (const ExprPtr& term : conjunctsOf(predicate)) {
      if (const auto bound = upperBound(term, call.id)) window.rowsPerPartition = bound;
    }
  }
}

}  // namespace

void keepTopRows(Workspace& workspace) {
  workspace.forEachNode([](PlanPtr& node) {
    if (const auto* limit = node->as<Limit>()) {
      auto* sort = belowProjects(node->inputs[0])->as<Sort>();
      if (sort) sort->limit = limit->offset + limit->count;
    } else if (const auto* filter = node->as<Filter>()) {
      auto* window = belowProjects(node->inputs[0])->as<Window>();
      if (window) limitWindow(*window, filter->predicate);
    }
  });
}

}  // namespace hqlc
