#include <cmath>

#include "functions/aggregates/histogram.h"
#include "functions/coercion.h"
#include "functions/framework/definitions.h"

namespace hqlc::functions {
namespace {

/// One fraction or an array of them; the result has the same shape.
struct Fractions {
  Fractions(const CallSite& call, bool takesEnds) : type(TypeKind::Double) {
    if (call.types[1].is(TypeKind::Array)) type = Type::array(type);
    const Value given = constantAs(call, 1, type);
    if (given.isNull()) return;
    if (!type.is(TypeKind::Array)) values.push_back(given.datum().as<double>());
    for (uint32_t i = 0; type.is(TypeKind::Array) && i < NestedView(given.datum()).size(); ++i) {
      const Datum element = NestedView(given.datum()).at(i, Physical::Double);
      values.push_back(element.isNull ? NAN : element.as<double>());
    }
    for (const double value : values) {
      if (!(takesEnds ? value >= 0 && value <= 1 : value > 0 && value < 1))
        reject(0, "'{}' needs fractions {}between 0 and 1, not {}", call.name,
               takesEnds ? "" : "strictly ", value);
    }
  }

  template <typename Quantile>
  Datum apply(Arena& arena, Quantile quantile) const {
    if (values.empty()) return {};
    if (!type.is(TypeKind::Array)) return Datum::of(quantile(values[0]));
    NestedBuilder builder;
    for (const double value : values) builder.add(Datum::of(quantile(value)), Physical::Double);
    return builder.finish(arena);
  }

  Type type;
  std::vector<double> values;
};

struct ExactPercentile {
  using State = ArenaVector<int64_t>;

  void update(State& state, const Datum* arguments, Arena& arena) const {
    if (!arguments[0].isNull) state.push(arguments[0].as<int64_t>(), arena);
  }
  Datum finish(State& state, Arena& arena) const {
    if (state.empty()) return {};
    return fractions.apply(arena, [&](double fraction) {
      const double place = (state.size() - 1) * fraction;
      const double below = std::floor(place);
      int64_t* lower = state.begin() + static_cast<size_t>(below);
      std::nth_element(state.begin(), lower, state.end());
      const int64_t higher = place == below ? *lower : *std::min_element(lower + 1, state.end());
      if (higher == *lower) return static_cast<double>(higher);
      return (below + 1 - place) * static_cast<double>(*lower) +
             (place - below) * static_cast<double>(higher);
    });
  }

  Fractions fractions;
};

BoundFunction resolvePercentile(const CallSite& call) {
  requireCount(call, 2);
  if (!isImplicitlyConvertible(call.types[0], TypeKind::BigInt))
    rejectArgument(call, 0, "an integer (percentile_approx takes any number)");
  const Fractions fractions(call, /*takesEnds=*/true);
  return bindAggregate({TypeKind::BigInt, call.types[1]}, fractions.type,
                       ExactPercentile{fractions});
}

struct Binning {
  using State = Histogram;

  void update(State& state, const Datum* arguments, Arena& arena) const {
    if (!arguments[0].isNull) state.add(arguments[0].as<double>(), mostBins, arena);
  }

  uint32_t mostBins;
};

double quantileOf(const ArenaVector<Histogram::Bin>& bins, double fraction) {
  double total = 0;
  for (const Histogram::Bin& bin : bins) total += bin.height;
  double before = 0;
  size_t i = 0;
  for (; i + 1 < bins.size() && (before + bins[i].height) / total < fraction; ++i)
    before += bins[i].height;
  if (i == 0) return bins[0].center;
  return bins[i - 1].center +
         (fraction * total - before) * (bins[i].center - bins[i - 1].center) / bins[i].height;
}

struct ApproximatePercentile : Binning {
  Datum finish(State& state, Arena& arena) const {
    const auto& bins = state.bins(mostBins);
    return bins.empty() ? Datum() : fractions.apply(arena, [&](double fraction) {
      return quantileOf(bins, fraction);
    });
  }

  Fractions fractions;
};

struct NumericHistogram : Binning {
  Datum finish(State& state, Arena& arena) const {
    NestedBuilder array;
    NestedBuilder pair;
    for (const Histogram::Bin& bin : state.bins(mostBins)) {
      pair.add(Datum::of(bin.center), Physical::Double);
      pair.add(Datum::of(bin.height), Physical::Double);
      array.add(pair.finish(arena), Physical::Bytes);
    }
    return array.size() == 0 ? Datum() : array.finish(arena);
  }
};

std::vector<Type> histogramParameters(const CallSite& call) {
  requireMeasurable(call, 0);
  if (call.types[0].isText()) rejectArgument(call, 0, "a number");
  std::vector<Type> parameters = call.types;
  parameters[0] = TypeKind::Double;
  return parameters;
}

uint32_t binCount(const CallSite& call, size_t index) {
  const int64_t count = constantInteger(call, index);
  if (count < 2) reject(0, "'{}' needs at least 2 bins, not {}", call.name, count);
  return static_cast<uint32_t>(std::min<int64_t>(count, INT32_MAX));
}

BoundFunction resolveApproximatePercentile(const CallSite& call) {
  requireCount(call, 2, 3);
  const ApproximatePercentile logic = {{call.types.size() == 3 ? binCount(call, 2) : 10'000},
                                       Fractions(call, /*takesEnds=*/false)};
  return bindAggregate(histogramParameters(call), logic.fractions.type, logic);
}

BoundFunction resolveHistogram(const CallSite& call) {
  requireCount(call, 2);
  const Type bin = Type::structOf({{"x", TypeKind::Double}, {"y", TypeKind::Double}});
  return bindAggregate(histogramParameters(call), Type::array(bin),
                       NumericHistogram{{binCount(call, 1)}});
}

constexpr FunctionDef kFunctions[] = {
    aggregate(resolvePercentile, "percentile(n, fraction | array)",
              "Exact percentiles of integers, interpolated between neighbours.",
              {"SELECT percentile(x, 0.5) FROM (SELECT explode(array(1, 2, 5, 9)) AS x) t", "3.5"}),
    aggregate(resolveApproximatePercentile, "percentile_approx(x, fraction | array [, bins])",
              "Percentiles estimated from a histogram, of 10,000 bins by default.",
              {"SELECT percentile_approx(x, 0.5) FROM (SELECT explode(array(1, 2, 5, 9)) AS x) t",
               "2.0"}),
    aggregate(resolveHistogram, "histogram_numeric(x, bins)",
              "The centre x and height y of each bin.",
              {"SELECT histogram_numeric(x, 2) FROM (SELECT explode(array(1, 2, 9)) AS x) t",
               R"([{"x":1.5,"y":2.0},{"x":9.0,"y":1.0}])"}),
};

}  // namespace

extern const FunctionTable kPercentileFunctions = kFunctions;

}  // namespace hqlc::functions
