#pragma once

#include "analyzer/analyze.h"

namespace hqlc::lsp {

/// A column, expression, table, CTE or function, at one place where a script uses it.
struct Symbol {
  Span span;
  /// Such as `dwd.orders.amount: decimal(10,2)`.
  std::string signature;
  /// Its COMMENT, or what a function does.
  std::string description;
  /// Empty for what no script defines.
  Span definition;
};

/// What stands at the offset in the statement's file. `state` is that before the statement.
std::optional<Symbol> symbolAt(uint32_t offset, const BoundStatement& statement,
                               const ScriptState& state);

}  // namespace hqlc::lsp
