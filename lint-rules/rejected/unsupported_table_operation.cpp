#include "lint-rules/rule.h"

namespace hqlc::lint {

extern const Rule kUnsupportedTableOperation{
    .name = "unsupported-table-operation",
    .severity = Severity::Error,
    .summary = "The table is of the wrong kind for the statement.",
    .why =
        "Hive cannot truncate an external table, change rows of one that is not transactional, "
        "write to a view, partition a temporary table or put a view over one.",
    .bad = "DELETE FROM customers WHERE city = 'Lyon';",
    .good = "INSERT OVERWRITE TABLE customers SELECT * FROM customers WHERE NOT (city <=> 'Lyon');",
};

}  // namespace hqlc::lint
