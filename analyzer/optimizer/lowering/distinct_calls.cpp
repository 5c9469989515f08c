#include <algorithm>

#include "analyzer/optimizer/lowering/lowering.h"
#include "analyzer/optimizer/support/aggregate_tools.h"

// The first aggregate groups by the keys and the DISTINCT arguments, which removes duplicates; the
// second makes the calls. If that cannot serve every call, an Expand first gives each row one copy,
// in a lane of its own, for each list of DISTINCT arguments and one for the other calls.
namespace hqlc {
namespace {

class DistinctLowering {
 public:
  DistinctLowering(const PlanNode& node, Workspace& workspace)
      : aggregate_(*node.as<Aggregate>()),
        input_(node.inputs[0]),
        workspace_(workspace),
        columns_(workspace.columns) {}

  PlanPtr lower() {
    for (const Assignment& key : aggregate_.keys) {
      steps_.second.keys.push_back({key.id, group(key.expr)});
    }
    steps_.second.groupsOfEmptyInput = aggregate_.groupsOfEmptyInput;
    planLanes();
    for (const AggregateCall& call : aggregate_.calls) {
      if (call.distinct) {
        addDistinctCall(call);
      } else {
        addPlainCall(call);
      }
    }
    return steps_.finish(makePlan(std::move(steps_.first), {input_}));
  }

 private:
  /// Constants stay in the call: some functions must see them.
  static ExprList groupedArguments(const AggregateCall& call) {
    ExprList arguments = call.arguments;
    if (arguments.size() > 1) extractIf(arguments, isLiteral);
    return arguments.empty() ? call.arguments : arguments;
  }

  size_t laneOf(const AggregateCall& call) const {
    const ExprList arguments = groupedArguments(call);
    const auto same = [&](const ExprList& lane) { return sameExprs(lane, arguments); };
    return std::find_if(lanes_.begin(), lanes_.end(), same) - lanes_.begin();
  }

  void planLanes() {
    for (const AggregateCall& call : aggregate_.calls) {
      if (call.distinct && laneOf(call) == lanes_.size()) lanes_.push_back(groupedArguments(call));
    }
    const auto needsLane = [&](const AggregateCall& call) {
      return !call.distinct && !isSplittable(call);
    };
    if (std::any_of(aggregate_.calls.begin(), aggregate_.calls.end(), needsLane)) {
      lanes_.emplace_back();
    }
    if (lanes_.size() > 1) expandIntoLanes();
  }

  void expandIntoLanes() {
    for (const ExprList& lane : lanes_) {
      for (const ExprPtr& argument : lane) arguments_.add(argument);
    }
    Expand expand;
    for (const ExprPtr& argument : arguments_.list()) {
      expand.columns.push_back(columns_.add("argument", argument->type));
    }
    expanded_ = expand.columns;
    lane_ = columns_.reference(expand.columns.emplace_back(columns_.add("lane", TypeKind::Int)));
    for (size_t i = 0; i < lanes_.size(); ++i) {
      const ExprSet own(lanes_[i]);
      ExprList& values = expand.alternatives.emplace_back();
      for (const ExprPtr& argument : arguments_.list()) {
        values.push_back(own.contains(*argument) ? argument : makeNull(argument->type));
      }
      values.push_back(laneNumber(i));
    }
    input_ = makePlan(std::move(expand), {input_});
    group(lane_);
  }

  static ExprPtr laneNumber(size_t lane) {
    return makeLiteral(Value::ofInt(static_cast<int32_t>(lane)));
  }

  static void restrictToLane(AggregateCall& call, const ExprPtr& column, size_t lane) {
    const ExprPtr inLane = makeCompare(CompareOp::Equal, column, laneNumber(lane));
    call.filter = call.filter ? makeAnd({inLane, call.filter}) : inLane;
  }

  ExprPtr group(const ExprPtr& expr) {
    return columns_.reference(addKey(steps_.first, expr, columns_));
  }

  void addDistinctCall(AggregateCall call) {
    const size_t lane = laneOf(call);
    const ExprSet own(lanes_[lane]);
    for (ExprPtr& argument : call.arguments) {
      if (!own.contains(*argument)) continue;
      argument =
          group(lane_ ? columns_.reference(expanded_[*arguments_.find(*argument)]) : argument);
    }
    if (call.filter) {
      AggregateCall passing{.function = workspace_.builtin("count"), .filter = call.filter};
      const ColumnId count = addCall(steps_.first, std::move(passing), "passing", columns_);
      call.filter = makeCompare(CompareOp::Greater, columns_.reference(count),
                                makeLiteral(Value::ofBigInt(0)));
    }
    if (lane_) restrictToLane(call, group(lane_), lane);
    call.distinct = false;
    steps_.second.calls.push_back(std::move(call));
  }

  /// Calls that can be split ride along in any lane. The others are finished by the first step.
  void addPlainCall(AggregateCall call) {
    if (lane_) restrictToLane(call, lane_, lanes_.size() - 1);
    if (isSplittable(call)) return steps_.split(call, workspace_);
    const ExprPtr result = columns_.reference(addCall(steps_.first, call, "part", columns_));
    steps_.results.push_back({call.id, makeCoalesce(pick(result), resultOfNoRows(call))});
  }

  /// The one value that a group has in the last lane. Not every type has a maximum.
  ExprPtr pick(const ExprPtr& value) {
    AggregateCall collect{.function = workspace_.builtin("collect_list", {value->type}),
                          .arguments = {value}};
    restrictToLane(collect, group(lane_), lanes_.size() - 1);
    const ExprPtr list = columns_.reference(addCall(steps_.second, collect, "whole", columns_));
    return makeCall(workspace_.builtin("[]", {list->type, TypeKind::Int}),
                    {list, makeLiteral(Value::ofInt(0))});
  }

  const Aggregate& aggregate_;
  PlanPtr input_;
  Workspace& workspace_;
  ColumnTable& columns_;
  SplitAggregate steps_;
  /// The DISTINCT arguments of each lane.
  std::vector<ExprList> lanes_;
  /// If there is an Expand: the column with the lane's number, and a column for each argument.
  ExprPtr lane_;
  ExprSet arguments_;
  std::vector<ColumnId> expanded_;
};

/// Arguments are told apart by what they compute, so those that vary need a column first.
void computeVaryingValues(PlanNode& node, ColumnTable& columns) {
  std::vector<Assignment> values;
  forEachExpr(node, [&](ExprPtr& expr) {
    if (!isDeterministic(*expr)) expr = columns.reference(assignColumn(expr, values, columns));
  });
  node.inputs[0] = withProject(node.inputs[0], std::move(values));
}

}  // namespace

void lowerDistinctCalls(Workspace& workspace) {
  workspace.forEachNode([&](PlanPtr& node) {
    auto* aggregate = node->as<Aggregate>();
    if (!aggregate) return;
    bool hasDistinct = false;
    for (AggregateCall& call : aggregate->calls) {
      const Intrinsic intrinsic = call.function->intrinsic;
      if (intrinsic == Intrinsic::Min || intrinsic == Intrinsic::Max) call.distinct = false;
      hasDistinct = hasDistinct || call.distinct;
    }
    if (!hasDistinct) return;
    computeVaryingValues(*node, workspace.columns);
    node = DistinctLowering(*node, workspace).lower();
  });
}

}  // namespace hqlc
