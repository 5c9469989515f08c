#pragma once

#include "runtime/exec/run_sorter.h"
#include "runtime/exec/sorter.h"
#include "runtime/exec/window_stretch.h"
#include "runtime/formats/columnar/dictionary_encoder.h"

namespace hqlc {

/// Orders a window's rows where they lie in memory. Partitions are numbered as they appear, and
/// need no order among themselves, so only each one's rows are sorted. For one thread.
class PartitionSorter {
 public:
  /// The spec's keys are columns of the layout.
  PartitionSorter(const RowLayout& layout, const SortSpec& spec);

  /// The result lasts until the next call. Equal rows keep their order.
  WindowStretch sort(const std::vector<RowStore*>& stores);

 private:
  /// What the run sorter takes for a row.
  struct KeyedRow {
    StringRef orderKey;
    const char* row;
  };

  void add(std::span<const char* const> rows);
  /// Leaves the bytes of some of the spec's keys in the writer.
  void writeKeys(std::span<const char* const> rows, size_t first, size_t end);
  void hold(std::span<const RunSorter::Entry> partition);

  const RowLayout& layout_;
  const SortSpec& spec_;
  /// One for each key.
  std::vector<RowGatherer> gatherers_;
  SortKeyWriter writer_;
  DictionaryEncoder<StringRef> partitions_;
  RunSorter runSorter_;
  size_t count_ = 0;
  /// For each row as it came.
  Block keyedRows_;
  Block partitionNumbers_;
  Arena longKeys_;
  /// For each row in order.
  size_t held_ = 0;
  Block entries_;
  Block rows_;
  Block changes_;
};

}  // namespace hqlc
