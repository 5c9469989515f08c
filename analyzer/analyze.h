#pragma once

#include <functional>

#include "analyzer/bound_statement.h"
#include "analyzer/variables.h"
#include "common/catalog/memory_catalog.h"
#include "common/diagnostic.h"
#include "common/session.h"

namespace hqlc {

/// Gives the columns that an Avro table has by its schema, which may be in a file.
using AvroColumns = std::function<std::vector<Column>(const Storage&, const Properties&)>;

struct AnalyzeContext {
  const Catalog& catalog;
  const Session& session;
  ConstantEvaluator& constants;
  /// For lint: tables, functions and SerDes that may exist elsewhere, and unset variables, are
  /// opaque and cause no error.
  bool tolerant = false;
  /// Without it, a table that takes its columns from an Avro schema is opaque.
  AvroColumns avroColumns;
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
  MemoryCatalog catalog;
  /// As in AnalyzeContext.
  bool tolerant = false;
};

/// Moves past a statement without running it: USE, SET, RESET and DDL take effect, in memory, and
/// the static partitions that it writes come to exist. One that failed changes nothing.
void advance(const BoundStatement& statement, ScriptState& state);

/// The plans that running the statement would run, to be optimised together.
std::vector<Query*> queriesOf(BoundStatement& statement);

}  // namespace hqlc
