#pragma once

#include <algorithm>

#include "common/catalog/records.h"

namespace hqlc {

/// The same names and types in the same order; comments do not count.
inline bool haveSameColumns(const std::vector<Column>& a, const std::vector<Column>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Column& x, const Column& y) {
    return x.name == y.name && x.type == y.type;
  });
}

}  // namespace hqlc
