#pragma once

#include "analyzer/binder/binder.h"

namespace hqlc {

/// Hive writes a folded DECIMAL constant back as a literal, which has no zeros at its end. So a
/// query prints CAST(1 AS DECIMAL(10,2)) as 1. Tables and views keep the declared type.
BoundQuery withFoldedDecimals(BoundQuery bound, const BindContext& context);

}  // namespace hqlc
