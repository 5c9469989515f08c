#include "analyzer/optimizer/cost/join_cost.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace hqlc {
namespace {

// For each row.
constexpr double kDecodeColumn = 1.5;
constexpr double kTestInScan = 1;
constexpr double kInsert = 12;
constexpr double kInsertUncached = 20;
constexpr double kStoreColumn = 3;
constexpr double kProbeCached = 3;
constexpr double kProbeUncached = 12;
constexpr double kGroup = 12;
constexpr double kPassOn = 1;
constexpr double kComparePair = 2;

constexpr double kCachedRows = 100'000;
/// Keys passed to a scan are not a perfect filter, so a selective join is still best made first.
constexpr double kFilterLeak = 0.02;
constexpr double kMostCost = 1e100;
/// Among equally good plans, the one that was written wins.
constexpr double kGainToExchange = 0.99;

/// A relation keeps no more values than the smallest join that it passes through has rows.
double fewestRowsAbove(RelationSet relation, const JoinTree& tree) {
  if (!tree.probe) return tree.rows;
  const JoinTree& input = includes(tree.probe->relations, relation) ? *tree.probe : *tree.build;
  return std::min(tree.rows, fewestRowsAbove(relation, input));
}

/// The profile that the equal columns in a tree have once they are joined.
ValueProfile joinedProfile(const JoinGraph::EqualColumns& equal, const JoinTree& tree) {
  ValueProfile joined{.distinct = kMostCost, .domain = kMostCost};
  for (const auto& member : equal.members) {
    const RelationSet relation = relationBit(member.relation);
    if (!includes(tree.relations, relation)) continue;
    joined.distinct =
        std::min({joined.distinct, member.profile.distinct, fewestRowsAbove(relation, tree)});
    joined.domain = std::min(joined.domain, member.profile.domain);
    joined.originRows = std::max(joined.originRows, member.profile.originRows);
    joined.takesJoinKeys = joined.takesJoinKeys || member.profile.takesJoinKeys;
  }
  return joined;
}

/// `scanned` is the share of the probing rows that the built keys let through their scan.
JoinTree costJoin(const JoinTree& probe, const JoinTree& build, double rows, bool hashed,
                  double scanned) {
  JoinTree tree{.relations = probe.relations | build.relations,
                .neighbours = probe.neighbours | build.neighbours,
                .rows = rows,
                .width = probe.width + build.width,
                .probe = &probe,
                .build = &build};
  const double missing = build.rows / (build.rows + kCachedRows);
  const double perProbe =
      hashed ? kProbeCached + missing * (kProbeUncached - kProbeCached) : build.rows * kComparePair;
  tree.fixedCost =
      probe.fixedCost + build.cost() +
      build.rows * (kInsert + missing * kInsertUncached + (build.width + 1) * kStoreColumn);
  const double left = kFilterLeak + (1 - kFilterLeak) * scanned;
  tree.streamingCost = probe.streamingCost * left + probe.rows * perProbe * scanned +
                       probe.rows * kTestInScan + rows * kPassOn;
  return tree;
}

}  // namespace

JoinTree JoinCosts::leaf(size_t relation) const {
  PlanNode& plan = *graph_.relations[relation].plan;
  JoinTree tree{.relations = relationBit(relation),
                .neighbours = graph_.relations[relation].neighbours,
                .rows = cardinality_.rows(plan),
                .width = widthOf(outputSet(plan).intersection(carried_))};
  tree.streamingCost = workOf(plan);
  return tree;
}

double JoinCosts::widthOf(const ColumnSet& ids) const {
  double width = 0;
  for (const ColumnId id : ids) width += columns_[id].type.physical() == Physical::Bytes ? 3 : 1;
  return width;
}

double JoinCosts::workOf(PlanNode& plan) const {
  if (plan.inputs.empty())
    return cardinality_.rows(plan) * widthOf(outputSet(plan)) * kDecodeColumn;
  const double perRow = plan.as<Aggregate>() ? kGroup : plan.as<Join>() ? kProbeCached : kPassOn;
  double work = 0;
  for (const PlanPtr& input : plan.inputs)
    work += workOf(*input) + cardinality_.rows(*input) * perRow;
  return work;
}

const JoinGraph::Attachment* JoinCosts::attachmentOf(const JoinTree& tree) const {
  if (tree.probe) return nullptr;
  const auto& attachment = graph_.relations[std::countr_zero(tree.relations)].attachment;
  return attachment ? &*attachment : nullptr;
}

KeyMatch JoinCosts::matchClasses(const JoinTree& a, const JoinTree& b) const {
  KeyMatch match(a.rows, b.rows);
  RelationSet withEveryKey = a.relations | b.relations;
  const JoinGraph::EqualColumns* last = nullptr;
  for (const JoinGraph::EqualColumns& equal : graph_.classes) {
    if (!(equal.relations & a.relations) || !(equal.relations & b.relations)) continue;
    match.addKey(joinedProfile(equal, a), joinedProfile(equal, b));
    withEveryKey &= equal.relations;
    last = &equal;
  }
  if (!last || !(withEveryKey & a.relations) || !(withEveryKey & b.relations)) return match;
  for (const auto& member : last->members) {
    if (withEveryKey & relationBit(member.relation))
      match.assumeCompositeKey(member.profile.originRows);
  }
  return match;
}

std::optional<JoinTree> JoinCosts::join(const JoinTree& a, const JoinTree& b,
                                        std::optional<double> rows) const {
  const JoinGraph::Attachment* attachment = attachmentOf(b);
  if (attachmentOf(a)) return attachment ? std::nullopt : join(b, a, rows);
  if (attachment && !includes(a.relations, attachment->required)) return std::nullopt;

  const JoinKind kind = attachment ? attachment->join.kind : JoinKind::Inner;
  const KeyMatch match =
      attachment ? matchKeys(attachment->keys, a.rows, b.rows) : matchClasses(a, b);
  bool hashed = match.hasKeys();
  double joined = joinedRows(kind, a.rows, b.rows, match, attachment ? attachment->passing : 1);
  for (const JoinGraph::Predicate& predicate : graph_.predicates) {
    if (!belongsTo(predicate, a.relations, b.relations)) continue;
    joined *= predicate.selectivity;
    const auto [first, second] = predicate.sides;
    if (attachment || first == 0 || second == 0) continue;
    hashed = hashed || (includes(a.relations, first) && includes(b.relations, second)) ||
             (includes(b.relations, first) && includes(a.relations, second));
  }
  joined = rows.value_or(std::clamp(joined, 1.0, kMostCost));

  JoinTree best =
      costJoin(a, b, joined, hashed, ignoresUnmatched(kind, 0) ? match.scannedShare(0) : 1);
  if (mirrored(kind)) {
    const JoinTree exchanged = costJoin(b, a, joined, hashed, match.scannedShare(1));
    if (exchanged.cost() < best.cost() * kGainToExchange) best = exchanged;
  }
  if (kind == JoinKind::Semi || kind == JoinKind::Anti || kind == JoinKind::Mark)
    best.width = a.width;
  return best;
}

}  // namespace hqlc
