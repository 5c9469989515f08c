#pragma once

#include "analyzer/binder/bound_query.h"
#include "driver/client.h"

namespace hqlc {

/// Call it before the plan is optimised.
ResultSchema resultSchemaOf(const BoundQuery& query, const Settings& settings);

}  // namespace hqlc
