#pragma once

#include "common/values/decimal.h"
#include "functions/function.h"

namespace hqlc::functions {

enum class Arithmetic : uint8_t { Add, Subtract, Multiply, Divide, Remainder, PositiveRemainder };

/// On two decimal types, with Hive's precision and scale for the result.
BoundFunction bindDecimalArithmetic(Arithmetic operation, const Type& left, const Type& right);

/// `dividend * 10^shift / divisor`, rounded half up; NULL if it does not fit or the divisor is
/// zero.
Datum divideDecimals(Int128 dividend, Int128 divisor, int shift, int precision);

/// The mean of `count` values of the type `input`, from their sum.
struct DecimalAverage {
  explicit DecimalAverage(const Type& input);
  Datum operator()(Int128 total, int64_t count) const {
    return divideDecimals(total, count, result.scale() - sum.scale(), result.precision());
  }

  Type sum;
  Type result;
};

}  // namespace hqlc::functions
