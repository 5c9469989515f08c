#pragma once

#include "codegen/operators/translator.h"

namespace hqlc {

/// Whether only the row that `row_number()` makes 1 is wanted of each partition.
bool keepsOnlyFirstRows(const Window& window);

/// Runs such a window as a grouping that remembers each partition's best row, and sorts nothing.
void groupFirstRows(const Window& window, const Translation& at);

}  // namespace hqlc
