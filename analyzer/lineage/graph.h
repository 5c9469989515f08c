#pragma once

#include <compare>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/source.h"

// Which tables and columns feed which, over any number of statements and files.
namespace hqlc::lineage {

enum class DatasetKind : uint8_t { Unknown, Table, View, Temporary, Path };

/// From the closest to the loosest. A chain of steps is as loose as its loosest.
enum class Derivation : uint8_t {
  Copied,
  Computed,
  Aggregated,
  /// The source is in a WHERE, ON or HAVING, so it decides which rows arrive or change.
  Condition,
};

/// For a source that arrives in two ways. Giving the value counts for more than being a condition.
Derivation combined(Derivation a, Derivation b);

std::string_view nameOf(DatasetKind kind);
std::string_view nameOf(Derivation derivation);

struct Place {
  std::string file;
  uint32_t line = 0;

  auto operator<=>(const Place&) const = default;
  /// `file:line`, or empty for what no script defines.
  std::string text() const;
};

Place placeOf(Span span);

struct DatasetColumn {
  std::string name;
  /// Empty if it is not known.
  std::string type;
  bool isPartitionKey = false;
};

/// A table, a view, or a path that is loaded or written.
struct Dataset {
  DatasetKind kind = DatasetKind::Unknown;
  Place definedAt;
  std::vector<DatasetColumn> columns;
  std::map<std::string, size_t, std::less<>> positions;

  /// Does nothing if it has a column of that name.
  void add(const DatasetColumn& column);
};

/// With no column, the dataset's rows as a whole.
struct Endpoint {
  std::string dataset;
  std::string column;

  auto operator<=>(const Endpoint&) const = default;
  std::string text() const { return column.empty() ? dataset : dataset + "." + column; }
};

struct DatasetEdge {
  std::string to;
  std::string from;
  Place place;

  auto operator<=>(const DatasetEdge&) const = default;
};

struct ColumnEdge {
  Endpoint to;
  Endpoint from;
  Place place;
  Derivation derivation = Derivation::Copied;
  /// The select item as it was written.
  std::string sql;

  auto operator<=>(const ColumnEdge&) const = default;
};

struct Graph {
  std::map<std::string, Dataset, std::less<>> datasets;
  std::set<DatasetEdge> datasetEdges;
  std::set<ColumnEdge> columnEdges;
  /// The statements that are in error, of which some edges may be missing.
  std::set<Place> failures;
};

void merge(Graph& into, Graph other);
void dropColumns(Graph& graph);

/// The dataset or column that a user means by `db.table.column` or any tail or head of it. Throws
/// Error if there is none, or more than one.
Endpoint findEndpoint(const Graph& graph, std::string_view name);

enum class Direction : uint8_t { Upstream, Downstream };

/// The part of the graph that feeds the dataset or column, or that it feeds, at any distance.
Graph reachedFrom(const Graph& graph, const Endpoint& start, Direction direction);

}  // namespace hqlc::lineage
