#include "lint-rules/rule.h"

namespace hqlc::lint {

extern const Rule kUnresolvedColumn{
    .name = "unresolved-column",
    .severity = Severity::Error,
    .summary = "A column or field matches nothing, or more than one source.",
    .why =
        "Hive fails with error 10002 or 10004. Only HAVING and ORDER BY see the aliases of the "
        "select list.",
    .bad = "SELECT upper(city) AS town FROM customers WHERE town = 'LYON';",
    .good = "SELECT upper(city) AS town FROM customers WHERE upper(city) = 'LYON';",
    .fix = "Unsafe fix: uses the nearest name.",
};

}  // namespace hqlc::lint
