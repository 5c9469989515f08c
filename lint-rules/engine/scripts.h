#pragma once

#include "analyzer/analyze.h"
#include "frontend/script.h"
#include "lint-rules/engine/linter.h"
#include "lint-rules/engine/shell_scripts.h"

// The steps that gathering a project's DDL and linting a file have in common.
namespace hqlc::lint {

/// The whole file, or what a shell script hands to each call of Hive.
std::vector<HiveCall> scriptsIn(const SourceFile& file);
ScriptState initialState(const HiveCall& script, const Options& options, const Catalog& project);
/// Gives the statements one by one, each with the variables that `state` has by then.
void forEachStatement(const HiveCall& script, const ScriptState& state,
                      const std::function<void(const StatementText&)>& visit);
BoundStatement analyzeTolerantly(const ast::Statement& statement, const ScriptState& state,
                                 ConstantEvaluator& constants, Diagnostics& diagnostics);
/// The table or view that a CREATE would make, without its database, even if it does not parse.
/// Empty for any other statement.
std::string roughlyCreatedName(std::string_view statement);

}  // namespace hqlc::lint
