#pragma once

#include <cstddef>
#include <cstdint>

namespace hqlc {

/// Moves `values` cells that lie side by side to the places of those of `count` entries that are
/// not NULL.
void spreadOverNulls(char* cells, size_t width, const uint8_t* nulls, uint32_t count,
                     uint32_t values);

}  // namespace hqlc
