#pragma once

#include "runtime/exec/window.h"

namespace hqlc {

/// Evaluates a window over the morsels of a finished sorter. Partitions may be of any size.
std::unique_ptr<BatchSource::Cursor> mergedWindowCursor(const Sorter& sorter,
                                                        const WindowSpec& spec);

}  // namespace hqlc
