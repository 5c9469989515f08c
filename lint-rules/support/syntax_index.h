#pragma once

#include "frontend/ast/statement.h"

namespace hqlc::lint {

/// The parts of a statement at any depth, for what binding does not keep: how a thing was written.
struct SyntaxIndex {
  struct Query {
    const ast::Query* query = nullptr;
    /// Its rows go to the client or to a directory, so their order can be seen.
    bool isResult = false;
  };

  std::vector<Query> queries;
  std::vector<const ast::Select*> selects;
  std::vector<const ast::JoinStep*> joins;
  std::vector<const ast::Cte*> ctes;
  std::vector<const ast::Expr*> exprs;
  std::vector<const ast::LateralView*> lateralViews;
  std::vector<const ast::RowFormat*> rowFormats;
};

SyntaxIndex indexSyntax(const ast::Statement& statement);

/// The query that a CTAS or a view is defined by; null for any other statement.
const ast::Query* definingQueryOf(const ast::Statement& statement);

}  // namespace hqlc::lint
