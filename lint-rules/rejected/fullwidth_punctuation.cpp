#include "lint-rules/rule.h"

namespace hqlc::lint {

extern const Rule kFullwidthPunctuation{
    .name = "fullwidth-punctuation",
    .severity = Severity::Error,
    .summary = "Full-width punctuation, a curly quote or an invisible character stands in code.",
    .why =
        "Input methods and word processors type characters that look like ASCII and that Hive "
        "refuses. A full-width semicolon ends no statement.",
    .bad = "SELECT name，city FROM customers;",
    .good = "SELECT name, city FROM customers;",
    .fix = "Safe fix: uses the ASCII characters.",
    .fallback = "syntax",
};

}  // namespace hqlc::lint
