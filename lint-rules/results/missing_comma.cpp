#include <algorithm>

#include "common/strings.h"
#include "lint-rules/context.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

/// Whether the source that the column at `span` comes from has a column of that name too.
bool hasSibling(Span span, const std::string& name, const Context& lint) {
  const auto use = std::find_if(lint.exprs.begin(), lint.exprs.end(), [&](const Expr* expr) {
    return expr->kind == ExprKind::Column && expr->span == span;
  });
  if (use == lint.exprs.end()) return false;
  const PlanNode* source = lint.plan.makerOf((*use)->column).node;
  // After GROUP BY, the item reads a key of its own query.
  if (source && source->as<Aggregate>() && source->span.begin > span.begin &&
      lint.plan.copiedFrom((*use)->column) && toLower(source->span.text()).starts_with("group"))
    source = lint.plan.makerOf(*lint.plan.copiedFrom((*use)->column)).node;
  if (source == nullptr || source->as<OpaqueSource>()) return false;
  const std::vector<ColumnId> siblings = columnsMadeBy(*source);
  return std::any_of(siblings.begin(), siblings.end(),
                     [&](ColumnId each) { return lint.nameOf(each) == name; });
}

void checkBareAlias(const ast::SelectItem& item, const ast::Select& select, Context& lint) {
  if (item.hasAs || item.aliases.size() != 1 || !item.expr->as<ast::ColumnRef>() ||
      item.expr->parenthesized)
    return;
  const ast::Name& alias = item.aliases[0];
  const auto selectsIt = [&](const ast::SelectItem& each) {
    const auto* column = each.expr->as<ast::ColumnRef>();
    return each.expr->as<ast::Star>() || (column && column->parts.back().lower == alias.lower);
  };
  if (!hasSibling(item.expr->span, alias.lower, lint) ||
      std::any_of(select.items.begin(), select.items.end(), selectsIt))
    return;
  lint.report(item.span, "'{}' is an alias of '{}' here, though it is a column too", alias.text,
              item.expr->span.text())
      .withFix(Safety::Unsafe, "add a comma, or write AS if the alias is meant",
               {insertAfter(item.expr->span, ",")});
}

void checkJoinedStrings(const ast::Expr& expr, bool isInList, Context& lint) {
  const auto* literal = expr.as<ast::Literal>();
  for (size_t i = 1; literal != nullptr && i < literal->pieces.size(); ++i) {
    const Span left = literal->pieces[i - 1];
    const Span right = literal->pieces[i];
    if (left.end == right.begin) {
      const Span quotes{left.file, left.end - 1, right.begin + 1};
      lint.report(
              quotes,
              "two quotes do not make one in Hive: the strings are joined, and the quote is lost")
          .withFix(Safety::Unsafe, "escape it with a backslash",
                   {{{left.file, left.end - 1, left.end}, "\\"}});
    } else if (isInList) {
      lint.report(left.to(right), "these two strings are joined into one")
          .withFix(Safety::Unsafe, "add a comma", {insertAfter(left, ",")});
    }
  }
}

void checkMissingComma(Context& lint) {
  for (const ast::Select* select : lint.written.selects) {
    for (const ast::SelectItem& item : select->items) checkBareAlias(item, *select, lint);
  }
  for (const ast::Expr* expr : lint.written.exprs) {
    checkJoinedStrings(*expr, false, lint);
    const auto* list = expr->as<ast::Operation>();
    for (size_t i = 1; list && list->op == ast::Operator::In && i < list->operands.size(); ++i)
      checkJoinedStrings(*list->operands[i], true, lint);
  }
}

}  // namespace

extern const Rule kMissingComma{
    .name = "missing-comma",
    .severity = Severity::Warning,
    .duringRun = true,
    .summary = "Two columns or two strings stand side by side with no comma.",
    .why =
        "The second column becomes an alias of the first. Adjacent strings are joined, so "
        "`'it''s'` is `its`.",
    .bad = "SELECT name city FROM customers;",
    .good = "SELECT name, city FROM customers;",
    .fix = "Unsafe fix: adds the comma or the backslash.",
    .check = checkMissingComma,
};

}  // namespace hqlc::lint
