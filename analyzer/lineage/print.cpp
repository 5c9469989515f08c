#include "analyzer/lineage/print.h"

#include <fmt/format.h>

#include "common/strings.h"
#include "common/values/text.h"

namespace hqlc::lineage {
namespace {

/// The text on one line, and harmless on a terminal.
std::string printable(std::string_view text) {
  std::string out;
  for (const unsigned char c : text) {
    if (c < ' ' || c == 0x7f) {
      out += fmt::format("\\x{:02x}", c);
    } else {
      out += static_cast<char>(c);
    }
  }
  return out;
}

/// With each of `special` as its character code, between `prefix` and a semicolon.
std::string withEntities(std::string_view text, std::string_view special, std::string_view prefix) {
  std::string out;
  for (const char c : printable(text)) {
    if (special.find(c) == std::string_view::npos) {
      out += c;
    } else {
      out += fmt::format("{}{};", prefix, static_cast<int>(c));
    }
  }
  return out;
}

/// Graphviz expands `\N` and its kin even after it has decoded entities.
std::string graphvizText(std::string_view text) {
  std::string out;
  for (const char c : withEntities(text, "&<>\"[]", "&#")) out.append(c == '\\' ? 2 : 1, c);
  return out;
}

std::string mermaidText(std::string_view text) { return withEntities(text, "&<>\"#`%\\*$:", "#"); }

std::string json(std::string_view text) {
  std::string out;
  appendJsonString(out, text);
  return out;
}

std::string jsonPlace(const Place& place) {
  if (place.file.empty()) return R"("file": null, "line": null)";
  return fmt::format(R"("file": {}, "line": {})", json(place.file), place.line);
}

std::string jsonEndpoint(const Endpoint& endpoint) {
  return fmt::format(R"({{"table": {}, "column": {}}})", json(endpoint.dataset),
                     endpoint.column.empty() ? "null" : json(endpoint.column));
}

std::string jsonDataset(const std::string& name, const Dataset& dataset) {
  std::vector<std::string> columns;
  for (const DatasetColumn& column : dataset.columns) {
    columns.push_back(
        fmt::format(R"({{"name": {}, "type": {}, "partitionKey": {}}})", json(column.name),
                    column.type.empty() ? "null" : json(column.type), column.isPartitionKey));
  }
  return fmt::format(R"({{"name": {}, "kind": "{}", {}, "columns": [{}]}})", json(name),
                     nameOf(dataset.kind), jsonPlace(dataset.definedAt), join(columns, ", "));
}

std::string jsonList(const std::vector<std::string>& items) {
  return items.empty() ? "[]" : "[\n    " + join(items, ",\n    ") + "\n  ]";
}

/// An arrow of a drawing, between datasets or columns that go by their numbers.
struct Arrow {
  static constexpr size_t kWhole = SIZE_MAX;
  using End = std::pair<size_t, size_t>;

  End from;
  End to;
  bool isCondition = false;

  auto operator<=>(const Arrow&) const = default;
};

/// One for each pair of columns, and one between datasets that no columns join.
std::set<Arrow> arrowsOf(const Graph& graph) {
  std::map<std::string_view, size_t> numbers;
  for (const auto& [name, dataset] : graph.datasets) numbers.emplace(name, numbers.size());
  const auto endOf = [&](const Endpoint& end) -> Arrow::End {
    const Dataset& dataset = graph.datasets.at(end.dataset);
    return {numbers.at(end.dataset),
            end.column.empty() ? Arrow::kWhole : dataset.positions.at(end.column)};
  };
  std::set<Arrow> arrows;
  std::set<std::pair<std::string_view, std::string_view>> joined;
  for (const ColumnEdge& edge : graph.columnEdges) {
    arrows.insert({endOf(edge.from), endOf(edge.to), edge.derivation == Derivation::Condition});
    joined.emplace(edge.from.dataset, edge.to.dataset);
  }
  for (const DatasetEdge& edge : graph.datasetEdges) {
    if (!joined.contains({edge.from, edge.to}))
      arrows.insert({endOf({edge.from}), endOf({edge.to})});
  }
  return arrows;
}

/// What feeds each column of the dataset in turn, and then its rows.
std::string columnLines(const Graph& graph, const std::string& name, const Dataset& dataset) {
  std::string out;
  const auto addLine = [&](const std::string& column) {
    const Endpoint target{name, column};
    std::map<Endpoint, Derivation> sources;
    for (auto edge = graph.columnEdges.lower_bound({target});
         edge != graph.columnEdges.end() && edge->to == target; ++edge) {
      Derivation& kept = sources.try_emplace(edge->from, edge->derivation).first->second;
      kept = combined(kept, edge->derivation);
    }
    std::vector<std::string> items;
    for (const auto& [source, derivation] : sources) {
      const bool isPlain = derivation == Derivation::Copied || column.empty();
      items.push_back(source.text() + (isPlain ? "" : fmt::format(" ({})", nameOf(derivation))));
    }
    if (items.empty()) return;
    const std::string label = column.empty() ? "rows chosen by " : column + " <- ";
    out += "    " + printable(label + join(items, ", ")) + '\n';
  };
  for (const DatasetColumn& column : dataset.columns) addLine(column.name);
  addLine("");
  return out;
}

}  // namespace

std::string printText(const Graph& graph) {
  std::string out;
  for (const auto& [name, dataset] : graph.datasets) {
    out += fmt::format("{} ({})\n", printable(name), nameOf(dataset.kind));
    for (auto edge = graph.datasetEdges.lower_bound({name});
         edge != graph.datasetEdges.end() && edge->to == name; ++edge) {
      const std::string place = edge->place.text();
      out += "  <- " + printable(edge->from + (place.empty() ? "" : " at " + place)) + '\n';
    }
    out += columnLines(graph, name, dataset);
  }
  return out;
}

std::string printJson(const Graph& graph) {
  std::vector<std::string> tables;
  for (const auto& [name, dataset] : graph.datasets) tables.push_back(jsonDataset(name, dataset));
  std::vector<std::string> tableEdges;
  for (const DatasetEdge& edge : graph.datasetEdges) {
    tableEdges.push_back(fmt::format(R"({{"from": {}, "to": {}, {}}})", json(edge.from),
                                     json(edge.to), jsonPlace(edge.place)));
  }
  std::vector<std::string> columnEdges;
  for (const ColumnEdge& edge : graph.columnEdges) {
    columnEdges.push_back(fmt::format(
        R"({{"from": {}, "to": {}, "kind": "{}", "sql": {}, {}}})", jsonEndpoint(edge.from),
        jsonEndpoint(edge.to), nameOf(edge.derivation), json(edge.sql), jsonPlace(edge.place)));
  }
  return fmt::format("{{\n  \"tables\": {},\n  \"tableEdges\": {},\n  \"columnEdges\": {}\n}}\n",
                     jsonList(tables), jsonList(tableEdges), jsonList(columnEdges));
}

std::string printGraphviz(const Graph& graph) {
  std::string out = "digraph lineage {\n  rankdir=LR;\n  node [shape=plain, fontname=Helvetica];\n";
  for (size_t number = 0; const auto& [name, dataset] : graph.datasets) {
    out += fmt::format(R"(  t{} [label=<<table border="0" cellborder="1" cellspacing="0">)"
                       R"(<tr><td port="all" bgcolor="{}">{}</td></tr>)",
                       number++, dataset.kind == DatasetKind::Table ? "lightblue" : "lightgrey",
                       graphvizText(name));
    for (size_t i = 0; i < dataset.columns.size(); ++i) {
      out += fmt::format(R"(<tr><td port="c{}" align="left">{}</td></tr>)", i,
                         graphvizText(dataset.columns[i].name));
    }
    out += "</table>>];\n";
  }
  const auto id = [](const Arrow::End& end) {
    return end.second == Arrow::kWhole ? fmt::format("t{}:all", end.first)
                                       : fmt::format("t{}:c{}", end.first, end.second);
  };
  for (const Arrow& arrow : arrowsOf(graph)) {
    out += fmt::format("  {} -> {}{};\n", id(arrow.from), id(arrow.to),
                       arrow.isCondition ? " [style=dashed]" : "");
  }
  return out + "}\n";
}

std::string printMermaid(const Graph& graph) {
  const auto id = [](const Arrow::End& end) {
    return end.second == Arrow::kWhole ? fmt::format("t{}", end.first)
                                       : fmt::format("t{}c{}", end.first, end.second);
  };
  std::string out = "flowchart LR\n";
  for (size_t number = 0; const auto& [name, dataset] : graph.datasets) {
    const bool hasColumns = !dataset.columns.empty();
    out +=
        fmt::format("  {}t{}[\"{}\"]\n", hasColumns ? "subgraph " : "", number, mermaidText(name));
    for (size_t i = 0; i < dataset.columns.size(); ++i)
      out += fmt::format("    {}[\"{}\"]\n", id({number, i}), mermaidText(dataset.columns[i].name));
    if (hasColumns) out += "  end\n";
    ++number;
  }
  for (const Arrow& arrow : arrowsOf(graph)) {
    out += fmt::format("  {} {} {}\n", id(arrow.from), arrow.isCondition ? "-.->" : "-->",
                       id(arrow.to));
  }
  return out;
}

}  // namespace hqlc::lineage
