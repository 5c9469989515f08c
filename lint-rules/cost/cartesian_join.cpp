#include <algorithm>
#include <set>

#include "common/strings.h"
#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/joins.h"

namespace hqlc::lint {
namespace {

/// Also true where lint cannot tell. `seen` has the nodes that were found to be so already.
bool mayBeOneRow(const PlanNode& node, std::set<const PlanNode*>& seen) {
  if (!seen.insert(&node).second) return true;
  if (const auto* aggregate = node.as<Aggregate>();
      aggregate && aggregate->groupingSets.empty() &&
      std::all_of(aggregate->keys.begin(), aggregate->keys.end(),
                  [](const Assignment& key) { return isConstant(*key.expr); }))
    return true;
  if (const auto* values = node.as<Values>()) return values->rows.size() <= 1;
  if (const auto* limit = node.as<Limit>(); limit && limit->count <= 1) return true;
  if (const auto* reference = node.as<SharedRef>())
    return mayBeOneRow(*reference->source->plan, seen);
  if (node.as<Scan>() || node.as<SetOperation>() || node.as<Generate>() || node.as<Transform>())
    return false;
  return std::all_of(node.inputs.begin(), node.inputs.end(),
                     [&](const PlanPtr& input) { return mayBeOneRow(*input, seen); });
}

bool mayBeOneRow(const PlanNode& node) {
  std::set<const PlanNode*> seen;
  return mayBeOneRow(node, seen);
}

/// Which of a FROM clause's sources are linked, directly or through others.
class SourceLinks {
 public:
  SourceLinks(const JoinBlock& block, const PlanIndex& plan) : block_(block), plan_(plan) {
    for (size_t i = 0; i < block.sources.size(); ++i) groups_.push_back(i);
  }

  /// False if the condition may hide an equality.
  bool add(const Expr& term) {
    if (term.kind == ExprKind::Or) return addCommonTerms(term);
    if (!isEquality(term)) return term.kind != ExprKind::Opaque || !term.arguments.empty();
    const std::vector<size_t> left = sourcesOf(*term.arguments[0]);
    const std::vector<size_t> right = sourcesOf(*term.arguments[1]);
    for (const size_t a : left) {
      for (const size_t b : right) link(a, b);
    }
    return !anyExpr(term, [](const Expr& part) {
      return part.kind == ExprKind::Opaque && part.arguments.empty() && !isUnsetValue(part);
    });
  }

  /// Whether the two sides of the join were linked. From now on they are.
  bool join(const PlanNode& node) {
    const size_t left = lastSourceOf(*node.inputs[0]);
    const size_t right = lastSourceOf(*node.inputs[1]);
    const bool wasLinked = groupOf(left) == groupOf(right);
    link(left, right);
    return wasLinked;
  }

 private:
  /// Hive takes an equality that every branch has out of an OR.
  bool addCommonTerms(const Expr& either) {
    for (const ExprPtr& term : conjunctsOf(either.arguments[0])) {
      const auto hasIt = [&](const ExprPtr& branch) {
        const std::vector<ExprPtr> own = conjunctsOf(branch);
        return std::any_of(own.begin(), own.end(),
                           [&](const ExprPtr& each) { return saysTheSame(*each, *term, plan_); });
      };
      if (isEquality(*term) && std::all_of(either.arguments.begin(), either.arguments.end(), hasIt))
        add(*term);
    }
    return true;
  }

  std::vector<size_t> sourcesOf(const Expr& expr) const {
    std::vector<size_t> found;
    for (const ColumnId column : columnsIn(expr)) {
      for (size_t i = 0; i < groups_.size(); ++i) {
        if (plan_.provides(*block_.sources[i], columnInFrom(column, plan_))) found.push_back(i);
      }
    }
    return found;
  }

  size_t lastSourceOf(const PlanNode& node) const {
    if (node.as<Join>()) return lastSourceOf(*node.inputs[1]);
    return std::find(block_.sources.begin(), block_.sources.end(), &node) - block_.sources.begin();
  }

  size_t groupOf(size_t source) {
    return groups_[source] == source ? source : groups_[source] = groupOf(groups_[source]);
  }
  void link(size_t a, size_t b) { groups_[groupOf(a)] = groupOf(b); }

  const JoinBlock& block_;
  const PlanIndex& plan_;
  std::vector<size_t> groups_;
};

void checkJoinBlock(const JoinBlock& block, Context& lint) {
  SourceLinks links(block, lint.plan);
  bool isKnown = true;
  for (const ExprPtr& term : block.where) isKnown &= links.add(*term);
  for (const PlanNode* node : block.joins) {
    for (const ExprPtr& term : node->as<Join>()->conditions) isKnown &= links.add(*term);
  }
  for (const PlanNode* node : block.joins) {
    const auto& join = *node->as<Join>();
    if (links.join(*node) || !isKnown || join.declaredCross || mayBeOneRow(*node->inputs[0]) ||
        mayBeOneRow(*node->inputs[1]))
      continue;
    Diagnostic& finding = lint.report(
        node->span, "no equality links this source to the others, so every row meets every row");
    finding.withHelp("add the condition, or write CROSS JOIN if that is meant");
    const ast::JoinStep* step = joinStepOf(*node, lint.written);
    if (step && join.kind == JoinKind::Inner)
      finding.withFix(
          Safety::Unsafe, finding.help,
          {{step->keywords, step->kind == ast::JoinKind::Comma ? " CROSS JOIN " : "CROSS JOIN"}});
  }
}

void checkCartesianJoin(Context& lint) {
  for (const JoinBlock& block : joinBlocksOf(lint.nodes, lint.plan)) checkJoinBlock(block, lint);
}

}  // namespace

extern const Rule kCartesianJoin{
    .name = "cartesian-join",
    .severity = Severity::Warning,
    .summary = "No equality links a joined source to the others.",
    .why = "Every row meets every row, on one reducer. Write CROSS JOIN where that is meant.",
    .bad = "SELECT c.name, k.url FROM customers c JOIN clicks k;",
    .good = "SELECT c.name, k.url FROM customers c JOIN clicks k ON k.visitor = c.name;",
    .fix = "Unsafe fix: writes CROSS JOIN.",
    .check = checkCartesianJoin,
};

}  // namespace hqlc::lint
