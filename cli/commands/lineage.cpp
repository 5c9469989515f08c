#include <fmt/format.h>

#include "analyzer/lineage/print.h"
#include "analyzer/lineage/record.h"
#include "cli/lint/project_options.h"
#include "cli/terminal.h"
#include "driver/lint/find_scripts.h"
#include "driver/lint/lint_project.h"
#include "driver/pictures/lineage_picture.h"

namespace hqlc::cli {
namespace {

using lineage::Direction;
using lineage::Graph;

/// The schema's files are traced too, since they define views.
Graph trace(const Arguments& arguments) {
  const ProjectConfig project = projectOf(arguments);
  const std::vector<Script> scripts = findScripts(project.lint.paths, project);
  if (scripts.empty())
    fail("found no scripts: no .hql, .sql, .q or .ddl file, and none that calls hive");
  const std::vector<Script> schema = findSchemaScripts(project, scripts);
  lint::Options options = lintOptionsOf(arguments, project);
  options.rules = lint::RuleSelection({.select = {"syntax"}});

  lint::SourceFiles files;
  std::map<const SourceFile*, Graph> parts;
  for (const auto* list : {&schema, &scripts}) {
    for (const Script& script : *list) {
      if (parts.try_emplace(script.get()).second) files.push_back(script.get());
    }
  }
  const auto record = [&](const SourceFile& file, const BoundStatement& statement,
                          const ScriptState&) { lineage::record(statement, parts.at(&file)); };
  lint::Linter(std::move(options), filesOf(scripts), filesOf(schema)).lintAll(files, record);
  Graph graph;
  for (const SourceFile* file : files) merge(graph, std::move(parts.at(file)));
  return graph;
}

Graph narrowed(Graph graph, const Arguments& arguments) {
  if (!arguments.has("--upstream") && !arguments.has("--downstream")) return graph;
  Graph part;
  for (const std::string& name : arguments.all("--upstream"))
    merge(part, reachedFrom(graph, findEndpoint(graph, name), Direction::Upstream));
  for (const std::string& name : arguments.all("--downstream"))
    merge(part, reachedFrom(graph, findEndpoint(graph, name), Direction::Downstream));
  return part;
}

std::string print(const Graph& graph, std::string_view format) {
  if (format == "json") return printJson(graph);
  if (format == "dot") return printGraphviz(graph);
  if (format == "mermaid") return printMermaid(graph);
  if (format == "html") return pictures::renderPage({pictures::lineagePicture(graph)});
  return printText(graph);
}

int showLineage(const Arguments& arguments) {
  Graph graph = trace(arguments);
  if (!graph.failures.empty()) {
    const size_t count = graph.failures.size();
    printDiagnostic(
        {.severity = Severity::Warning,
         .message = fmt::format("lineage may be missing from {} in error, first at {}",
                                count == 1 ? "a statement" : fmt::format("{} statements", count),
                                graph.failures.begin()->text()),
         .help = "hqlc lint says what is wrong"});
  }
  graph = narrowed(std::move(graph), arguments);
  if (arguments.has("--tables")) dropColumns(graph);
  writeOutput(print(graph, arguments.value("--format").value_or("text")));
  return 0;
}

}  // namespace

Command lineageCommand() {
  return {.summary = "Show which tables and columns feed which",
          .options = withProjectOptions({
              {"--upstream", "NAME", "Only what feeds this table or column", true},
              {"--downstream", "NAME", "Only what this table or column feeds", true},
              {"--tables", "", "Leave out the columns"},
              {"--format",
               "FORMAT",
               "Default: text; html needs Graphviz",
               false,
               {"text", "json", "dot", "mermaid", "html"}},
          }),
          .examples =
              "  hqlc lineage --tables .\n"
              "  hqlc lineage --upstream ads.report.revenue .\n"
              "  hqlc lineage --format html . > lineage.html",
          .run = showLineage};
}

}  // namespace hqlc::cli
