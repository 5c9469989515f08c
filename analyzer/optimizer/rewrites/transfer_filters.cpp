#include "analyzer/optimizer/rewrites/rewrites.h"

// If a join requires `a = b`, and every `a` that reaches it is known to pass `a < 5`, then only a
// `b` that passes `b < 5` can match.
namespace hqlc {
namespace {

void appendTestsOf(ColumnId column, const ExprList& terms, ExprList& tests) {
  for (const ExprPtr& term : terms) {
    if (testsColumnAgainstLiterals(term) && term->arguments[0]->column == column) {
      tests.push_back(term);
    }
  }
}

/// Finds tests that the column passes unless it is NULL. Only their operators and literals count.
void appendKnownTests(const PlanNode& node, ColumnId column, ExprList& tests) {
  if (const auto* scan = node.as<Scan>()) appendTestsOf(column, scan->filters, tests);
  if (const auto* filter = node.as<Filter>()) {
    appendTestsOf(column, conjunctsOf(filter->predicate), tests);
  }
  if (const auto* aggregate = node.as<Aggregate>()) {
    for (const Assignment& key : aggregate->keys) {
      if (key.id != column || !isColumn(key.expr) || !aggregate->groupsOfEmptyInput.empty())
        continue;
      appendKnownTests(*node.inputs[0], key.expr->column, tests);
    }
  }
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    if (passesInput(node, i)) appendKnownTests(*node.inputs[i], column, tests);
  }
}

ExprList knownTests(const PlanNode& node, ColumnId column, const ExprPtr& subject) {
  ExprList tests;
  appendKnownTests(node, column, tests);
  for (ExprPtr& test : tests) test = substitute(test, {{test->arguments[0]->column, subject}});
  return tests;
}

/// The tests that one input lacks and may be given.
ExprList missingTests(const PlanNode& node, size_t input) {
  const PlanNode& target = *node.inputs[input];
  const PlanNode& source = *node.inputs[1 - input];
  ExprList missing;
  for (const ExprPtr& condition : node.as<Join>()->conditions) {
    if (!equatesColumns(condition)) continue;
    for (size_t side = 0; side < 2; ++side) {
      const ExprPtr& subject = condition->arguments[side];
      ExprList tests = knownTests(source, condition->arguments[1 - side]->column, subject);
      if (tests.empty() || !outputSet(target).contains(subject->column)) continue;
      const ExprSet present(knownTests(target, subject->column, subject));
      append(missing,
             extractIf(tests, [&](const ExprPtr& test) { return !present.contains(*test); }));
    }
  }
  return missing;
}

void transferAcross(PlanNode& node, Workspace& workspace) {
  for (size_t i = 0; i < 2 && node.as<Join>(); ++i) {
    if (!ignoresUnmatched(node.as<Join>()->kind, i)) continue;
    ExprList missing = missingTests(node, i);
    if (!missing.empty()) pushDown(node.inputs[i], std::move(missing), workspace);
  }
}

void transferDownwards(PlanNode& node, Workspace& workspace) {
  transferAcross(node, workspace);
  for (const PlanPtr& input : node.inputs) transferDownwards(*input, workspace);
}

}  // namespace

// Tests climb to the topmost join that equates their column, and from there reach every table.
void transferFilters(Workspace& workspace) {
  workspace.forEachNode([&](PlanPtr& node) { transferAcross(*node, workspace); });
  workspace.forEachRoot([&](PlanPtr& root) { transferDownwards(*root, workspace); });
}

}  // namespace hqlc
