#pragma once

#include <functional>
#include <string>

#include "analyzer/plan/expr.h"

namespace hqlc {

/// What an expression cannot tell of itself.
struct ExprNames {
  std::function<std::string(ColumnId)> column;
  std::function<std::string(const Subquery&)> subquery;
};

std::string exprText(const Expr& expr, const ExprNames& names);
/// Separated by commas. Long lists are cut short, with a count of what is left out.
std::string exprListText(const std::vector<ExprPtr>& exprs, const ExprNames& names);

}  // namespace hqlc
