#include <set>

#include "common/strings.h"
#include "lint-rules/context.h"
#include "lint-rules/support/nulls.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

void checkSortKeys(const ast::Clause<ast::SortKey>& written, const std::vector<SortKey>& keys,
                   const PlanNode& node, Context& lint) {
  // CLUSTER BY takes no NULLS.
  if (written.size() != keys.size() || toLower(written.span.text()).starts_with("cluster")) return;
  for (size_t i = 0; i < keys.size(); ++i) {
    const ast::SortKey& key = written.items[i];
    if (key.nulls != ast::NullOrder::Unspecified ||
        nullsOf(*keys[i].expr, *node.inputs[0], lint.plan) != Nulls::Possible)
      continue;
    const std::string old = key.descending ? " NULLS LAST" : " NULLS FIRST";
    lint.report(key.span, "Hive 4 puts the NULLs of this key {}", key.descending ? "first" : "last")
        .withFix(lint.settings.hiveVersion < 4 ? Safety::Safe : Safety::Unsafe,
                 "to keep the old order, add" + old, {insertAfter(key.span, old)});
  }
}

void checkWindowKeys(const PlanNode& node, Context& lint) {
  const std::vector<SortKey>& keys = node.as<Window>()->orderBy;
  // Calls with equal windows share one node, which holds the spans of only the first.
  std::set<uint32_t> callEnds;
  for (const Expr* use : lint.exprs) {
    if (use->kind == ExprKind::Column && lint.plan.makerOf(use->column).node == &node)
      callEnds.insert(use->span.end);
  }
  for (const ast::Expr* expr : lint.written.exprs) {
    const auto* call = expr->as<ast::Call>();
    if (call && call->over && callEnds.contains(expr->span.end))
      checkSortKeys(call->over->orderBy, keys, node, lint);
  }
  for (const ast::Select* select : lint.written.selects) {
    for (const ast::NamedWindow& named : select->windows) {
      if (named.window.span.contains(keys[0].expr->span))
        checkSortKeys(named.window.orderBy, keys, node, lint);
    }
  }
}

void checkUpgradeNullOrdering(Context& lint) {
  for (const PlanNode* node : lint.nodes) {
    if (node->as<Window>() && !node->as<Window>()->orderBy.empty()) checkWindowKeys(*node, lint);
    if (!node->as<Sort>()) continue;
    for (const auto& [query, isResult] : lint.written.queries) {
      if (query->limit && query->orderBy && query->orderBy.span == node->span)
        checkSortKeys(query->orderBy, node->as<Sort>()->keys, *node, lint);
    }
  }
}

}  // namespace

extern const Rule kUpgradeNullOrdering{
    .name = "upgrade-null-ordering",
    .severity = Severity::Warning,
    .summary =
        "A sort key that decides which rows win may be NULL, and does not say where NULL goes.",
    .why =
        "NULL sorts lowest up to Hive 3.1 and highest in Hive 4, so a LIMIT or a window picks "
        "other rows after an upgrade.",
    .bad = "SELECT url FROM clicks ORDER BY at_ms DESC LIMIT 10;",
    .good = "SELECT url FROM clicks ORDER BY at_ms DESC NULLS LAST LIMIT 10;",
    .fix = "Safe fix: spells out the old order.",
    .check = checkUpgradeNullOrdering,
};

}  // namespace hqlc::lint
