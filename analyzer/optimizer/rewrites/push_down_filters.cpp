#include <algorithm>

#include "analyzer/optimizer/expressions/simplify.h"
#include "analyzer/optimizer/rewrites/rewrites.h"
#include "functions/registry.h"

// A term may be tested beneath an operator if every row that fails it there could only give rows
// that fail it above, and leaving it out changes no other row. Terms that vary stay where they are.
namespace hqlc {
namespace {

/// Substituting through a chain of projections can double a term at each step, so a term with more
/// nodes than this is not let grow.
constexpr size_t kLargestSubstitution = 100;

ExprList extractDeterministic(ExprList& terms) {
  return extractIf(terms, [](const ExprPtr& term) { return isDeterministic(*term); });
}

ExprList extractUsingOnly(ExprList& terms, const ColumnSet& columns) {
  return extractIf(terms, [&](const ExprPtr& term) {
    return usesOnly(*term, columns) && isDeterministic(*term);
  });
}

bool asserts(const ExprPtr& term) {
  return anyExpr(*term, [](const Expr& part) {
    return part.kind == ExprKind::Call && part.function->definition == findFunction("assert_true");
  });
}

/// Each method takes from `terms` those that it moves beneath its operator.
class FilterPusher {
 public:
  explicit FilterPusher(Workspace& workspace) : workspace_(workspace) {}

  void push(PlanPtr& node, ExprList terms) {
    if (std::any_of(terms.begin(), terms.end(), isLiteral)) {
      terms = simplifyConjuncts(terms, workspace_);
      if (!terms.empty() && isLiteral(terms[0])) node = makeEmpty(outputsOf(*node));
    }
    if (isEmpty(*node)) return;
    if (node->as<Filter>()) return throughFilter(node, std::move(terms));
    std::visit([&](auto& op) { through(op, *node, terms); }, node->op);
    node = withFilter(node, ExprSet(terms).list());
  }

 private:
  void throughFilter(PlanPtr& node, ExprList terms) {
    ExprList varying = conjunctsOf(node->as<Filter>()->predicate);
    ExprList all = extractDeterministic(varying);
    // An assertion must see even the rows that are dropped later, as those a MERGE deletes are.
    if (std::none_of(varying.begin(), varying.end(), asserts))
      append(all, std::exchange(terms, {}));
    push(node->inputs[0], std::move(all));
    node = withFilter(withFilter(node->inputs[0], std::move(varying)), std::move(terms));
  }

  void through(Scan& scan, PlanNode&, ExprList& terms) {
    if (terms.empty() || scan.rowsPerFile) return;
    append(scan.filters, std::exchange(terms, {}));
    scan.filters = ExprSet(scan.filters).list();
  }

  void through(Project& project, PlanNode& node, ExprList& terms) {
    push(node.inputs[0], extractSubstituted(terms, project.assignments, {}));
  }

  /// A group that exists without rows would appear if the filter left none.
  void through(Aggregate& aggregate, PlanNode& node, ExprList& terms) {
    if (aggregate.keys.empty() || !aggregate.groupsOfEmptyInput.empty()) {
      return push(node.inputs[0], {});
    }
    std::vector<ColumnId> results;
    for (const AggregateCall& call : aggregate.calls) results.push_back(call.id);
    push(node.inputs[0], extractSubstituted(terms, aggregate.keys, std::move(results)));
  }

  void through(Join& join, PlanNode& node, ExprList& terms) {
    join.conditions = conjunctsOf(join.conditions.empty() ? nullptr : makeAnd(join.conditions));
    if (join.kind == JoinKind::Inner) append(join.conditions, std::exchange(terms, {}));
    for (size_t i = 0; i < 2; ++i) {
      const ColumnSet columns = outputSet(*node.inputs[i]);
      ExprList own;
      if (passesInput(node, i) && !padsInput(join.kind, i)) own = extractUsingOnly(terms, columns);
      if (ignoresUnmatched(join.kind, i)) append(own, extractUsingOnly(join.conditions, columns));
      push(node.inputs[i], std::move(own));
    }
    join.conditions = ExprSet(join.conditions).list();
  }

  void through(Window& window, PlanNode& node, ExprList& terms) {
    ExprList keys = window.partitionBy;
    push(node.inputs[0], extractUsingOnly(terms, columnsOf(extractIf(keys, isColumn))));
  }

  void through(SetOperation& set, PlanNode& node, ExprList& terms) {
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      Renaming renaming;
      for (size_t j = 0; j < set.columns.size() && !terms.empty(); ++j) {
        renaming[set.columns[j]] = set.inputColumns[i][j];
      }
      ExprList own;
      for (const ExprPtr& term : terms) own.push_back(rename(term, renaming));
      push(node.inputs[i], std::move(own));
    }
    terms.clear();
  }

  void through(auto&, PlanNode& node, ExprList& terms) {
    if (node.inputs.empty()) return;
    const bool treatsRowsAlone = node.as<Sort>() || node.as<Expand>() || node.as<Generate>();
    push(node.inputs[0],
         treatsRowsAlone ? extractUsingOnly(terms, outputSet(*node.inputs[0])) : ExprList{});
  }

  /// Takes the terms that use none of `unknown`, and puts the assignments' values into them.
  ExprList extractSubstituted(ExprList& terms, const std::vector<Assignment>& assignments,
                              std::vector<ColumnId> unknown) {
    if (terms.empty()) return {};
    for (const auto& [id, expr] : assignments) {
      if (isLargerThan(*expr, kLargestSubstitution) || !isDeterministic(*expr))
        unknown.push_back(id);
    }
    const ColumnSet blocked(std::move(unknown));
    const Substitution substitution = substitutionOf(assignments);
    ExprList moved;
    extractIf(terms, [&](const ExprPtr& term) {
      if (usesAny(*term, blocked)) return false;
      const ExprPtr result = substitute(term, substitution);
      if (isLargerThan(*term, kLargestSubstitution) && costOf(*result) > costOf(*term))
        return false;
      append(moved, result == term ? ExprList{term} : simplifyConjuncts({result}, workspace_));
      return true;
    });
    return moved;
  }

  Workspace& workspace_;
};

}  // namespace

void pushDown(PlanPtr& node, ExprList terms, Workspace& workspace) {
  FilterPusher(workspace).push(node, std::move(terms));
}

void pushDownFilters(Workspace& workspace) {
  workspace.forEachRoot([&](PlanPtr& root) { pushDown(root, {}, workspace); });
}

}  // namespace hqlc
