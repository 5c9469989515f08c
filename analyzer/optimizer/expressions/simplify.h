#pragma once

#include "analyzer/optimizer/workspace.h"

namespace hqlc {

/// Changes the root of an expression whose arguments are simple already, or returns it as it is.
/// The result has the same type and value, NULLs included.
using ExprRewrite = ExprPtr(const ExprPtr& expr, Workspace& workspace);

ExprRewrite simplifyLogic;
ExprRewrite foldConstants;
ExprRewrite unwrapCasts;
ExprRewrite factorDisjunction;
ExprRewrite gatherInLists;

std::vector<std::string_view> exprRewriteNames();
/// Applies every expression rewrite that is enabled, from the leaves up.
ExprPtr simplify(const ExprPtr& expr, Workspace& workspace);
/// The same for terms of which only truth matters. Terms that always hold are left out.
ExprList simplifyConjuncts(const ExprList& terms, Workspace& workspace);
/// The value of a constant, unless computing it fails.
std::optional<Value> tryEvaluate(const ExprPtr& constant, Workspace& workspace);
/// A test of just these columns that holds whenever the OR does; null if there is none.
ExprPtr impliedBy(const Expr& disjunction, const ColumnSet& columns);

}  // namespace hqlc
