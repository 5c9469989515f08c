#pragma once

#include "runtime/exec/window_functions.h"

namespace hqlc {

/// Turns stretches of sorted rows into batches of the passed columns and the functions' results.
class WindowEvaluator {
 public:
  WindowEvaluator(WindowColumns columns, const WindowSpec& spec);

  /// Whether no function looks past the current row, so that a stretch may end anywhere.
  bool streams() const { return streams_; }
  /// The stretch follows the last one, and stays valid until `next` gives null.
  void start(WindowStretch stretch);
  const Batch* next();

 private:
  RowGatherer gatherer_;
  bool streams_;
  std::vector<std::unique_ptr<WindowFunction>> functions_;
  std::vector<VectorBuffer> results_;
  Arena arena_;
  WindowStretch stretch_;
  size_t done_ = 0;
};

}  // namespace hqlc
