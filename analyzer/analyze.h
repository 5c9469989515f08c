#pragma once

#include <functional>

#include "analyzer/bound_statement.h"
#include "analyzer/variables.h"
#include "common/catalog/memory_catalog.h"
#include "common/diagnostic.h"
#include "common/session.h"

namespace hqlc {

struct AnalyzeContext {
  const Catalog& catalog;
  const Session& session;
  ConstantEvaluator& constants;
  /// For lint: tables, functions and SerDes that may exist elsewhere, and unset variables, are
  /// opaque and cause no error.
  bool tolerant = false;
  /// Where the file at a URI is. Without it, a table with an avro.schema.url is opaque.
  std::function<std::string(std::string_view uri)> localPath;
};

/// Binds any statement, changing nothing. Mistakes are added to `diagnostics` and never thrown.
BoundStatement analyze(const ast::Statement& statement, const AnalyzeContext& context,
                       Diagnostics& diagnostics);

/// What one statement of a script leaves for the next.
struct ScriptState {
  Session session;
  /// What RESET goes back to.
  Settings initialSettings;
  Variables variables;
  MemoryCatalog catalog{nullptr};
  /// As in AnalyzeContext.
  bool tolerant = false;
};

/// Moves past a statement without running it: USE, SET, RESET and DDL take effect, in memory, and
/// the static partitions that it writes come to exist. One that failed changes nothing.
void advance(const BoundStatement& statement, ScriptState& state);

/// The plans that running the statement would run, to be optimised together.
std::vector<Query*> queriesOf(BoundStatement& statement);

}  // namespace hqlc
