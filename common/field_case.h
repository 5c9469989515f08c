#pragma once

#include "common/type.h"

namespace hqlc {

/// The type with the names of its struct fields, at any depth, in lower case, as they are once Hive
/// has copied a value.
Type withLowerCaseFields(const Type& type);

}  // namespace hqlc
