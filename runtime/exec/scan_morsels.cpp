#include "runtime/exec/scan_morsels.h"

#include <algorithm>

#include "runtime/exec/cut_off.h"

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

void putBestFirst(std::vector<ScanMorsel>& splits, const CutOff& cutOff, uint32_t column) {
  const DataFile* file = nullptr;
  bool mayHaveNulls = true;
  for (ScanMorsel& each : splits) {
    if (std::exchange(file, each.file->data) != each.file->data)
      mayHaveNulls = file->summary(column).mayHaveNulls;
    each.earliest = cutOff.earliestIn(file->rangeIn(each.split, column), mayHaveNulls);
  }
  std::stable_sort(splits.begin(), splits.end(), [&](const ScanMorsel& a, const ScanMorsel& b) {
    return b.earliest &&
           (!a.earliest || cutOff.sortsAfter(b.earliest->datum(), a.earliest->datum()));
  });
}

}  // namespace

std::vector<ScanMorsel> cutMorsels(const ScanSpec& spec, size_t workers) {
  std::vector<ScanMorsel> splits = wantedSplits(spec);
  if (spec.rowsPerFile || spec.keepsSplitsWhole) return splits;
  if (spec.cutOff != nullptr) putBestFirst(splits, *spec.cutOff, spec.cutOffColumn);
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
