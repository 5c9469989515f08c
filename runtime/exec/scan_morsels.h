#pragma once

#include "runtime/exec/table_scan.h"

namespace hqlc {

/// Consecutive splits of a file, or some rows of one split.
struct ScanMorsel {
  const ScanFile* file = nullptr;
  size_t split = 0;
  size_t endSplit = 0;
  /// Counted from the split's first. Nothing for all of them.
  std::optional<std::pair<uint64_t, uint64_t>> rows;
  /// Under a cut-off, the earliest key that it can hold, if that is known.
  std::optional<Value> earliest;
};

/// In row order, unless there is a cut-off. The last splits are cut into ever smaller pieces, so
/// that the workers finish together.
std::vector<ScanMorsel> cutMorsels(const ScanSpec& spec, size_t workers);

}  // namespace hqlc
