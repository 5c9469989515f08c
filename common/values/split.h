#pragma once

#include "common/memory.h"
#include "common/values/datum.h"

namespace hqlc {

/// The array of the pieces between a delimiter's occurrences, empty ones included.
Datum splitIntoArray(std::string_view text, char delimiter, Arena& arena);

}  // namespace hqlc
