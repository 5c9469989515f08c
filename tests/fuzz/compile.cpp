#include "fuzz/compile.h"

#include "analyzer/analyze.h"
#include "analyzer/explain/plan_printer.h"
#include "codegen/execution.h"
#include "common/memory.h"
#include "common/render_diagnostic.h"
#include "frontend/parser.h"
#include "fuzz/fuzz.h"

namespace hqlc::fuzz {
namespace {

/// Sizes differ from table to table, so that the rewrites that weigh costs come into play.
class InventedEstimates : public Estimator {
  double rows(const Scan& scan) override { return scan.table->name.size() % 2 == 0 ? 100 : 1e8; }
  ColumnEstimate column(const Scan&, const ScanColumn& column) override {
    return {.distinctValues = 10 + 40 * column.index};
  }
};

void checkError(const Diagnostic& error) {
  require(error.message.find("internal error") == std::string::npos, error.message);
  renderDiagnostic(error, false);
}

void plan(BoundStatement& statement, const Session& session, ConstantEvaluator& constants) {
  std::vector<Query> queries;
  for (const Query* query : queriesOf(statement)) queries.push_back(*query);
  if (queries.empty()) return;
  InventedEstimates estimates;
  try {
    optimize(queries, {statement.columns, session, constants, estimates});
    for (const Query& query : queries) printPlan(query, statement.columns);
  } catch (const Error& error) {
    checkError(error.diagnostic);
  }
}

}  // namespace

void compile(std::string script, bool tolerant) {
  static const std::unique_ptr<ConstantEvaluator> constants = makeConstantEvaluator();
  memory::setLimit(size_t{64} << 20);
  const SourceFile file("fuzz.hql", std::move(script));
  ScriptState state{.tolerant = tolerant};
  ScriptReader reader(file, {.tolerant = tolerant});
  while (const std::optional<StatementText> text = reader.next()) {
    Diagnostics diagnostics;
    const ast::StatementPtr syntax = parseStatement(*text, diagnostics);
    if (!syntax) return;
    BoundStatement statement =
        analyze(*syntax, {state.catalog, state.session, *constants, tolerant}, diagnostics);
    for (const Diagnostic& diagnostic : diagnostics) checkError(diagnostic);
    if (!statement.failed && !tolerant) plan(statement, state.session, *constants);
    advance(statement, state);
  }
}

}  // namespace hqlc::fuzz
