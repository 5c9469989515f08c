#pragma once

#include "analyzer/lineage/graph.h"

// Each format escapes names in its own way, so that no name can add to the drawing.
namespace hqlc::lineage {

std::string printText(const Graph& graph);
std::string printJson(const Graph& graph);
std::string printGraphviz(const Graph& graph);
std::string printMermaid(const Graph& graph);

}  // namespace hqlc::lineage
