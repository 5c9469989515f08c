#pragma once

#include "common/type.h"

namespace hqlc {

/// Whether a sum of such values can outgrow DECIMAL(38), and so be NULL. Ten thousand million
/// values of 28 digits cannot.
inline bool sumMayOverflow(const Type& term) {
  constexpr int kMostSafeDigits = 28;
  return term.precision() > kMostSafeDigits;
}

}  // namespace hqlc
