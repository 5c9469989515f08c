#include "lint-rules/rule.h"

namespace hqlc::lint {

extern const Rule kUnknownTable{
    .name = "unknown-table",
    .severity = Severity::Error,
    .summary =
        "A table cannot exist: the script dropped or renamed it, or its database's contents are "
        "known.",
    .why =
        "Hive fails with error 10001. A database is known if a plain CREATE DATABASE made it, or a "
        "schema or warehouse was supplied; any other may hold any table.",
    .bad =
        "DROP TABLE customers;\n"
        "SELECT name FROM customers;",
    .good =
        "SELECT name FROM customers;\n"
        "DROP TABLE customers;",
    .fix = "Unsafe fix: uses the nearest name.",
};

}  // namespace hqlc::lint
