#include "driver/pictures/lineage_picture.h"

namespace hqlc::pictures {
namespace {

constexpr size_t kMostColumnsUnfolded = 300;

Picture::Box boxOf(const std::string& name, const lineage::Dataset& dataset) {
  const std::string kind(nameOf(dataset.kind));
  Picture::Box box{{name, dataset.kind == lineage::DatasetKind::Table ? "" : kind}, kind};
  for (const lineage::DatasetColumn& column : dataset.columns)
    box.rows.push_back({column.name, column.isPartitionKey ? "partition key" : column.type});
  if (!dataset.definedAt.file.empty())
    box.details.push_back({"Defined at", dataset.definedAt.text()});
  return box;
}

}  // namespace

Picture lineagePicture(const lineage::Graph& graph) {
  Picture picture{.kind = Picture::Kind::Lineage, .title = "Lineage"};
  std::map<std::string_view, size_t> numbers;
  size_t columns = 0;
  for (const auto& [name, dataset] : graph.datasets) {
    numbers.emplace(name, picture.boxes.size());
    picture.boxes.push_back(boxOf(name, dataset));
    columns += dataset.columns.size();
  }
  picture.isFolded = columns > kMostColumnsUnfolded;

  std::set<std::pair<size_t, size_t>> arrows;
  std::set<std::pair<size_t, lineage::Place>> writes;
  for (const lineage::DatasetEdge& edge : graph.datasetEdges) {
    arrows.emplace(numbers.at(edge.from), numbers.at(edge.to));
    if (!edge.place.file.empty()) writes.emplace(numbers.at(edge.to), edge.place);
  }
  for (const auto& [from, to] : arrows) picture.arrows.push_back({from, to});
  for (const auto& [box, place] : writes)
    picture.boxes[box].details.push_back({"Filled at", place.text()});

  const auto rowOf = [&](const lineage::Endpoint& end) {
    return graph.datasets.at(end.dataset).positions.at(end.column);
  };
  for (const lineage::ColumnEdge& edge : graph.columnEdges) {
    picture.links.push_back({{numbers.at(edge.from.dataset), numbers.at(edge.to.dataset)},
                             rowOf(edge.from),
                             edge.to.column.empty() ? std::nullopt : std::optional(rowOf(edge.to)),
                             std::string(nameOf(edge.derivation)),
                             edge.sql,
                             edge.place.text()});
  }
  return picture;
}

}  // namespace hqlc::pictures
