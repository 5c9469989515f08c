#pragma once

#include "functions/function.h"

namespace hqlc {

/// One part of a `matchpath` pattern. `A+` is an `A` and then a repeated `A`.
struct PathStep {
  /// The field of a marked row that tells whether the step's symbol holds for it.
  uint32_t symbolField = 0;
  /// Takes every following row for which the symbol holds, perhaps none, and gives none back.
  bool repeated = false;
};

/// The table function behind `matchpath`. Its argument is a partition as an array of marked rows:
/// structs with the input row in `rowField` and a BOOLEAN for each symbol. For each row at which
/// the steps match, it yields that row and the array of the rows matched.
FunctionPtr pathMatcher(const Type& partitionType, uint32_t rowField, std::vector<PathStep> steps);

}  // namespace hqlc
