#include "lint-rules/rule.h"

namespace hqlc::lint {

extern const Rule kSyntax{
    .name = "syntax",
    .severity = Severity::Error,
    .summary = "Hive's grammar rejects the statement.",
    .why = "The script stops here, after the statements before it have run.",
    .bad = "SELECT name FROM (SELECT name FROM customers);",
    .good = "SELECT name FROM (SELECT name FROM customers) c;",
};

}  // namespace hqlc::lint
