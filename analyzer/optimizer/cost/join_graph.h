#pragma once

#include "analyzer/optimizer/cost/cardinality.h"

namespace hqlc {

/// A bit for each relation.
using RelationSet = uint64_t;

/// A tree of joins, taken apart so that it can be put together in another order.
struct JoinGraph {
  static constexpr size_t kMostRelations = 64;

  /// An outer, semi, anti, mark or single join commutes with the joins in its left input. So its
  /// right input is a relation that may be attached to any set that has what its conditions read.
  struct Attachment {
    Join join;
    RelationSet required = 0;
    std::vector<std::pair<ValueProfile, ValueProfile>> keys;
    double passing = 1;
  };

  struct Relation {
    PlanPtr plan;
    std::optional<Attachment> attachment;
    RelationSet neighbours = 0;
  };

  /// Columns that must all be equal, at most one of each relation. Any two can be joined.
  struct EqualColumns {
    struct Member {
      size_t relation;
      ExprPtr column;
      ValueProfile profile;
    };

    std::vector<Member> members;
    RelationSet relations = 0;
  };

  struct Predicate {
    ExprPtr expr;
    RelationSet relations = 0;
    /// For an equality, what each side reads: it is a key if they lie in different inputs.
    RelationSet sides[2] = {0, 0};
    double selectivity = 1;
  };

  std::vector<Relation> relations;
  std::vector<EqualColumns> classes;
  std::vector<Predicate> predicates;
};

constexpr RelationSet relationBit(size_t index) { return RelationSet{1} << index; }
constexpr bool includes(RelationSet set, RelationSet part) { return (part & ~set) == 0; }
/// Whether the predicate is tested where these two sets are joined, and not before.
bool belongsTo(const JoinGraph::Predicate& predicate, RelationSet a, RelationSet b);

/// Whether the node is a join that can be moved, or a filter on one.
bool startsJoinGraph(const PlanNode& node);
/// `prepare` is called on each relation's plan before it is estimated.
JoinGraph buildJoinGraph(const PlanPtr& root, Cardinality& cardinality,
                         const std::function<void(PlanPtr&)>& prepare);

}  // namespace hqlc
