#include "lint-rules/rule.h"

namespace hqlc::lint {

extern const Rule kInsertColumnCount{
    .name = "insert-column-count",
    .severity = Severity::Error,
    .summary = "An INSERT gives too many or too few values.",
    .why =
        "Hive needs one value for each data column, or each listed column, and then one for each "
        "dynamic partition key. It fails with error 10044.",
    .bad = "INSERT INTO clicks SELECT name, city FROM customers;",
    .good = "INSERT INTO clicks (visitor, url) SELECT name, city FROM customers;",
};

}  // namespace hqlc::lint
