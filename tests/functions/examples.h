#pragma once

#include <string>

#include "functions/registry.h"

namespace hqlc {

inline bool isQuery(const FunctionExample& example) { return example.sql.starts_with("SELECT "); }

}  // namespace hqlc
