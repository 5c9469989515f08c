// Variances and regressions. Their updates follow Hive's order of operations, to agree in the last
// digit.
#include <cmath>

#include "functions/aggregates/aggregate.h"
#include "functions/framework/definitions.h"
#include "functions/framework/signature.h"
#include "functions/operators/decimal_arithmetic.h"

namespace hqlc::functions {
namespace {

struct Variance {
  struct State {
    double count = 0;
    double sum = 0;
    /// The sum of squared distances from the mean.
    double squares = 0;
  };

  void update(State& state, const Datum* arguments, Arena&) const {
    if (arguments[0].isNull) return;
    const auto value = arguments[0].as<double>();
    state.sum += value;
    if (++state.count == 1) return;
    const double spread = state.count * value - state.sum;
    state.squares += spread * spread / (state.count * (state.count - 1));
  }
  void merge(State& state, const State& other) const {
    if (other.count == 0) return;
    if (state.count == 0) return void(state = other);
    const double spread = other.count / state.count * state.sum - other.sum;
    state.squares +=
        other.squares + state.count / other.count / (state.count + other.count) * spread * spread;
    state.count += other.count;
    state.sum += other.sum;
  }
  Datum finish(State& state, Arena&) const {
    const double divisor = state.count - (ofSample ? 1 : 0);
    if (divisor <= 0) return {};
    return Datum::of(takesRoot ? std::sqrt(state.squares / divisor) : state.squares / divisor);
  }

  bool ofSample;
  bool takesRoot;
};

void requireMeasurables(const CallSite& call, size_t count, bool takesText) {
  requireCount(call, count);
  for (size_t i = 0; i < count; ++i) {
    requireMeasurable(call, i);
    if (!takesText && call.types[i].isText()) rejectArgument(call, i, "a number");
  }
}

template <bool kOfSample, bool kTakesRoot>
BoundFunction resolveVariance(const CallSite& call) {
  requireMeasurables(call, 1, true);
  return bindAggregate({TypeKind::Double}, TypeKind::Double, Variance{kOfSample, kTakesRoot});
}

/// Of the pairs (y, x) in which neither is NULL. The last three are sums of products of distances
/// from the means.
struct Moments {
  double count = 0;
  double meanX = 0;
  double meanY = 0;
  double xx = 0;
  double yy = 0;
  double xy = 0;
};

struct Regression {
  using State = Moments;

  void update(State& state, const Datum* arguments, Arena&) const {
    if (arguments[0].isNull || arguments[1].isNull) return;
    const auto y = arguments[0].as<double>();
    const auto x = arguments[1].as<double>();
    const double deltaX = x - state.meanX;
    const double deltaY = y - state.meanY;
    ++state.count;
    state.meanX += deltaX / state.count;
    state.meanY += deltaY / state.count;
    state.xy += deltaX * (y - state.meanY);
    state.xx += deltaX * (x - state.meanX);
    state.yy += deltaY * (y - state.meanY);
  }
  void merge(State& state, const State& other) const {
    if (other.count == 0) return;
    if (state.count == 0) return void(state = other);
    const double count = state.count + other.count;
    const double deltaX = state.meanX - other.meanX;
    const double deltaY = state.meanY - other.meanY;
    const double weight = state.count * other.count / count;
    state.meanX = (state.meanX * state.count + other.meanX * other.count) / count;
    state.meanY = (state.meanY * state.count + other.meanY * other.count) / count;
    state.xx += other.xx + deltaX * deltaX * weight;
    state.yy += other.yy + deltaY * deltaY * weight;
    state.xy += other.xy + deltaX * deltaY * weight;
    state.count = count;
  }
  Datum finish(State& state, Arena&) const { return result(state); }

  Datum (*result)(const Moments&);
};

Datum onlyIf(bool defined, double value) { return defined ? Datum::of(value) : Datum(); }

Datum pairCount(const Moments& m) { return Datum::of(static_cast<int64_t>(m.count)); }
Datum populationCovariance(const Moments& m) { return onlyIf(m.count > 0, m.xy / m.count); }
Datum sampleCovariance(const Moments& m) { return onlyIf(m.count > 1, m.xy / (m.count - 1)); }
Datum correlation(const Moments& m) {
  return onlyIf(m.xx != 0 && m.yy != 0, m.xy / std::sqrt(m.xx) / std::sqrt(m.yy));
}
Datum slope(const Moments& m) { return onlyIf(m.xx != 0, m.xy / m.xx); }
Datum intercept(const Moments& m) { return onlyIf(m.xx != 0, m.meanY - m.xy / m.xx * m.meanX); }
Datum determination(const Moments& m) {
  return onlyIf(m.xx != 0, m.yy == 0 ? 1 : m.xy * m.xy / m.yy / m.xx);
}
template <double Moments::* kSum>
Datum sumOfProducts(const Moments& m) {
  return onlyIf(m.count > 0, m.*kSum);
}

template <auto Result, TypeKind kType = TypeKind::Double>
BoundFunction resolveRegression(const CallSite& call) {
  requireMeasurables(call, 2, false);
  return bindAggregate(allAs(call, TypeKind::Double), kType, Regression{Result});
}

/// The mean of one side of the pairs, of the type that avg would give.
struct PairedMean {
  struct State {
    int64_t count = 0;
    double sum = 0;
    Int128 unscaledSum = 0;
    bool overflowed = false;
  };

  void update(State& state, const Datum* arguments, Arena&) const {
    if (arguments[0].isNull || arguments[1].isNull) return;
    const Datum& value = arguments[side];
    merge(state, decimal ? State{1, 0, integerOf(value, physical)} : State{1, value.as<double>()});
  }
  void merge(State& state, const State& other) const {
    state.count += other.count;
    state.sum += other.sum;
    state.unscaledSum += other.unscaledSum;
    state.overflowed |= other.overflowed || !fitsPrecision(state.unscaledSum, Type::kMaxPrecision);
  }
  Datum finish(State& state, Arena&) const {
    if (state.count == 0 || state.overflowed) return {};
    return decimal ? (*decimal)(state.unscaledSum, state.count)
                   : Datum::of(state.sum / static_cast<double>(state.count));
  }

  size_t side;
  Physical physical;
  std::optional<DecimalAverage> decimal;
};

template <size_t kSide>
BoundFunction resolvePairedMean(const CallSite& call) {
  requireMeasurables(call, 2, false);
  std::vector<Type> parameters = call.types;
  PairedMean mean = {kSide, parameters[kSide].physical()};
  if (parameters[kSide].is(TypeKind::Decimal)) {
    mean.decimal.emplace(parameters[kSide]);
  } else {
    parameters[kSide] = TypeKind::Double;
  }
  return bindAggregate(parameters, mean.decimal ? mean.decimal->result : TypeKind::Double, mean);
}

#define OF_VALUES " FROM (SELECT explode(array(1, 5)) AS x) t"
#define OF_PAIRS "(y, x) FROM (SELECT stack(2, 1, 3, 3, 7) AS (x, y)) t"

constexpr FunctionDef kFunctions[] = {
    aggregate(resolveVariance<false, false>, "var_pop(x)", "The population variance.",
              {"SELECT var_pop(x)" OF_VALUES, "4.0"}),
    aggregate(resolveVariance<true, false>, "var_samp(x)",
              "The sample variance; NULL for one value.", {"SELECT var_samp(x)" OF_VALUES, "8.0"}),
    aggregate(resolveVariance<false, true>, "stddev_pop(x)", "The population standard deviation.",
              {"SELECT stddev_pop(x)" OF_VALUES, "2.0"}),
    aggregate(resolveVariance<true, true>, "stddev_samp(x)",
              "The sample standard deviation; NULL for one value.",
              {"SELECT stddev_samp(x)" OF_VALUES, "2.8284271247461903"}),
    aggregate(resolveRegression<populationCovariance>, "covar_pop(y, x)",
              "The population covariance.", {"SELECT covar_pop" OF_PAIRS, "2.0"}),
    aggregate(resolveRegression<sampleCovariance>, "covar_samp(y, x)", "The sample covariance.",
              {"SELECT covar_samp" OF_PAIRS, "4.0"}),
    aggregate(
        resolveRegression<correlation>, "corr(y, x)",
        "Pearson's correlation; NULL if either side is constant.",
        {"SELECT round(corr(y, x), 6) FROM (SELECT stack(2, 1, 3, 3, 7) AS (x, y)) t", "1.0"}),
    aggregate(resolveRegression<slope>, "regr_slope(y, x)", "The slope of the least-squares line.",
              {"SELECT regr_slope" OF_PAIRS, "2.0"}),
    aggregate(resolveRegression<intercept>, "regr_intercept(y, x)", "Where that line meets x = 0.",
              {"SELECT regr_intercept" OF_PAIRS, "1.0"}),
    aggregate(resolveRegression<determination>, "regr_r2(y, x)",
              "The coefficient of determination.", {"SELECT regr_r2" OF_PAIRS, "1.0"}),
    aggregate(resolveRegression<pairCount, TypeKind::BigInt>, "regr_count(y, x)",
              "The number of pairs with no NULL.", {"SELECT regr_count" OF_PAIRS, "2"}),
    aggregate(resolvePairedMean<1>, "regr_avgx(y, x)", "The mean of x in those pairs.",
              {"SELECT regr_avgx" OF_PAIRS, "2.0"}),
    aggregate(resolvePairedMean<0>, "regr_avgy(y, x)", "The mean of y in those pairs.",
              {"SELECT regr_avgy" OF_PAIRS, "5.0"}),
    aggregate(resolveRegression<sumOfProducts<&Moments::xx>>, "regr_sxx(y, x)",
              "The sum of squared distances of x from its mean.",
              {"SELECT regr_sxx" OF_PAIRS, "2.0"}),
    aggregate(resolveRegression<sumOfProducts<&Moments::yy>>, "regr_syy(y, x)",
              "The sum of squared distances of y from its mean.",
              {"SELECT regr_syy" OF_PAIRS, "8.0"}),
    aggregate(resolveRegression<sumOfProducts<&Moments::xy>>, "regr_sxy(y, x)",
              "The sum of products of both distances.", {"SELECT regr_sxy" OF_PAIRS, "4.0"}),
};

}  // namespace

extern const FunctionTable kStatisticsFunctions = kFunctions;

}  // namespace hqlc::functions
