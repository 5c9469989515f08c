#include "analyzer/optimizer/rewrites/rewrites.h"

// `a LEFT JOIN b ON a.k = b.k WHERE b.k IS NULL` keeps just the padded rows, since no match has a
// NULL in b.k. An anti join finds them without making the matches.
namespace hqlc {
namespace {

void findAntiJoin(PlanPtr& node, ColumnTable& columns) {
  const PlanPtr input = node->inputs[0];
  Join& join = *input->as<Join>();
  if (join.kind == JoinKind::Right) exchangeInputs(*input);
  if (join.kind != JoinKind::Left) return;
  const ColumnSet padded = outputSet(*input->inputs[1]);
  const ColumnSet presentInMatches = nullRejectedColumns(join.conditions).intersection(padded);
  ExprList terms = conjunctsOf(node->as<Filter>()->predicate);
  const ExprList tests = extractIf(terms, [&](const ExprPtr& term) {
    return term->kind == ExprKind::IsNull && isColumn(term->arguments[0]) &&
           presentInMatches.contains(term->arguments[0]->column);
  });
  if (tests.empty()) return;

  Renaming renaming;
  input->inputs[1] = clonePlan(*input->inputs[1], columns, renaming);
  renameReads(*input, renaming);
  join.kind = JoinKind::Anti;
  node = withFilter(withNulls(input, padded.ids(), columns), std::move(terms));
}

}  // namespace

void findAntiJoins(Workspace& workspace) {
  workspace.forEachNode([&](PlanPtr& node) {
    if (node->as<Filter>() && node->inputs[0]->as<Join>()) findAntiJoin(node, workspace.columns);
  });
}

}  // namespace hqlc
