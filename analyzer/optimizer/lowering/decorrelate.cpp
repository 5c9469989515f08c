#include <algorithm>

#include "analyzer/optimizer/lowering/lowering.h"
#include "analyzer/optimizer/support/aggregate_tools.h"
#include "common/diagnostic.h"

// Neumann and Kemper's "Unnesting Arbitrary Queries". Instead of running the right input once for
// each left row, run it once for all values of the outer columns (the domain), with those values
// carried along in columns of its own, and join on them.
namespace hqlc {
namespace {

/// For each outer column, the column that carries its value through a rewritten plan.
using Carriers = Renaming;

/// Takes out the terms that use outer columns, from wherever they could be tested later instead.
void liftCorrelatedTerms(PlanPtr& node, const ColumnSet& outer, ExprList& lifted) {
  const auto isCorrelated = [&](const ExprPtr& term) { return usesAny(*term, outer); };
  if (const auto* filter = node->as<Filter>()) {
    ExprList terms = conjunctsOf(filter->predicate);
    append(lifted, extractIf(terms, isCorrelated));
    liftCorrelatedTerms(node->inputs[0], outer, lifted);
    node = withFilter(node->inputs[0], std::move(terms));
  } else if (auto* join = node->as<Join>()) {
    if (join->kind == JoinKind::Inner) {
      join->conditions = conjunctsOf(makeAnd(join->conditions));
      append(lifted, extractIf(join->conditions, isCorrelated));
    }
    for (size_t i = 0; i < 2; ++i) {
      if (!passesInput(*node, i) || padsInput(join->kind, i)) continue;
      liftCorrelatedTerms(node->inputs[i], outer, lifted);
    }
  } else if (node->as<Project>() || node->as<Sort>() || node->as<Generate>() ||
             node->as<Expand>()) {
    liftCorrelatedTerms(node->inputs[0], outer, lifted);
  }
}

/// Moves each `f(outer) = inner` term's outer side to the left input, leaving a plain column.
void computeOuterOperands(PlanNode& join, ColumnTable& columns) {
  const ColumnSet outer = outputSet(*join.inputs[0]);
  std::vector<Assignment> operands;
  const auto rewriteEquality = [&](const ExprPtr& expr) {
    if (!isComparison(expr, CompareOp::Equal)) return expr;
    ExprList sides = expr->arguments;
    for (ExprPtr& side : sides) {
      if (!usesAny(*side, outer) || !usesOnly(*side, outer) || !isDeterministic(*side)) continue;
      side = columns.reference(assignColumn(side, operands, columns));
    }
    return withArguments(*expr, std::move(sides));
  };
  forEachNode(join.inputs[1], [&](PlanPtr& node) {
    forEachExpr(*node, [&](ExprPtr& expr) { expr = rewriteExpr(expr, rewriteEquality); });
  });
  join.inputs[0] = withProject(join.inputs[0], std::move(operands));
}

/// Removes the sort that puts the node's rows in order, if there is one, and gives its keys.
std::vector<SortKey> takeSort(PlanPtr& node) {
  if (node->as<Project>() || node->as<Filter>()) return takeSort(node->inputs[0]);
  if (!node->as<Sort>()) return {};
  return std::exchange(node, PlanPtr(node->inputs[0]))->as<Sort>()->keys;
}

class Decorrelator {
 public:
  Decorrelator(PlanPtr& left, ColumnSet outer, Workspace& workspace)
      : left_(left), outer_(std::move(outer)), workspace_(workspace), columns_(workspace.columns) {}

  /// Rewrites the right input, and gives the conditions that join it to the left.
  ExprList rewriteRight(PlanPtr& right) { return joinBack(carry(right)); }

  /// The same for an aggregate without keys, which must then be joined by a left join.
  /// `results` gives the rows that find no group the result of no rows.
  ExprList rewriteScalarAggregate(PlanNode& node, std::vector<Assignment>& results) {
    const Carriers carriers = groupByCarriers(node);
    results = defaultResults(*node.as<Aggregate>());
    return joinBack(carriers);
  }

 private:
  Carriers carry(PlanPtr& node) {
    ExprList terms;
    liftCorrelatedTerms(node, outer_, terms);
    const Carriers carriers = isCorrelated(*node) ? carryThrough(node) : introduce(node, terms);
    for (ExprPtr& term : terms) term = rename(term, carriers);
    node = withFilter(node, std::move(terms));
    return carriers;
  }

  bool isCorrelated(const PlanNode& root) const {
    return anyNode(root,
                   [&](const PlanNode& node) { return outer_.overlaps(columnsReadBy(node)); });
  }

  /// Where the terms equate every outer column with an inner value, the domain is not needed.
  Carriers introduce(PlanPtr& node, ExprList& terms) {
    const ColumnSet inner = outputSet(*node);
    std::vector<Assignment> values;
    Carriers carriers;
    ExprList others = terms;
    extractIf(others, [&](const ExprPtr& term) {
      const auto key = asJoinKey(term, outer_, inner);
      return key && !key->nullSafe && isColumn(key->left) &&
             !carriers.contains(key->left->column) &&
             carriers.emplace(key->left->column, assignColumn(key->right, values, columns_)).second;
    });
    if (carriers.size() < outer_.size()) {
      node = makeJoin(JoinKind::Inner, node, makeDomain(carriers));
      return carriers;
    }
    terms = std::move(others);
    ExprList present = references(carriers);
    for (ExprPtr& value : present) value = makeIsNotNull(value);
    node = nullGuards_.emplace_back(withFilter(withProject(node, std::move(values)), present));
    return carriers;
  }

  PlanPtr makeDomain(Carriers& carriers) {
    if (!usesDomain_ && freeColumns(*left_).empty()) sharePlan(left_, "outer rows", columns_);
    usesDomain_ = true;
    Renaming renaming;
    PlanPtr rows = clonePlan(*left_, columns_, renaming);
    Aggregate distinct;
    for (const ColumnId id : outer_) {
      carriers[id] = addKey(distinct, columns_.reference(renaming.at(id)), columns_);
    }
    return makePlan(std::move(distinct), {std::move(rows)});
  }

  Carriers carryThrough(PlanPtr& node) {
    if (node->as<Join>()) return carryThroughJoin(node);
    if (node->as<Aggregate>()) return carryThroughAggregate(node);
    if (node->as<SetOperation>()) return carryThroughUnion(*node);
    if (node->as<Limit>()) return carryThroughLimit(node);
    if (node->as<Transform>() || node->inputs.empty()) {
      reject(10249, "TRANSFORM and VALUES in a subquery cannot use the outer query's columns");
    }
    const Carriers carriers = carry(node->inputs[0]);
    renameReads(*node, carriers);
    if (auto* window = node->as<Window>()) append(window->partitionBy, references(carriers));
    return carriers;
  }

  Carriers carryThroughJoin(PlanPtr& node) {
    Join& join = *node->as<Join>();
    // The side whose rows all go on carries the values. The other does only if it must.
    const bool rightLeads = join.kind == JoinKind::Right ||
                            (join.kind == JoinKind::Inner && !isCorrelated(*node->inputs[0]));
    PlanPtr& other = node->inputs[rightLeads ? 0 : 1];
    Carriers carriers = carry(node->inputs[rightLeads ? 1 : 0]);
    renameReads(*node, carriers);
    if (join.kind != JoinKind::Full && !isCorrelated(*other)) return carriers;
    const Carriers others = carry(other);
    append(join.conditions, agree(carriers, others));
    return join.kind == JoinKind::Full ? eitherOf(carriers, others, node) : carriers;
  }

  Carriers eitherOf(const Carriers& first, const Carriers& second, PlanPtr& node) {
    std::vector<Assignment> values;
    Carriers carriers;
    for (const ColumnId id : outer_) {
      const ExprPtr value =
          makeCoalesce(columns_.reference(first.at(id)), columns_.reference(second.at(id)));
      carriers[id] = assignColumn(value, values, columns_);
    }
    node = withProject(node, std::move(values));
    return carriers;
  }

  Carriers groupByCarriers(PlanNode& node) {
    Carriers carriers = carry(node.inputs[0]);
    renameReads(node, carriers);
    for (const ColumnId id : outer_) {
      const ColumnId key = copyColumn(carriers[id], columns_);
      node.as<Aggregate>()->keys.push_back({key, columns_.reference(carriers[id])});
      carriers[id] = key;
    }
    return carriers;
  }

  /// Some groups exist even without rows (the "count bug"), so they come from the domain.
  Carriers carryThroughAggregate(PlanPtr& node) {
    Aggregate& aggregate = *node->as<Aggregate>();
    const size_t ownKeys = aggregate.keys.size();
    Values certain{.rows = std::exchange(aggregate.groupsOfEmptyInput, {})};
    const Carriers grouped = groupByCarriers(*node);
    if (ownKeys > 0 && certain.rows.empty()) return grouped;

    Carriers all;
    PlanPtr domain = makeDomain(all);
    ExprList conditions = agree(all, grouped);
    std::vector<Assignment> results = defaultResults(aggregate);
    if (ownKeys == 0) {
      node = withProject(makeJoin(JoinKind::Left, domain, node, conditions), std::move(results));
      return all;
    }
    for (size_t i = 0; i < ownKeys; ++i) {
      ColumnId& key = aggregate.keys[i].id;
      const ColumnId result = std::exchange(key, copyColumn(key, columns_));
      const ExprPtr found = columns_.reference(key);
      const ExprPtr given =
          columns_.reference(certain.columns.emplace_back(copyColumn(key, columns_)));
      conditions.push_back(makeCompare(CompareOp::NullSafeEqual, given, found));
      results.push_back({result, makeCoalesce(found, given)});
    }
    domain = makeJoin(JoinKind::Inner, domain, makePlan(std::move(certain)));
    node = withProject(makeJoin(JoinKind::Full, domain, node, conditions), std::move(results));
    return eitherOf(all, grouped, node);
  }

  std::vector<Assignment> defaultResults(Aggregate& aggregate) {
    std::vector<Assignment> results;
    for (AggregateCall& call : aggregate.calls) {
      const ColumnId result = std::exchange(call.id, copyColumn(call.id, columns_));
      results.push_back({result, makeCoalesce(columns_.reference(call.id), resultOfNoRows(call))});
    }
    return results;
  }

  Carriers carryThroughUnion(PlanNode& node) {
    SetOperation& set = *node.as<SetOperation>();
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      const Carriers own = carry(node.inputs[i]);
      for (const ColumnId id : outer_) set.inputColumns[i].push_back(own.at(id));
    }
    Carriers carriers;
    for (const ColumnId id : outer_) set.columns.push_back(carriers[id] = copyColumn(id, columns_));
    return carriers;
  }

  Carriers carryThroughLimit(PlanPtr& node) {
    const Limit limit = *node->as<Limit>();
    node = PlanPtr(node->inputs[0]);
    std::vector<SortKey> order = takeSort(node);
    const Carriers carriers = carry(node);
    for (SortKey& key : order) key.expr = rename(key.expr, carriers);
    const ExprPtr position = addRowNumber(node, references(carriers), std::move(order), workspace_);
    const auto bound = [&](uint64_t rows) {
      const auto clamped = static_cast<int32_t>(std::min<uint64_t>(rows, INT32_MAX));
      return makeCast(makeLiteral(Value::ofInt(clamped)), position->type);
    };
    node = withFilter(
        node, {makeCompare(CompareOp::Greater, position, bound(limit.offset)),
               makeCompare(CompareOp::LessEqual, position, bound(limit.offset + limit.count))});
    return carriers;
  }

  ExprList references(const Carriers& carriers) const {
    ExprList list;
    for (const ColumnId id : outer_) list.push_back(columns_.reference(rename(id, carriers)));
    return list;
  }

  /// Only the domain brings NULLs: a value that came from an equality is never NULL.
  ExprList agree(const Carriers& a, const Carriers& b) const {
    const CompareOp op = usesDomain_ ? CompareOp::NullSafeEqual : CompareOp::Equal;
    ExprList terms = references(a);
    const ExprList others = references(b);
    for (size_t i = 0; i < terms.size(); ++i) terms[i] = makeCompare(op, terms[i], others[i]);
    return terms;
  }

  ExprList joinBack(const Carriers& carriers) {
    if (!usesDomain_) {  // Plain equalities drop the NULLs anyway.
      for (const PlanPtr& guard : nullGuards_) guard->op = Filter{makeAnd({})};
    }
    return agree({}, carriers);
  }

  PlanPtr& left_;
  const ColumnSet outer_;
  Workspace& workspace_;
  ColumnTable& columns_;
  bool usesDomain_ = false;
  /// The filters that stand in for the equalities that gave carriers.
  std::vector<PlanPtr> nullGuards_;
};

ColumnSet outerColumnsOf(const PlanNode& join) {
  const ColumnSet free = freeColumns(*join.inputs[1]);
  return free.empty() ? free : free.intersection(outputSet(*join.inputs[0]));
}

void decorrelateJoin(PlanPtr& node, Workspace& workspace) {
  Join& join = *node->as<Join>();
  const ColumnSet outer = outerColumnsOf(*node);
  if (outer.empty()) return;
  liftCorrelatedTerms(node->inputs[1], outer, join.conditions);
  if (outerColumnsOf(*node).empty()) return;

  computeOuterOperands(*node, workspace.columns);
  Decorrelator decorrelator(node->inputs[0], outerColumnsOf(*node), workspace);
  if (join.kind != JoinKind::Inner || !isScalarAggregate(*node->inputs[1])) {
    return append(join.conditions, decorrelator.rewriteRight(node->inputs[1]));
  }
  std::vector<Assignment> results;
  join.kind = JoinKind::Left;
  append(join.conditions, decorrelator.rewriteScalarAggregate(*node->inputs[1], results));
  node = withProject(node, std::move(results));
}

}  // namespace

void decorrelate(Workspace& workspace) {
  workspace.forEachNode([&](PlanPtr& node) {
    if (node->as<Join>()) decorrelateJoin(node, workspace);
  });
}

}  // namespace hqlc
