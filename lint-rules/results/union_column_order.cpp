#include "lint-rules/context.h"

namespace hqlc::lint {
namespace {

void checkBranchOrder(const PlanNode& node, size_t branch, Context& lint) {
  const std::vector<ColumnId>& first = node.as<SetOperation>()->columns;
  const std::vector<ColumnId>& later = node.as<SetOperation>()->inputColumns[branch];
  std::map<std::string_view, size_t> displaced;
  for (size_t i = 0; i < first.size(); ++i) displaced.emplace(lint.nameOf(first[i]), i);
  for (size_t i = 0; i < first.size(); ++i) {
    if (lint.nameOf(first[i]) == lint.nameOf(later[i])) displaced.erase(lint.nameOf(first[i]));
  }
  for (size_t i = 0; i < later.size(); ++i) {
    const std::string& name = lint.nameOf(later[i]);
    const auto place = displaced.find(name);
    if (place == displaced.end() || name.empty() || name.starts_with("_c")) continue;
    const Expr* item = lint.plan.definitionOf(later[i]);
    lint.report(item != nullptr ? item->span : node.inputs[branch]->span,
                "'{}' is column {} here, but column {} in the first branch", name, i + 1,
                place->second + 1)
        .withHelp("list the columns in the same order in every branch");
    return;
  }
}

void checkUnionColumnOrder(Context& lint) {
  for (const PlanNode* node : lint.nodes) {
    for (size_t i = 1; node->as<SetOperation>() && i < node->inputs.size(); ++i)
      checkBranchOrder(*node, i, lint);
  }
}

}  // namespace

extern const Rule kUnionColumnOrder{
    .name = "union-column-order",
    .severity = Severity::Warning,
    .duringRun = true,
    .summary = "The branches of a set operation have the same name at different positions.",
    .why = "Branches are matched by position, so the values silently swap columns.",
    .bad = "SELECT name, city FROM customers UNION ALL SELECT city, name FROM customers;",
    .good = "SELECT name, city FROM customers UNION ALL SELECT name, city FROM customers;",
    .check = checkUnionColumnOrder,
};

}  // namespace hqlc::lint
