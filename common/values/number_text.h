#pragma once

#include "common/memory.h"
#include "common/values/datum.h"

// Numbers as CAST makes text of them, with no buffer between. Long text lies in the arena.
namespace hqlc {

StringRef integerText(int64_t value, Arena& arena);
/// For a scale of at most 8. The fraction ends in no zero.
StringRef decimalText(int64_t unscaled, int scale, Arena& arena);

}  // namespace hqlc
