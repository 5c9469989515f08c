#include "analyzer/optimizer/cost/join_graph.h"

#include <algorithm>
#include <bit>

namespace hqlc {
namespace {

class GraphBuilder {
 public:
  GraphBuilder(Cardinality& cardinality, const std::function<void(PlanPtr&)>& prepare)
      : cardinality_(cardinality), prepare_(prepare) {}

  JoinGraph build(const PlanPtr& root) {
    collect(root);
    for (size_t i = 0; i < graph_.relations.size(); ++i) {
      if (graph_.relations[i].attachment) describeAttachment(i);
    }
    findClasses(extractIf(terms_, [&](const ExprPtr& term) { return linksPlainRelations(term); }));
    for (const ExprPtr& term : terms_) addPredicate(term);
    return std::move(graph_);
  }

 private:
  RelationSet collect(const PlanPtr& node) {
    if (!startsJoinGraph(*node) || relationCount_ == JoinGraph::kMostRelations) {
      return addRelation(node);
    }
    if (const auto* filter = node->as<Filter>()) {
      append(terms_, conjunctsOf(filter->predicate));
      return collect(node->inputs[0]);
    }
    ++relationCount_;
    Join& join = *node->as<Join>();
    if (join.kind != JoinKind::Inner && ignoresUnmatched(join.kind, 0) &&
        join.kind != JoinKind::Semi) {
      exchangeInputs(*node);
    }
    const RelationSet left = collect(node->inputs[0]);
    if (join.kind == JoinKind::Inner) {
      for (const ExprPtr& condition : join.conditions) append(terms_, conjunctsOf(condition));
      return left | collect(node->inputs[1]);
    }
    const RelationSet right = addRelation(node->inputs[1]);
    if (join.kind == JoinKind::Mark) owners_[join.mark] = right;
    // A correlated single join fails for some rows only, so it must not see more of them.
    const bool stays = join.kind == JoinKind::Single && !join.conditions.empty();
    graph_.relations.back().attachment = {.join = join, .required = stays ? left : 0};
    return left | right;
  }

  RelationSet addRelation(PlanPtr plan) {
    prepare_(plan);
    const RelationSet bit = relationBit(graph_.relations.size());
    for (const ColumnId id : outputsOf(*plan)) owners_[id] = bit;
    graph_.relations.push_back({std::move(plan)});
    return bit;
  }

  RelationSet relationsOf(const Expr& expr) const {
    RelationSet set = 0;
    forEachColumn(expr, [&](ColumnId id) { set |= owners_.at(id); });
    return set;
  }

  ValueProfile profileOf(const ExprPtr& expr) {
    const RelationSet set = relationsOf(*expr);
    return cardinality_.profile(*graph_.relations[set ? std::countr_zero(set) : 0].plan, expr);
  }

  double selectivityOf(const ExprList& terms) {
    return selectivity(terms, [&](const ExprPtr& expr) { return profileOf(expr); });
  }

  void connect(RelationSet set) {
    for (RelationSet rest = set; rest != 0; rest &= rest - 1) {
      graph_.relations[std::countr_zero(rest)].neighbours |= set;
    }
  }

  static bool isEquality(const ExprPtr& term) {
    return isComparison(term, CompareOp::Equal) || isComparison(term, CompareOp::NullSafeEqual);
  }

  void describeAttachment(size_t index) {
    JoinGraph::Attachment& attachment = *graph_.relations[index].attachment;
    const RelationSet self = relationBit(index);
    ExprList terms = attachment.join.conditions;
    append(terms, conjunctsOf(attachment.join.markPredicate));
    for (const ExprPtr& term : terms) attachment.required |= relationsOf(*term) & ~self;
    connect(attachment.required | self);
    extractIf(terms, [&](const ExprPtr& term) {
      for (size_t own = 0; own < 2 && isEquality(term); ++own) {
        const ExprPtr& other = term->arguments[1 - own];
        if (relationsOf(*term->arguments[own]) != self || (relationsOf(*other) & self)) continue;
        attachment.keys.emplace_back(profileOf(other), profileOf(term->arguments[own]));
        return true;
      }
      return false;
    });
    attachment.passing = selectivityOf(terms);
  }

  bool linksPlainRelations(const ExprPtr& term) const {
    if (!equatesColumns(term)) return false;
    const RelationSet set = relationsOf(*term);
    return !std::has_single_bit(set) && !graph_.relations[std::countr_zero(set)].attachment &&
           !graph_.relations[std::bit_width(set) - 1].attachment;
  }

  void findClasses(const ExprList& equalities) {
    ExprSet columns;
    std::vector<size_t> labels;
    for (const ExprPtr& equality : equalities) {
      const size_t a = columns.add(equality->arguments[0]);
      const size_t b = columns.add(equality->arguments[1]);
      while (labels.size() < columns.size()) labels.push_back(labels.size());
      std::replace(labels.begin(), labels.end(), size_t{labels[b]}, size_t{labels[a]});
    }
    std::vector<JoinGraph::EqualColumns> classes(labels.size());
    for (size_t i = 0; i < labels.size(); ++i) addMember(classes[labels[i]], columns.list()[i]);
    for (JoinGraph::EqualColumns& each : classes) {
      if (each.members.empty()) continue;
      for (auto& foreign : each.members) {
        for (const auto& key : each.members) inferForeignKey(foreign.profile, key.profile);
      }
      connect(each.relations);
      graph_.classes.push_back(std::move(each));
    }
  }

  void addMember(JoinGraph::EqualColumns& equal, const ExprPtr& column) {
    const size_t relation = std::countr_zero(relationsOf(*column));
    for (const auto& member : equal.members) {
      if (member.relation != relation) continue;
      return terms_.push_back(makeCompare(CompareOp::Equal, member.column, column));
    }
    equal.members.push_back({relation, column, profileOf(column)});
    equal.relations |= relationBit(relation);
  }

  void addPredicate(const ExprPtr& term) {
    JoinGraph::Predicate predicate{.expr = term,
                                   .relations = std::max<RelationSet>(relationsOf(*term), 1)};
    predicate.selectivity = selectivityOf({term});
    if (isEquality(term)) {
      for (size_t i = 0; i < 2; ++i) predicate.sides[i] = relationsOf(*term->arguments[i]);
    }
    if (predicate.sides[0] != 0 && predicate.sides[1] != 0 &&
        !std::has_single_bit(predicate.relations)) {
      const ValueProfile a = profileOf(term->arguments[0]);
      const ValueProfile b = profileOf(term->arguments[1]);
      predicate.selectivity = matchKeys({{a, b}}, a.distinct, b.distinct).selectivity();
    }
    connect(predicate.relations);
    graph_.predicates.push_back(std::move(predicate));
  }

  Cardinality& cardinality_;
  const std::function<void(PlanPtr&)>& prepare_;
  JoinGraph graph_;
  /// Counts the relations that are yet to be reached too.
  size_t relationCount_ = 1;
  ExprList terms_;
  std::unordered_map<ColumnId, RelationSet> owners_;
};

}  // namespace

bool belongsTo(const JoinGraph::Predicate& predicate, RelationSet a, RelationSet b) {
  const auto testedIn = [&](RelationSet set) {
    return !std::has_single_bit(set) && includes(set, predicate.relations);
  };
  return includes(a | b, predicate.relations) && !testedIn(a) && !testedIn(b);
}

bool startsJoinGraph(const PlanNode& node) {
  if (node.as<Filter>()) return !mayVary(node) && startsJoinGraph(*node.inputs[0]);
  return node.as<Join>() && node.as<Join>()->kind != JoinKind::Full && !mayVary(node);
}

JoinGraph buildJoinGraph(const PlanPtr& root, Cardinality& cardinality,
                         const std::function<void(PlanPtr&)>& prepare) {
  return GraphBuilder(cardinality, prepare).build(root);
}

}  // namespace hqlc
