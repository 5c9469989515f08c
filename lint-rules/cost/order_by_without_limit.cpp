#include "lint-rules/context.h"

namespace hqlc::lint {
namespace {

void checkOrderByWithoutLimit(Context& lint) {
  for (const auto& [query, isResult] : lint.written.queries) {
    if (isResult || !query->orderBy || query->limit) continue;
    const Span clause = query->orderBy.span;
    const std::string_view before = clause.file->text().substr(0, clause.begin);
    const auto codeEnd = static_cast<uint32_t>(before.find_last_not_of(" \t") + 1);
    lint.report(clause,
                "this sorts on one reducer, and whoever reads the rows cannot rely on their order")
        .withFix(Safety::Unsafe, "remove it, or use SORT BY to order each file",
                 {{{clause.file, codeEnd, clause.end}, ""}});
  }
}

}  // namespace

extern const Rule kOrderByWithoutLimit{
    .name = "order-by-without-limit",
    .severity = Severity::Warning,
    .summary = "ORDER BY with no LIMIT stands where nobody sees the order.",
    .why =
        "In a subquery, CTE, view, CTAS or INSERT it costs a sort on one reducer, and readers "
        "cannot rely on it. Hive 3 removes it from subqueries.",
    .bad = "CREATE TABLE names AS SELECT name FROM customers ORDER BY name;",
    .good = "CREATE TABLE names AS SELECT name FROM customers SORT BY name;",
    .fix = "Unsafe fix: removes the clause.",
    .check = checkOrderByWithoutLimit,
};

}  // namespace hqlc::lint
