#include "lint-rules/rule.h"

namespace hqlc::lint {

extern const Rule kInvalidQuery{
    .name = "invalid-query",
    .severity = Severity::Error,
    .summary = "Hive's analysis rejects the statement for a reason that no other rule names.",
    .why =
        "Such as a column outside GROUP BY, an aggregate in WHERE, wrong arguments, or set "
        "branches that do not match. `GROUP BY 1` groups by a constant unless "
        "hive.groupby.position.alias is set.",
    .bad = "SELECT city, count(*) FROM customers GROUP BY 1;",
    .good = "SELECT city, count(*) FROM customers GROUP BY city;",
};

}  // namespace hqlc::lint
