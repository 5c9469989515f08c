#include "analyzer/lineage/graph.h"

#include <algorithm>

#include "common/diagnostic.h"
#include "common/strings.h"

namespace hqlc::lineage {
namespace {

/// Whether `name` is `whole`, or what follows one of its dots.
bool isTailOf(std::string_view whole, std::string_view name) {
  return whole.ends_with(name) &&
         (whole.size() == name.size() || whole[whole.size() - name.size() - 1] == '.');
}

std::vector<Endpoint> endpointsOf(const Graph& graph) {
  std::vector<Endpoint> all;
  for (const auto& [name, dataset] : graph.datasets) {
    all.push_back({name});
    for (const DatasetColumn& column : dataset.columns) all.push_back({name, column.name});
  }
  return all;
}

/// The edges that lead on from `start`, at any distance.
template <typename Edge, typename Node>
std::set<Edge> follow(const std::set<Edge>& edges, const Node& start, Direction direction) {
  const bool upstream = direction == Direction::Upstream;
  std::map<Node, std::vector<const Edge*>> unvisited;
  for (const Edge& edge : edges) unvisited[upstream ? edge.to : edge.from].push_back(&edge);
  std::set<Edge> followed;
  for (std::vector<Node> pending = {start}; !pending.empty();) {
    const auto node = unvisited.extract(pending.back());
    pending.pop_back();
    if (!node) continue;
    for (const Edge* edge : node.mapped()) {
      followed.insert(*edge);
      pending.push_back(upstream ? edge->from : edge->to);
    }
  }
  return followed;
}

Graph reachedFromDataset(const Graph& graph, const std::string& start, Direction direction) {
  Graph part{.datasetEdges = follow(graph.datasetEdges, start, direction)};
  const auto keep = [&](const std::string& name) {
    part.datasets.try_emplace(name, graph.datasets.at(name));
  };
  keep(start);
  for (const DatasetEdge& edge : part.datasetEdges) {
    keep(edge.from);
    keep(edge.to);
  }
  for (const ColumnEdge& edge : graph.columnEdges) {
    if (part.datasetEdges.contains({edge.to.dataset, edge.from.dataset, edge.place}))
      part.columnEdges.insert(edge);
  }
  return part;
}

Graph reachedFromColumn(const Graph& graph, const Endpoint& start, Direction direction) {
  Graph part{.columnEdges = follow(graph.columnEdges, start, direction)};
  std::set<Endpoint> kept = {start};
  for (const ColumnEdge& edge : part.columnEdges) {
    kept.insert({edge.from, edge.to});
    part.datasetEdges.insert({edge.to.dataset, edge.from.dataset, edge.place});
  }
  for (const Endpoint& endpoint : kept) {
    const Dataset& whole = graph.datasets.at(endpoint.dataset);
    const auto [entry, isNew] =
        part.datasets.try_emplace(endpoint.dataset, Dataset{whole.kind, whole.definedAt});
    if (!isNew) continue;
    for (const DatasetColumn& column : whole.columns) {
      if (kept.contains({endpoint.dataset, column.name})) entry->second.add(column);
    }
  }
  return part;
}

}  // namespace

Derivation combined(Derivation a, Derivation b) {
  return std::max(a, b) == Derivation::Condition ? std::min(a, b) : std::max(a, b);
}

std::string_view nameOf(DatasetKind kind) {
  constexpr std::string_view kNames[] = {"unknown", "table", "view", "temporary", "path"};
  return kNames[static_cast<size_t>(kind)];
}

std::string_view nameOf(Derivation derivation) {
  constexpr std::string_view kNames[] = {"copied", "computed", "aggregated", "condition"};
  return kNames[static_cast<size_t>(derivation)];
}

std::string Place::text() const { return file.empty() ? "" : file + ":" + std::to_string(line); }

Place placeOf(Span span) {
  return span ? Place{span.file->path(), span.file->position(span.begin).line} : Place();
}

void Dataset::add(const DatasetColumn& column) {
  if (positions.try_emplace(column.name, columns.size()).second) columns.push_back(column);
}

void merge(Graph& into, Graph other) {
  for (auto& [name, dataset] : other.datasets) {
    Dataset& kept = into.datasets[name];
    if (kept.kind == DatasetKind::Unknown) std::swap(kept, dataset);
    for (const DatasetColumn& column : dataset.columns) kept.add(column);
  }
  into.datasetEdges.merge(other.datasetEdges);
  into.columnEdges.merge(other.columnEdges);
  into.failures.merge(other.failures);
}

void dropColumns(Graph& graph) {
  graph.columnEdges.clear();
  for (auto& [name, dataset] : graph.datasets) dataset = {dataset.kind, dataset.definedAt};
}

Endpoint findEndpoint(const Graph& graph, std::string_view name) {
  if (graph.datasets.contains(name)) return {std::string(name)};
  const std::string lower = toLower(name);
  std::vector<Endpoint> datasets;
  std::vector<Endpoint> columns;
  std::vector<std::string> spellings;
  for (Endpoint& each : endpointsOf(graph)) {
    const std::string text = each.text();
    if (toLower(text) == lower) return each;
    spellings.insert(spellings.end(), {text, text.substr(text.find('.') + 1)});
    if (isTailOf(text, lower)) (each.column.empty() ? datasets : columns).push_back(each);
  }
  const std::vector<Endpoint>& matches = datasets.empty() ? columns : datasets;
  if (matches.size() > 1)
    fail("'{}' could be {} or {}; write it in full", name, matches[0].text(), matches[1].text());
  if (!matches.empty()) return matches[0];
  const std::optional<std::string> nearest = closestMatch(lower, spellings);
  fail("these files have no table or column '{}'{}", name,
       nearest ? "; did you mean '" + *nearest + "'?" : "");
}

Graph reachedFrom(const Graph& graph, const Endpoint& start, Direction direction) {
  return start.column.empty() ? reachedFromDataset(graph, start.dataset, direction)
                              : reachedFromColumn(graph, start, direction);
}

}  // namespace hqlc::lineage
