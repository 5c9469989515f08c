#include <algorithm>

#include "analyzer/optimizer/cost/cardinality.h"
#include "analyzer/optimizer/lowering/lowering.h"
#include "analyzer/optimizer/rewrites/rewrites.h"

// A join on `a.x = b.x OR a.y = b.y` has no key, so it would test every pair of rows. But a pair
// matches just when one alternative is the first that holds for it, and a row has a match just when
// it has one under some alternative. So a hash join for each alternative gives the same rows.
namespace hqlc {
namespace {

constexpr size_t kMostAlternatives = 8;
/// With fewer pairs, testing them all costs less than compiling more joins.
constexpr double kFewestPairs = 2'000'000;
constexpr double kFewestBuiltRows = 16;

bool hasKey(const ExprList& conditions, const PlanNode& join) {
  const ColumnSet left = outputSet(*join.inputs[0]);
  const ColumnSet right = outputSet(*join.inputs[1]);
  return std::any_of(conditions.begin(), conditions.end(),
                     [&](const ExprPtr& term) { return asJoinKey(term, left, right).has_value(); });
}

/// Conditions, each with a key, of which a pair passes exactly one if it passes the join's.
ExprList exclusiveAlternatives(const PlanNode& node) {
  ExprList others = conjunctsOf(makeAnd(node.as<Join>()->conditions));
  if (hasKey(others, node)) return {};
  const auto split = std::find_if(others.begin(), others.end(), [&](const ExprPtr& term) {
    return term->kind == ExprKind::Or && term->arguments.size() <= kMostAlternatives &&
           std::all_of(term->arguments.begin(), term->arguments.end(),
                       [&](const ExprPtr& each) { return hasKey(conjunctsOf(each), node); });
  });
  if (split == others.end()) return {};
  const ExprPtr disjunction = std::move(*split);
  others.erase(split);
  ExprList alternatives;
  for (const ExprPtr& each : disjunction->arguments) {
    alternatives.push_back(makeAnd({each, makeAnd(others)}));
    others.push_back(makeNot(makeCoalesce(each, makeOr({}))));
  }
  return alternatives;
}

class JoinSplitter {
 public:
  JoinSplitter(PlanNode& join, ExprList alternatives, ColumnTable& columns)
      : join_(join), alternatives_(std::move(alternatives)), columns_(columns) {}

  PlanPtr split() {
    using enum JoinKind;
    const JoinKind kind = join_.as<Join>()->kind;
    if (kind == Mark) return marked(0, join_.as<Join>()->mark);
    if (kind == Semi || kind == RightSemi) return matched(kind == Semi ? 0 : 1);
    if (kind == Anti || kind == RightAnti) return unmatched(kind == Anti ? 0 : 1);
    return united(kind);
  }

 private:
  /// Files are read again, as a join's keys then filter them. Other work is done once and kept.
  PlanPtr copyOfInput(size_t input, Renaming& renaming) {
    PlanPtr& plan = join_.inputs[input];
    const bool isRead = belowProjects(plan)->inputs.empty() && isRepeatable(*plan);
    if (!isRead) sharePlan(plan, "join input", columns_);
    return clonePlan(*plan, columns_, renaming);
  }

  /// Joins a plan that has the columns of one input with a copy of the other input.
  PlanPtr joinOther(JoinKind kind, PlanPtr plan, size_t input, const ExprPtr& alternative,
                    Renaming& renaming) {
    PlanPtr other = copyOfInput(1 - input, renaming);
    PlanPtr join = makeJoin(kind, std::move(plan), std::move(other),
                            conjunctsOf(rename(alternative, renaming)));
    if (input == 1 && mirrored(kind)) exchangeInputs(*join);
    return join;
  }

  PlanPtr marked(size_t input, ColumnId mark) {
    PlanPtr plan = join_.inputs[input];
    ExprList marks;
    for (const ExprPtr& alternative : alternatives_) {
      Renaming renaming;
      plan = joinOther(JoinKind::Mark, plan, input, alternative, renaming);
      plan->as<Join>()->mark = copyColumn(mark, columns_);
      marks.push_back(columns_.reference(plan->as<Join>()->mark));
    }
    return withProject(plan, {{mark, makeOr(marks)}});
  }

  PlanPtr matched(size_t input) {
    const ColumnId mark = columns_.add("matched", makeOr({})->type);
    return withFilter(marked(input, mark), {columns_.reference(mark)});
  }

  PlanPtr withoutMatches(PlanPtr plan, size_t input, Renaming& renaming) {
    for (const ExprPtr& alternative : alternatives_)
      plan = joinOther(JoinKind::Anti, plan, input, alternative, renaming);
    return plan;
  }

  PlanPtr unmatched(size_t input) {
    Renaming renaming;
    return withoutMatches(join_.inputs[input], input, renaming);
  }

  /// The unmatched rows of that input, with NULLs for the other.
  PlanPtr padded(size_t input, Renaming& renaming) {
    const PlanPtr plan = withoutMatches(copyOfInput(input, renaming), input, renaming);
    std::vector<ColumnId> nulls = outputsOf(*join_.inputs[1 - input]);
    for (ColumnId& id : nulls) id = renaming[id] = copyColumn(id, columns_);
    return withNulls(plan, nulls, columns_);
  }

  PlanPtr united(JoinKind kind) {
    SetOperation all{.columns = outputsOf(join_)};
    std::vector<PlanPtr> parts;
    Renaming renaming;
    const auto add = [&](PlanPtr part) {
      parts.push_back(std::move(part));
      for (ColumnId& id : all.inputColumns.emplace_back(all.columns)) id = renaming.at(id);
    };
    for (const ExprPtr& alternative : alternatives_)
      add(joinOther(JoinKind::Inner, copyOfInput(0, renaming), 0, alternative, renaming));
    for (size_t input = 0; input < 2; ++input) {
      if (padsInput(kind, 1 - input)) add(padded(input, renaming));
    }
    return makePlan(std::move(all), std::move(parts));
  }

  PlanNode& join_;
  const ExprList alternatives_;
  ColumnTable& columns_;
};

/// hqlc.morsel.small asks for tiny inputs to be treated as large ones are.
bool pays(PlanNode& join, Workspace& workspace) {
  if (workspace.session.settings.flag("hqlc.morsel.small")) return true;
  Cardinality cardinality(workspace);
  // What is read bounds the rows better than a guess at a filter does, and a guess that is too low
  // costs far more here than one that is too high.
  const double left = cardinality.rowsRead(*join.inputs[0]);
  const double right = cardinality.rowsRead(*join.inputs[1]);
  return right >= kFewestBuiltRows && left * right >= kFewestPairs;
}

}  // namespace

void splitOrJoins(Workspace& workspace) {
  bool changed = false;
  workspace.forEachNode([&](PlanPtr& node) {
    const auto* join = node->as<Join>();
    if (!join || join->kind == JoinKind::Single || join->markPredicate || mayVary(*node)) return;
    ExprList alternatives = exclusiveAlternatives(*node);
    if (alternatives.empty() || !pays(*node, workspace)) return;
    node = JoinSplitter(*node, std::move(alternatives), workspace.columns).split();
    changed = true;
  });
  if (changed) pruneColumns(workspace);
}

}  // namespace hqlc
