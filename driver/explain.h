#pragma once

#include "driver/run_context.h"

namespace hqlc {

/// The statement EXPLAIN. With ANALYZE it runs the plans and throws their rows away.
void runExplain(const ast::Explain& syntax, BoundExplain& bound, const RunContext& context);

/// `hqlc explain`: sends the explanation, in JSON as one object, and keeps DDL in memory.
void explainInsteadOfRunning(const ast::Statement& statement, const RunContext& context);

}  // namespace hqlc
