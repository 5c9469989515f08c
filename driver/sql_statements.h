#pragma once

#include "driver/run_context.h"

namespace hqlc {

class Execution;

/// Binds and runs a statement, wholly or not at all.
void runSqlStatement(const ast::Statement& statement, const RunContext& context);

/// Reports warnings to the client, and throws StatementFailed if there are errors.
BoundStatement bindOrFail(const ast::Statement& statement, const RunContext& context);
/// Optimises the statement's plans in place and gives them.
std::vector<Query> optimizeStatement(BoundStatement& statement, Execution& execution,
                                     const RunContext& context);

}  // namespace hqlc
