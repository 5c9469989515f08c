#include "lint-rules/context.h"
#include "lint-rules/support/expressions.h"
#include "lint-rules/support/text.h"

namespace hqlc::lint {
namespace {

void checkWindowCall(const WindowCall& call, const PlanNode& node, Context& lint) {
  const auto& window = *node.as<Window>();
  const std::string_view name = functionOf(call.function);
  const bool isLast = name == "last_value";
  // `last_value(x, TRUE)` is the idiom for carrying the latest value forward.
  const bool skipsNulls = isLast && call.arguments.size() == 2 &&
                          lint.constant(*call.arguments[1]) != Value::ofBoolean(false);
  if (call.frameWasWritten || skipsNulls || !call.span) return;
  if (isLast && !window.orderBy.empty()) {
    Diagnostic& finding = lint.report(
        call.span,
        "this frame ends at the current row, so last_value is not the last of the partition");
    const std::string frame = " ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING";
    finding.withHelp("add" + frame);
    const Span over = node.span;
    if (call.span.contains(over) && over.text().ends_with(')'))
      finding.withFix(Safety::Unsafe, finding.help,
                      {insertAfter({over.file, over.begin, over.end - 1}, frame)});
  } else if (window.orderBy.empty() && !window.partitionBy.empty() &&
             (isLast || isAnyOf(name, {"row_number", "rank", "dense_rank", "percent_rank",
                                       "cume_dist", "ntile", "lead", "lag", "first_value"}))) {
    lint.report(call.span, "the window has no order, so {} is arbitrary", name)
        .withHelp("add ORDER BY to the window");
  }
}

void checkWindowOrder(Context& lint) {
  for (const PlanNode* node : lint.nodes) {
    if (!node->as<Window>()) continue;
    for (const WindowCall& call : node->as<Window>()->calls) checkWindowCall(call, *node, lint);
  }
}

}  // namespace

extern const Rule kWindowOrder{
    .name = "window-order",
    .severity = Severity::Warning,
    .summary = "A window function that depends on order has none, or `last_value` has no frame.",
    .why =
        "Without an order, ranks and neighbours are arbitrary. With one, the default frame ends at "
        "the current row, so `last_value` gives that row's own value.",
    .bad = "SELECT last_value(url) OVER (PARTITION BY visitor ORDER BY at_ms) FROM clicks;",
    .good = "SELECT first_value(url) OVER (PARTITION BY visitor ORDER BY at_ms DESC) FROM clicks;",
    .fix = "Unsafe fix: adds the frame.",
    .check = checkWindowOrder,
};

}  // namespace hqlc::lint
