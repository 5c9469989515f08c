#pragma once

#include "runtime/exec/window.h"
#include "runtime/exec/window_stretch.h"

namespace hqlc {

/// Where a window's payload lies in its rows.
struct WindowColumns {
  const RowLayout* layout = nullptr;
  size_t first = 0;
};

/// One function on one thread. It is asked for each row of a partition in turn.
class WindowFunction {
 public:
  virtual ~WindowFunction() = default;
  /// For `count` rows of the stretch. The results may point into the rows or the arena.
  virtual void evaluate(const WindowStretch& stretch, size_t first, uint32_t count,
                        const VectorBuffer& results, Arena& arena) = 0;
};

/// Whether the function looks at no row but the current one.
bool streams(const WindowFunctionSpec& function);

std::unique_ptr<WindowFunction> makeWindowFunction(const WindowFunctionSpec& function,
                                                   const WindowSpec& window, WindowColumns columns);

}  // namespace hqlc
