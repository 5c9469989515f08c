#include "common/values/parse.h"
#include "functions/aggregates/aggregate.h"
#include "functions/framework/definitions.h"
#include "functions/operators/decimal_arithmetic.h"

namespace hqlc::functions {
namespace {

BoundFunction resolveCount(const CallSite& call) {
  return bindIntrinsic(Intrinsic::Count, call.types, TypeKind::BigInt);
}

/// Hive takes text that is not a number for zero here, though CAST makes it NULL.
struct TextSum {
  struct State {
    double sum = 0;
    double count = 0;
  };

  void update(State& state, const Datum* arguments, Arena&) const {
    if (!arguments[0].isNull) merge(state, {parseDouble(arguments[0].bytes()).value_or(0), 1});
  }
  void merge(State& state, const State& other) const {
    state.sum += other.sum;
    state.count += other.count;
  }
  Datum finish(State& state, Arena&) const {
    return state.count == 0 ? Datum() : Datum::of(isMean ? state.sum / state.count : state.sum);
  }

  bool isMean;
};

BoundFunction resolveSum(const CallSite& call) {
  requireCount(call, 1);
  requireMeasurable(call, 0);
  const Type& input = call.types[0];
  if (input.isText()) return bindAggregate({input}, TypeKind::Double, TextSum{false});
  if (input.is(TypeKind::Decimal))
    return bindIntrinsic(Intrinsic::Sum, {input}, DecimalAverage(input).sum);
  const Type type = input.isInteger() ? TypeKind::BigInt : TypeKind::Double;
  return bindIntrinsic(Intrinsic::Sum, {type}, type);
}

BoundFunction bindDecimalAverage(const Type& input) {
  const DecimalAverage average(input);
  BoundFunction function = bindScalar({input}, average.result, [average](const Datum* totals) {
    return average(integerOf(totals[0], average.sum.physical()), totals[1].as<int64_t>());
  });
  function.sumType = average.sum;
  return function;
}

template <typename Sum>
BoundFunction bindDoubleAverage(const Type& sumType) {
  BoundFunction function = bindScalar({sumType}, TypeKind::Double, [](const Datum* totals) {
    const auto count = static_cast<double>(totals[1].as<int64_t>());
    return count == 0 ? Datum() : Datum::of(static_cast<double>(totals[0].as<Sum>()) / count);
  });
  function.sumType = sumType;
  return function;
}

BoundFunction resolveAverage(const CallSite& call) {
  requireCount(call, 1);
  requireMeasurable(call, 0);
  const Type& input = call.types[0];
  if (input.isText()) return bindAggregate({input}, TypeKind::Double, TextSum{true});
  // Hive sums integers as doubles. The narrow ones cannot overflow a BIGINT, which adds faster.
  BoundFunction function = input.is(TypeKind::Decimal) ? bindDecimalAverage(input)
                           : input.isInteger() && !input.is(TypeKind::BigInt)
                               ? bindDoubleAverage<int64_t>(TypeKind::BigInt)
                               : bindDoubleAverage<double>(TypeKind::Double);
  function.intrinsic = Intrinsic::Average;
  return function;
}

bool isOrdered(const Type& type) {
  if (type.is(TypeKind::Map) || type.is(TypeKind::Union)) return false;
  return !type.isNested() || std::all_of(type.fields().begin(), type.fields().end(),
                                         [](const Field& field) { return isOrdered(field.type); });
}

/// The sort order, except that a NULL member counts as `nullSign` says.
int compareMembers(const Type& type, const Datum& a, const Datum& b, int nullSign) {
  if (a.isNull != b.isNull) return a.isNull ? nullSign : -nullSign;
  if (a.isNull || !type.isNested()) return compareValues(type, a, b);
  const NestedView left(a);
  const NestedView right(b);
  for (uint32_t i = 0; i < std::min(left.size(), right.size()); ++i) {
    const Type& member = memberType(type, left, i);
    if (const int order = compareMembers(member, left.at(i, member), right.at(i, member), nullSign))
      return order;
  }
  return static_cast<int>(left.size() - right.size());
}

/// The least or greatest array or struct. For both, a NULL member loses.
struct NestedExtreme {
  struct State {
    Datum best;
    char* buffer = nullptr;
    size_t capacity = 0;
  };

  void update(State& state, const Datum* arguments, Arena& arena) const {
    if (arguments[0].isNull) return;
    if (!state.best.isNull && sign * compareMembers(type, arguments[0], state.best, -sign) <= 0)
      return;
    const std::string_view bytes = arguments[0].bytes();
    if (bytes.size() > state.capacity) {
      state.capacity = std::max(bytes.size(), 2 * state.capacity);
      state.buffer = arena.allocate(state.capacity);
    }
    state.best = Datum::ofBytes({state.buffer, bytes.copy(state.buffer, bytes.size())});
  }
  Datum finish(State& state, Arena& arena) const {
    return keep(state.best, Physical::Bytes, arena);
  }

  Type type;
  int sign;
};

template <Intrinsic kIntrinsic>
BoundFunction resolveExtreme(const CallSite& call) {
  requireCount(call, 1);
  const Type& type = call.types[0];
  if (!isOrdered(type)) rejectArgument(call, 0, "free of maps and unions, which have no order");
  if (!type.isNested()) return bindIntrinsic(kIntrinsic, {type}, type);
  return bindAggregate({type}, type, NestedExtreme{type, kIntrinsic == Intrinsic::Max ? 1 : -1});
}

constexpr FunctionDef kFunctions[] = {
    aggregate(resolveCount, "count(* | [DISTINCT] x, ...)",
              "The number of rows, or of those in which no argument is NULL.",
              {"SELECT count(*), count(x) FROM (SELECT explode(array(1, NULL)) AS x) t", "2\t1"}),
    aggregate(resolveSum, "sum(x)", "The sum; NULL if there are no values.",
              {"SELECT sum(x) FROM (SELECT explode(array(1, 2, 6)) AS x) t", "9"}),
    aggregate(resolveAverage, "avg(x)", "The mean; a DECIMAL gains four digits.",
              {"SELECT avg(x) FROM (SELECT explode(array(1, 2, 6)) AS x) t", "3.0"}),
    aggregate(resolveExtreme<Intrinsic::Min>, "min(x)", "The least value.",
              {"SELECT min(x) FROM (SELECT explode(array(1, 2, 6)) AS x) t", "1"}),
    aggregate(resolveExtreme<Intrinsic::Max>, "max(x)", "The greatest value.",
              {"SELECT max(x) FROM (SELECT explode(array(1, 2, 6)) AS x) t", "6"}),
};

}  // namespace

extern const FunctionTable kBasicAggregateFunctions = kFunctions;

}  // namespace hqlc::functions
