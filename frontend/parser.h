#pragma once

#include <string_view>

#include "common/diagnostic.h"
#include "frontend/ast/statement.h"
#include "frontend/script.h"

// Each function returns null after adding one error to `diagnostics`, with phase Parse and the rule
// "syntax", "fullwidth-punctuation", "detached-clause" or "misplaced-cte". Any thread may call
// them.
namespace hqlc {

/// Parentheses, calls, subqueries and the like may nest this deep.
constexpr int kMaxNesting = 1000;

/// Parses SQL or a command of the hive CLI.
ast::StatementPtr parseStatement(const StatementText& statement, Diagnostics& diagnostics);

/// These two parse a text that the catalog keeps. Every span in the result is `span`.
ast::QueryPtr parseStoredQuery(std::string_view text, Span span, Diagnostics& diagnostics);
ast::ExprPtr parseStoredExpression(std::string_view text, Span span, Diagnostics& diagnostics);

}  // namespace hqlc
