#include "analyzer/planner.h"

#include <fstream>
#include <iterator>

#include "analyzer/explain/plan_printer.h"
#include "codegen/execution.h"
#include "common/strings.h"
#include "common/values/text.h"
#include "frontend/parser.h"

namespace hqlc {
namespace {

std::string withoutEstimates(const std::string& plans) {
  std::string text;
  for (const std::string_view line : split(plans, '\n')) {
    if (!line.empty()) text += std::string(line.substr(0, line.rfind("  (~"))) + '\n';
  }
  return text;
}

}  // namespace

Planner::Planner() : constants_(makeConstantEvaluator()) {
  plansOf(readTestFile("analyzer/tables.hql"));
}

std::string Planner::plansOf(const std::string& script, bool withEstimates) {
  ScriptReader reader(*files_.emplace_back(std::make_unique<SourceFile>("test.hql", script)), {});
  std::string plans;
  while (const std::optional<StatementText> text = reader.next()) {
    Diagnostics diagnostics;
    const ast::StatementPtr syntax = parseStatement(*text, diagnostics);
    if (!syntax) return diagnostics[0].message + '\n';
    BoundStatement statement =
        analyze(*syntax, {state_.catalog, state_.session, *constants_}, diagnostics);
    if (hasErrors(diagnostics)) return diagnostics[0].message + '\n';
    plans += plansOf(statement);
    advance(statement, state_);
  }
  return withEstimates ? plans : withoutEstimates(plans);
}

std::string Planner::plansOf(BoundStatement& statement) {
  std::vector<Query> queries;
  for (const Query* query : queriesOf(statement)) queries.push_back(*query);
  if (!queries.empty()) optimize(queries, {statement.columns, state_.session, *constants_, *this});
  std::string plans;
  for (const Query& query : queries) plans += printPlan(query, statement.columns);
  return plans;
}

double Planner::rows(const Scan& scan) { return std::stod(scan.table->properties.at("rows")); }

ColumnEstimate Planner::column(const Scan& scan, const ScanColumn& column) {
  ++columnRequests;
  const Table& table = *scan.table;
  const bool isData = column.source == ScanColumn::Source::Data;
  const Column& declared = (isData ? table.columns() : table.partitionKeys).at(column.index);
  const auto statistics = lookup(table.properties, declared.name);
  if (!statistics) return {};
  const std::vector<std::string_view> parts = split(*statistics, ',');
  ColumnEstimate estimate{.distinctValues = std::stod(std::string(parts[0]))};
  if (parts.size() == 3) {
    estimate.minimum = Value(declared.type, parseText(declared.type, parts[1]));
    estimate.maximum = Value(declared.type, parseText(declared.type, parts[2]));
  }
  return estimate;
}

std::string readTestFile(const std::string& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace hqlc
