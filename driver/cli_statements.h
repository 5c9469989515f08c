#pragma once

#include "driver/run_context.h"

// What the hive CLI handles itself: SET, RESET, ADD, LIST, DELETE, `dfs` and `!`.
namespace hqlc {

bool isCliStatement(const ast::Statement& statement);
void runCliStatement(const ast::Statement& statement, const RunContext& context);

}  // namespace hqlc
