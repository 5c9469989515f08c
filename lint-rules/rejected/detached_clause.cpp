#include "lint-rules/rule.h"

namespace hqlc::lint {

extern const Rule kDetachedClause{
    .name = "detached-clause",
    .severity = Severity::Error,
    .summary = "A statement starts with a clause of the one before.",
    .why =
        "The first half has run without the clause by the time Hive fails, so a table is "
        "overwritten unfiltered or made in the wrong place.",
    .bad =
        "INSERT OVERWRITE TABLE customers SELECT * FROM customers;\n"
        "WHERE city = 'Lyon';",
    .good =
        "INSERT OVERWRITE TABLE customers SELECT * FROM customers\n"
        "WHERE city = 'Lyon';",
    .fix = "Unsafe fix: removes the semicolon.",
    .fallback = "syntax",
};

}  // namespace hqlc::lint
