// The binder turns these into expressions of their own, so they are here only to be described.
#include "functions/framework/definitions.h"

namespace hqlc::functions {
namespace {

constexpr FunctionDef kFunctions[] = {
    symbol("=", nullptr, "a = b", "Whether they are equal; NULL if either is NULL.",
           {"1 = '1'", "true"}),
    symbol("<=>", nullptr, "a <=> b", "Whether they are equal or both NULL.",
           {"NULL <=> NULL", "true"}),
    symbol("<>", nullptr, "a <> b", "Whether they differ.", {"1 <> 2", "true"}),
    symbol("<", nullptr, "a < b", "Whether a is less than b.", {"'10' < '9'", "true"}),
    symbol("<=", nullptr, "a <= b", "Whether a is at most b.", {"2 <= 2", "true"}),
    symbol(">", nullptr, "a > b", "Whether a is greater than b.", {"'10' > 9", "true"}),
    symbol(">=", nullptr, "a >= b", "Whether a is at least b.", {"1 >= 2", "false"}),
    symbol("and", nullptr, "a AND b", "False if either is false, else NULL if either is NULL.",
           {"false AND NULL", "false"}),
    symbol("or", nullptr, "a OR b", "True if either is true, else NULL if either is NULL.",
           {"true OR NULL", "true"}),
    symbol("not", nullptr, "NOT a", "The opposite; NULL stays NULL.", {"NOT true", "false"}),
    symbol("in", nullptr, "a IN (b, ...)", "Whether a equals any of the values.",
           {"2 IN (1, 2)", "true"}),
    symbol("between", nullptr, "a BETWEEN low AND high",
           "Whether a lies in the range, ends included.", {"3 BETWEEN 1 AND 3", "true"}),
    symbol("case", nullptr, "CASE [a] WHEN b THEN c ... [ELSE d] END",
           "The result of the first branch that holds.",
           {"CASE 2 WHEN 1 THEN 'one' ELSE 'more' END", "more"}),
    scalar(nullptr, "if(condition, a, b)", "a if the condition is true, else b.",
           {"if(1 > 2, 'yes', 'no')", "no"}),
    scalar(nullptr, "coalesce(a, ...)", "The first argument that is not NULL.",
           {"coalesce(NULL, 2, 3)", "2"}),
    scalar(nullptr, "nvl(a, b)", "a, or b if a is NULL.", {"nvl(NULL, 'none')", "none"}),
    scalar(nullptr, "nullif(a, b)", "a, or NULL if a equals b.", {"nullif(1, 1)", "NULL"}),
    scalar(nullptr, "isnull(a)", "The same as a IS NULL.", {"isnull(NULL)", "true"}),
    scalar(nullptr, "isnotnull(a)", "The same as a IS NOT NULL.", {"isnotnull(NULL)", "false"}),
    scalar(nullptr, "grouping(column, ...)",
           "A bit for each column, set if this row's grouping set leaves it out.",
           {"SELECT grouping(x) AS g FROM (SELECT 7 AS x) t GROUP BY x WITH ROLLUP ORDER BY g",
            "0\n1"}),
};

}  // namespace

extern const FunctionTable kLogicFunctions = kFunctions;

}  // namespace hqlc::functions
