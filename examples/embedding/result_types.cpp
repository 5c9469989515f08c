// Reads a HiveQL script from standard input, and prints the names and types of what each query
// would give. It runs nothing and needs no warehouse: the script's own DDL is the catalog.
#include <iostream>
#include <iterator>

#include "analyzer/analyze.h"
#include "codegen/execution.h"
#include "common/render_diagnostic.h"
#include "frontend/parser.h"

int main() {
  const hqlc::SourceFile file("<stdin>", {std::istreambuf_iterator<char>(std::cin), {}});
  const auto constants = hqlc::makeConstantEvaluator();
  hqlc::ScriptState state;
  hqlc::Diagnostics diagnostics;

  hqlc::ScriptReader reader(file, {});
  while (const auto text = reader.next()) {
    const hqlc::ast::StatementPtr syntax = hqlc::parseStatement(*text, diagnostics);
    if (!syntax) continue;
    const hqlc::BoundStatement statement =
        hqlc::analyze(*syntax, {state.catalog, state.session, *constants}, diagnostics);
    if (statement.failed) continue;
    if (const auto* query = statement.as<hqlc::BoundQuery>()) {
      for (const hqlc::OutputColumn& column : query->outputs)
        std::cout << column.name << ' ' << column.type.toString() << '\n';
    }
    hqlc::advance(statement, state);
  }

  for (const hqlc::Diagnostic& each : diagnostics) std::cerr << hqlc::renderDiagnostic(each, false);
  return hqlc::hasErrors(diagnostics) ? 1 : 0;
}
