#include "lint-rules/rule.h"

namespace hqlc::lint {

extern const Rule kUnusedNoqa{
    .name = "unused-noqa",
    .severity = Severity::Warning,
    .summary =
        "A `-- noqa:` comment names a rule that finds nothing there, or that does not exist.",
    .why = "A comment that is left behind would hide the next real finding.",
    .bad = "SELECT name FROM customers; -- noqa: cartesian-join",
    .good = "SELECT name FROM customers, clicks; -- noqa: cartesian-join",
    .fix = "Unsafe fix: removes the name.",
};

}  // namespace hqlc::lint
