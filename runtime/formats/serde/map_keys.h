#pragma once

#include "common/values/nested.h"

namespace hqlc {

enum class RepeatedKey : uint8_t { FirstWins, LastWins };

/// The same map with each key once, where it first stood.
Datum withUniqueKeys(const Datum& map, RepeatedKey rule, Arena& arena);

}  // namespace hqlc
