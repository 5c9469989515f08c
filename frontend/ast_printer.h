#pragma once

#include <string>

#include "frontend/ast/statement.h"

namespace hqlc {

/// The tree as indented lines, a node on each.
std::string printAst(const ast::Statement& statement);

}  // namespace hqlc
