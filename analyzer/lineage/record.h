#pragma once

#include "analyzer/bound_statement.h"
#include "analyzer/lineage/graph.h"

namespace hqlc::lineage {

/// Adds the datasets that the statement defines, and what it moves from one to another.
void record(const BoundStatement& statement, Graph& graph);

}  // namespace hqlc::lineage
