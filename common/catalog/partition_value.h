#pragma once

#include "common/values/value.h"

namespace hqlc {

/// What queries see of a partition key of this type, from the text that the metastore keeps. Hive
/// shows the default partition's name in a text column, and NULL in any other.
Value partitionValue(const Type& type, const std::string& text);

}  // namespace hqlc
