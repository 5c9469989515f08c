#pragma once

#include <functional>
#include <string>

#include "analyzer/plan/plan.h"

namespace hqlc {

/// Labels and their text, such as {"rows", "25"}.
using PlanNotes = std::vector<std::pair<std::string, std::string>>;
/// Adds to what is shown for a node: EXPLAIN ANALYZE's rows and times.
using PlanAnnotator = std::function<PlanNotes(const PlanNode&)>;

/// As SQL, with columns by their bare names.
std::string printExpr(const Expr& expr, const ColumnTable& columns);
/// An indented tree, one operator a line. A shared plan is shown where it is first read.
std::string printPlan(const Query& query, const ColumnTable& columns,
                      const PlanAnnotator& annotate = {});
/// The same tree as one JSON object, with no final newline.
std::string printPlanAsJson(const Query& query, const ColumnTable& columns,
                            const PlanAnnotator& annotate = {});

}  // namespace hqlc
