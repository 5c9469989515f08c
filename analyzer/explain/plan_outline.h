#pragma once

#include "analyzer/explain/plan_printer.h"

namespace hqlc {

/// A plan in words, from which each format is made.
struct PlanOutline {
  std::string name;
  /// What the operator chiefly works on: a table, a predicate, its keys.
  std::string subject;
  PlanNotes details;
  /// Negative if there is no estimate.
  double estimatedRows = -1;
  PlanNotes annotations;
  std::vector<PlanOutline> children;
};

/// The root is named Output and lists the query's columns.
PlanOutline outlinePlan(const Query& query, const ColumnTable& columns,
                        const PlanAnnotator& annotate);

}  // namespace hqlc
