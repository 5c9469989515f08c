#pragma once

#include "analyzer/optimizer/cost/join_graph.h"

namespace hqlc {

/// One way to join a set of relations. Costs are roughly nanoseconds.
struct JoinTree {
  RelationSet relations = 0;
  RelationSet neighbours = 0;
  double rows = 0;
  /// In columns of eight bytes.
  double width = 0;
  /// Work that is done whatever lies above, such as building hash tables.
  double fixedCost = 0;
  /// Work on the rows that stream through, which shrinks if a join above filters their scan.
  double streamingCost = 0;
  /// Null for a single relation.
  const JoinTree* probe = nullptr;
  const JoinTree* build = nullptr;

  double cost() const { return fixedCost + streamingCost; }
};

class JoinCosts {
 public:
  /// `carried` holds the columns that are needed after the joins.
  JoinCosts(const JoinGraph& graph, Cardinality& cardinality, const ColumnTable& columns,
            const ColumnSet& carried)
      : graph_(graph), cardinality_(cardinality), columns_(columns), carried_(carried) {}

  JoinTree leaf(size_t relation) const;
  /// The cheaper way round to join two trees, if they may be joined. `rows` is given if another
  /// split of the same relations has estimated it, so that all splits are compared alike.
  std::optional<JoinTree> join(const JoinTree& a, const JoinTree& b,
                               std::optional<double> rows) const;
  /// Set if the tree is a single relation that needs a join other than an inner one.
  const JoinGraph::Attachment* attachmentOf(const JoinTree& tree) const;

 private:
  KeyMatch matchClasses(const JoinTree& a, const JoinTree& b) const;
  double widthOf(const ColumnSet& ids) const;
  double workOf(PlanNode& plan) const;

  const JoinGraph& graph_;
  Cardinality& cardinality_;
  const ColumnTable& columns_;
  const ColumnSet& carried_;
};

}  // namespace hqlc
