#pragma once

#include <string>

#include "common/type.h"
#include "common/values/datum.h"

namespace hqlc::cli {

/// Strict JSON, which Hive's own text for nested values is not: map keys, NaN and the infinities
/// are strings, and BINARY is Base64.
void appendJsonValue(std::string& out, const Type& type, const Datum& value);

}  // namespace hqlc::cli
