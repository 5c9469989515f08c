#include "runtime/exec/scan_morsels.h"

#include <algorithm>

namespace hqlc {
namespace {

std::vector<ScanMorsel> wantedSplits(const ScanSpec& spec) {
  std::vector<ScanMorsel> morsels;
  for (const ScanFile& file : spec.files) {
    const size_t splits = file.data->splitCount();
    const size_t step = spec.rowsPerFile ? splits : 1;
    for (size_t split = 0; split < std::min(splits, file.mostSplits); split += step) {
      const auto middle =
          static_cast<uint64_t>(Int128{file.info->size} * (2 * split + step) / (2 * splits));
      if (file.begin <= middle && middle < file.end)
        morsels.push_back({&file, split, split + step});
    }
  }
  return morsels;
}

}  // namespace

std::vector<ScanMorsel> cutMorsels(const ScanSpec& spec, size_t workers) {
  std::vector<ScanMorsel> splits = wantedSplits(spec);
  if (spec.rowsPerFile || spec.keepsSplitsWhole) return splits;
  uint64_t rowsLeft = 0;
  for (const ScanMorsel& each : splits) rowsLeft += each.file->data->divisibility(each.split).rows;

  constexpr uint64_t kFewestRows = 8 * kBatchRows;
  std::vector<ScanMorsel> morsels;
  for (ScanMorsel& morsel : splits) {
    const auto [rows, fewestRows] = morsel.file->data->divisibility(morsel.split);
    const uint64_t fewest = std::max(fewestRows, kFewestRows);
    for (uint64_t first = 0;;) {
      const uint64_t share = std::max(rowsLeft / workers, fewest);
      const bool isLast = share >= rows - first || rows - first - share < fewest / 2;
      const uint64_t end = isLast ? rows : first + share;
      if (end - first != rows) morsel.rows = {first, end};
      morsels.push_back(morsel);
      rowsLeft -= end - first;
      first = end;
      if (isLast) break;
    }
  }
  return morsels;
}

}  // namespace hqlc
