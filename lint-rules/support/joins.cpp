#include "lint-rules/support/joins.h"

#include <fmt/format.h>

#include <algorithm>

#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

bool readsSharedFrom(const PlanNode* node) {
  const auto* reference = node != nullptr ? node->as<SharedRef>() : nullptr;
  return reference != nullptr && reference->source->origin == SharedPlan::Origin::MultiInsert;
}

void addJoinTree(const PlanNode& node, JoinBlock& block) {
  if (!node.as<Join>()) return block.sources.push_back(&node);
  for (const PlanPtr& input : node.inputs) addJoinTree(*input, block);
  block.joins.push_back(&node);
}

void addWhereAbove(const PlanNode& node, const PlanIndex& plan, JoinBlock& block) {
  for (const PlanNode* reader : plan.readersOf(node)) {
    if (readsSharedFrom(reader)) addWhereAbove(*reader, plan, block);
  }
  const PlanNode* parent = plan.parentOf(node);
  if (parent == nullptr) return;
  if (parent->as<Generate>()) return addWhereAbove(*parent, plan, block);
  if (const auto* filter = parent->as<Filter>()) {
    for (ExprPtr& term : conjunctsOf(filter->predicate)) block.where.push_back(std::move(term));
  }
}

std::vector<Edit> addConjunct(const ast::Expr& clause, std::string_view condition) {
  const auto* either = clause.as<ast::Operation>();
  const bool needsParentheses = either && either->op == ast::Operator::Or && !clause.parenthesized;
  std::vector<Edit> edits{
      insertAfter(clause.span, fmt::format("{} AND {}", needsParentheses ? ")" : "", condition))};
  if (needsParentheses) edits.push_back(insertBefore(clause.span, "("));
  return edits;
}

/// What to delete so that the clause no longer has the conjunct at `term`; false if it has none.
Span extentOfConjunct(const ast::Condition& clause, Span term) {
  if (!clause) return {};
  if (clause.expr->span == term) return clause.span;
  const auto* both = clause.expr->as<ast::Operation>();
  for (size_t i = 0; both && both->op == ast::Operator::And && i < both->operands.size(); ++i) {
    if (both->operands[i]->span != term) continue;
    return i > 0 ? Span{term.file, both->operands[i - 1]->span.end, term.end}
                 : Span{term.file, term.begin, both->operands[1]->span.begin};
  }
  return {};
}

/// The select whose own FROM ends with the join.
const ast::Select* selectEndingIn(const ast::JoinStep* step, const SyntaxIndex& written) {
  const auto found =
      std::find_if(written.selects.begin(), written.selects.end(), [&](const ast::Select* select) {
        const auto* join = select->from ? select->from->as<ast::Join>() : nullptr;
        return join && &join->steps.back() == step && step->on;
      });
  return found != written.selects.end() ? *found : nullptr;
}

}  // namespace

std::vector<JoinBlock> joinBlocksOf(const std::vector<const PlanNode*>& nodes,
                                    const PlanIndex& plan) {
  std::vector<JoinBlock> blocks;
  for (const PlanNode* node : nodes) {
    if (!node->as<Join>()) continue;
    if (const PlanNode* parent = plan.parentOf(*node); parent && parent->as<Join>()) continue;
    addJoinTree(*node, blocks.emplace_back());
    addWhereAbove(*node, plan, blocks.back());
  }
  return blocks;
}

ColumnId columnInFrom(ColumnId column, const PlanIndex& plan) {
  return readsSharedFrom(plan.makerOf(column).node) ? plan.copiedFrom(column).value() : column;
}

const ast::JoinStep* joinStepOf(const PlanNode& join, const SyntaxIndex& written) {
  const auto found =
      std::find_if(written.joins.begin(), written.joins.end(),
                   [&](const ast::JoinStep* step) { return step->span == join.span; });
  return found != written.joins.end() ? *found : nullptr;
}

std::vector<Edit> addToWhere(const ast::Select& select, std::string_view condition) {
  if (select.where) return addConjunct(*select.where.expr, condition);
  const std::vector<ast::LateralView>& views = select.from->lateralViews;
  return {insertAfter(views.empty() ? select.from->span : views.back().span,
                      fmt::format(" WHERE {}", condition))};
}

void suggestMoveToOn(const Expr& term, const PlanNode& join, const SyntaxIndex& written,
                     Diagnostic& finding) {
  const ast::JoinStep* step = joinStepOf(join, written);
  const ast::Select* select = selectEndingIn(step, written);
  const Span removed = select != nullptr ? extentOfConjunct(select->where, term.span) : Span();
  if (!removed || anyExpr(term, [](const Expr& part) { return part.subquery != nullptr; })) return;
  std::vector<Edit> edits = addConjunct(*step->on.expr, term.span.text());
  edits.push_back({removed, ""});
  finding.withFix(Safety::Unsafe, finding.help, std::move(edits));
}

void suggestMoveToWhere(const Expr& term, const PlanNode& join, const SyntaxIndex& written,
                        Diagnostic& finding) {
  const ast::JoinStep* step = joinStepOf(join, written);
  const ast::Select* select = selectEndingIn(step, written);
  const Span removed = select != nullptr ? extentOfConjunct(step->on, term.span) : Span();
  if (!removed || removed == step->on.span) return;
  std::vector<Edit> edits = addToWhere(*select, term.span.text());
  edits.push_back({removed, ""});
  finding.withFix(Safety::Unsafe, finding.help, std::move(edits));
}

}  // namespace hqlc::lint
