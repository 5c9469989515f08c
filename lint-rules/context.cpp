#include "lint-rules/context.h"

#include "lint-rules/support/expressions.h"

namespace hqlc::lint {
namespace {

const BoundStatement& explainedBy(const BoundStatement& statement) {
  const auto* explain = statement.as<BoundExplain>();
  return explain != nullptr ? *explain->statement : statement;
}

bool readsClock(const Expr& expr) {
  return expr.kind == ExprKind::Call && expr.arguments.empty() &&
         (functionOf(expr).starts_with("current_") || functionOf(expr) == "unix_timestamp");
}

}  // namespace

Context::Context(const Input& input, Diagnostics& findings)
    : bound(explainedBy(input.statement)),
      syntax(*bound.syntax),
      outermost(*input.statement.syntax),
      text(input.text),
      state(input.state),
      catalog(state.catalog),
      settings(state.session.settings),
      script(input.script),
      takesEffect(&bound == &input.statement && !bound.failed),
      plan(writtenQueriesOf(bound), bound.columns),
      written(indexSyntax(syntax)),
      constants_(input.constants),
      rules_(input.rules),
      memories_(input.script.memories),
      findings_(findings) {
  for (const PlanNode* node : plan.nodes()) {
    if (plan.isInView(*node)) continue;
    nodes.push_back(node);
    forEachExpr(*node, [&](const ExprPtr& expr) { roots.push_back(expr.get()); });
  }
  for (const Expr* root : roots) collect(*root);
}

void Context::collect(const Expr& expr) {
  exprs.push_back(&expr);
  if (expr.kind == ExprKind::Call) calls.push_back(&expr);
  for (const ExprPtr& argument : expr.arguments) collect(*argument);
}

void Context::runRules() {
  for (const Rule* rule : rules_.rules()) {
    rule_ = rule;
    if (rule->check != nullptr) rule->check(*this);
  }
  for (Diagnostic& finding : findings_) {
    finding.severity = rules_.severityOf(finding.rule).value_or(finding.severity);
  }
}

TablePtr Context::findTable(const ast::QualifiedName& name) const {
  TablePtr table = catalog.table(databaseOf(name), name.name.lower);
  return table && !table->opaque ? table : nullptr;
}

std::optional<Value> Context::constant(const Expr& expr) const {
  const Expr& given = asWritten(expr);
  if (given.kind == ExprKind::Literal)
    return given.value.isNull() ? std::nullopt : std::optional(given.value);
  if (!isConstant(given) || anyExpr(given, readsClock)) return std::nullopt;
  try {
    const Value value = constants_.evaluate(makeExpr(given));
    return value.isNull() ? std::nullopt : std::optional(value);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<std::string> Context::constantText(const Expr& expr) const {
  const std::optional<Value> value = asWritten(expr).type.isText() ? constant(expr) : std::nullopt;
  return value ? std::optional<std::string>(value->bytes()) : std::nullopt;
}

std::vector<Diagnostic*> Context::ownFindings() {
  std::vector<Diagnostic*> own;
  for (Diagnostic& finding : findings_) {
    if (finding.rule == rule_->name) own.push_back(&finding);
  }
  return own;
}

Diagnostic& Context::add(Span span, fmt::string_view format, fmt::format_args args) {
  return findings_.emplace_back(Diagnostic{.severity = rule_->severity,
                                           .rule = std::string(rule_->name),
                                           .span = span ? span : syntax.span,
                                           .message = fmt::vformat(format, args)});
}

}  // namespace hqlc::lint
