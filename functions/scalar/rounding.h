#pragma once

#include "common/values/decimal.h"
#include "functions/function.h"

namespace hqlc::functions {

enum class Rounding : uint8_t { HalfUp, HalfEven, Down, Floor, Ceiling };

/// With at most `places` digits after the point; a negative number of places rounds to tens or
/// more.
Decimal roundDecimal(Decimal number, int places, Rounding rounding);

/// The form of trunc that takes a number.
BoundFunction resolveTruncateNumber(const CallSite& call);

}  // namespace hqlc::functions
