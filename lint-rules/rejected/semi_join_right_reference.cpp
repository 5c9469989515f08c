#include "lint-rules/rule.h"

namespace hqlc::lint {

extern const Rule kSemiJoinRightReference{
    .name = "semi-join-right-reference",
    .severity = Severity::Error,
    .summary = "The right side of LEFT SEMI JOIN is used outside its ON.",
    .why =
        "A semi join only filters its left side, so the right side has no columns in the select "
        "list or WHERE.",
    .bad =
        "SELECT c.name FROM customers c LEFT SEMI JOIN sales s ON s.customer = c.id\n"
        "WHERE s.day = '2025-03-01';",
    .good =
        "SELECT c.name FROM customers c LEFT SEMI JOIN sales s ON s.customer = c.id\n"
        "AND s.day = '2025-03-01';",
    .fallback = "unresolved-column",
};

}  // namespace hqlc::lint
