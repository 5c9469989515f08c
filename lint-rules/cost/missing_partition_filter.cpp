#include <algorithm>
#include <set>

#include "analyzer/optimizer/support/plan_tools.h"
#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/writes.h"

namespace hqlc::lint {
namespace {

/// Columns whose values follow from one scan's partition keys alone, or are equal to such columns.
using KeyColumns = std::set<ColumnId>;

bool followsFrom(const Expr& expr, const KeyColumns& keys) {
  const std::vector<ColumnId> columns = columnsIn(expr);
  return !columns.empty() && std::all_of(columns.begin(), columns.end(),
                                         [&](ColumnId each) { return keys.contains(each); });
}

bool prunesPartitions(const Expr& predicate, const KeyColumns& keys, bool isNegated = false) {
  const std::vector<ExprPtr>& terms = predicate.arguments;
  if (predicate.kind == ExprKind::Not) return prunesPartitions(*terms[0], keys, !isNegated);
  if (predicate.kind == ExprKind::And || predicate.kind == ExprKind::Or) {
    const auto prunes = [&](const ExprPtr& term) {
      return prunesPartitions(*term, keys, isNegated);
    };
    return (predicate.kind == ExprKind::And) != isNegated
               ? std::any_of(terms.begin(), terms.end(), prunes)
               : std::all_of(terms.begin(), terms.end(), prunes);
  }
  // An unset variable that stands for a column, or for a whole condition, may be the filter.
  return followsFrom(predicate, keys) ||
         (columnsIn(predicate).empty() && anyExpr(predicate, isUnsetValue));
}

/// Follows a scan's partition keys up the plan, looking for a condition on them.
class PruningSearch {
 public:
  explicit PruningSearch(const PlanIndex& plan) : plan_(plan) {}

  /// `keys` are among the columns that `node` yields.
  bool isPrunedAbove(const PlanNode& node, KeyColumns keys) {
    const std::vector<const PlanNode*>& readers = plan_.readersOf(node);
    // Hive expands a CTE or view at each use, so each needs a condition of its own.
    if (!readers.empty()) {
      return std::all_of(readers.begin(), readers.end(), [&](const PlanNode* reader) {
        const auto& reference = *reader->as<SharedRef>();
        KeyColumns passed = renamed(keys, reference.sourceColumns, reference.columns);
        return !visited_.emplace(reader, passed).second ||
               isPrunedAbove(*reader, std::move(passed));
      });
    }
    const PlanNode* parent = plan_.parentOf(node);
    if (parent == nullptr || keys.empty()) return false;
    const size_t side = std::find_if(parent->inputs.begin(), parent->inputs.end(),
                                     [&](const PlanPtr& input) { return input.get() == &node; }) -
                        parent->inputs.begin();
    const KeyColumns before = keys;
    if (applyConditions(*parent, side, keys)) return true;
    KeyColumns equated;
    std::set_difference(keys.begin(), keys.end(), before.begin(), before.end(),
                        std::inserter(equated, equated.end()));
    for (const PlanPtr& input : parent->inputs) {
      if (isPrunedBelow(*input, equated)) return true;
    }
    return isPrunedAbove(*parent, passedUp(*parent, side, std::move(keys)));
  }

 private:
  static KeyColumns renamed(const KeyColumns& keys, const std::vector<ColumnId>& from,
                            const std::vector<ColumnId>& to) {
    KeyColumns result;
    for (size_t i = 0; i < from.size(); ++i) {
      if (keys.contains(from[i])) result.insert(to[i]);
    }
    return result;
  }

  /// Whether the node's conditions prune that input. Adds the columns that they equate with keys.
  static bool applyConditions(const PlanNode& node, size_t side, KeyColumns& keys) {
    const auto* join = node.as<Join>();
    const std::vector<ExprPtr> terms = node.as<Filter>() ? conjunctsOf(node.as<Filter>()->predicate)
                                       : join && ignoresUnmatched(join->kind, side)
                                           ? join->conditions
                                           : std::vector<ExprPtr>();
    for (size_t known = 0; known != keys.size();) {
      known = keys.size();
      for (const ExprPtr& term : terms) {
        // An equality between two keys only passes on what is known of one of them.
        const bool links = isEquality(*term) && !columnsIn(*term->arguments[0]).empty() &&
                           !columnsIn(*term->arguments[1]).empty();
        if (!links && prunesPartitions(*term, keys)) return true;
        for (size_t i = 0; links && i < 2; ++i) {
          const Expr& other = asWritten(*term->arguments[1 - i]);
          if (other.kind == ExprKind::Column && followsFrom(*term->arguments[i], keys))
            keys.insert(other.column);
        }
      }
    }
    return false;
  }

  static KeyColumns passedUp(const PlanNode& node, size_t side, KeyColumns keys) {
    const auto addDerived = [&](const std::vector<Assignment>& assignments, KeyColumns& into) {
      for (const Assignment& each : assignments) {
        if (followsFrom(*each.expr, keys)) into.insert(each.id);
      }
    };
    KeyColumns passed;
    if (const auto* aggregate = node.as<Aggregate>()) {
      addDerived(aggregate->keys, passed);
    } else if (const auto* window = node.as<Window>()) {
      for (const ExprPtr& key : window->partitionBy) {
        if (key->kind == ExprKind::Column && keys.contains(key->column)) passed.insert(key->column);
      }
    } else if (const auto* operation = node.as<SetOperation>()) {
      passed = renamed(keys, operation->inputColumns[side], operation->columns);
    } else if (!node.as<Limit>() && !node.as<Transform>()) {
      if (const auto* project = node.as<Project>()) addDerived(project->assignments, keys);
      passed = std::move(keys);
    }
    return passed;
  }

  /// Whether one of the columns, which a join equates with a key, is restricted within `node`.
  bool isPrunedBelow(const PlanNode& node, KeyColumns columns) {
    std::erase_if(columns, [&](ColumnId each) { return !plan_.provides(node, each); });
    if (columns.empty() || !visitedBelow_.emplace(&node, columns).second) return false;
    if (const auto* reference = node.as<SharedRef>())
      return isPrunedBelow(*reference->source->plan,
                           renamed(columns, reference->columns, reference->sourceColumns));
    if (const auto* operation = node.as<SetOperation>()) {
      for (size_t i = 0; i < node.inputs.size(); ++i) {
        if (!isPrunedBelow(*node.inputs[i],
                           renamed(columns, operation->columns, operation->inputColumns[i])))
          return false;
      }
      return true;
    }
    for (const ColumnId column : KeyColumns(columns)) {
      const Expr* definition =
          plan_.makerOf(column).node == &node ? plan_.definitionOf(column) : nullptr;
      if (definition && (isConstant(*definition) || isUnsetValue(*definition))) return true;
      if (definition && definition->kind == ExprKind::Column) columns.insert(definition->column);
    }
    const bool isRight = node.as<Join>() && !plan_.provides(*node.inputs[0], *columns.begin());
    return applyConditions(node, isRight ? 1 : 0, columns) ||
           std::any_of(node.inputs.begin(), node.inputs.end(),
                       [&](const PlanPtr& input) { return isPrunedBelow(*input, columns); });
  }

  const PlanIndex& plan_;
  std::set<std::pair<const PlanNode*, KeyColumns>> visited_;
  std::set<std::pair<const PlanNode*, KeyColumns>> visitedBelow_;
};

/// Whether only a select list lies between the node and a LIMIT, which then stops the scan early.
bool isOnlySampled(const PlanNode& node, const PlanIndex& plan) {
  if (const auto& readers = plan.readersOf(node); readers.size() == 1)
    return isOnlySampled(*readers[0], plan);
  const PlanNode* parent = plan.parentOf(node);
  return parent && (parent->as<Limit>() || (parent->as<Project>() && isOnlySampled(*parent, plan)));
}

void checkMissingPartitionFilter(Context& lint) {
  const auto* view = lint.syntax.as<ast::CreateView>();
  if (!lint.syntax.as<ast::QueryStatement>() && !lint.syntax.as<ast::Insert>() &&
      !lint.syntax.as<ast::CreateTable>() && !(view && view->materialized))
    return;
  for (const PlanNode* node : lint.plan.nodes()) {
    const auto* scan = node->as<Scan>();
    if (scan == nullptr || !scan->table->isPartitioned() || isOnlySampled(*node, lint.plan))
      continue;
    KeyColumns keys;
    for (const ScanColumn& column : scan->columns) {
      if (column.source == ScanColumn::Source::PartitionKey) keys.insert(column.id);
    }
    if (PruningSearch(lint.plan).isPrunedAbove(*node, std::move(keys))) continue;
    lint.report(node->span, "this reads every partition of '{}'", scan->table->name)
        .withHelp("add a condition on " + keyListOf(*scan->table));
  }
}

}  // namespace

extern const Rule kMissingPartitionFilter{
    .name = "missing-partition-filter",
    .severity = Severity::Warning,
    .summary = "No condition on partition columns alone reaches a scan of a partitioned table.",
    .why =
        "The query reads every partition. A condition passes through subqueries, views and join "
        "equalities, but not below a LIMIT or a window partitioned by other columns, and each "
        "branch of an OR needs one.",
    .bad = "SELECT sum(price) FROM sales WHERE to_date(sold) = '2025-03-01';",
    .good = "SELECT sum(price) FROM sales WHERE day = '2025-03-01';",
    .check = checkMissingPartitionFilter,
};

}  // namespace hqlc::lint
