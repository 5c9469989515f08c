#pragma once

#include "runtime/exec/key_set.h"
#include "runtime/formats/file_format.h"

namespace hqlc {

class CutOff;

/// A test on some columns of a scan.
class RowTest {
 public:
  virtual ~RowTest() = default;
  /// Writes the rows that pass to `kept`, which may be the selection's own array, and counts them.
  virtual uint32_t select(size_t worker, const Batch& columns, Selection rows, uint32_t* kept) = 0;
};

/// Passes the rows whose only column, of the given width, may be in the set.
std::unique_ptr<RowTest> makeKeyTest(const KeySet& keys, size_t width);

struct ScanFile {
  const FileInfo* info = nullptr;
  const FileFormat* format = nullptr;
  const DataFile* data = nullptr;
  const std::vector<Value>* partitionValues = nullptr;
  /// Only the splits are read whose middle would lie in these bytes if all were of one size.
  uint64_t begin = 0;
  uint64_t end = UINT64_MAX;
  /// A sample reads only this many of the leading splits.
  size_t mostSplits = SIZE_MAX;
};

struct ScanSpec {
  struct Column {
    enum class Source : uint8_t { Data, PartitionKey, FileName, RowOffset, Field };

    Source source = Source::Data;
    uint32_t index = 0;
    Type type;
    /// For a Field: the places that lead to it, and which of these columns is its struct.
    std::vector<uint32_t> path;
    size_t whole = 0;
    /// If there are any, the only fields of a struct that are looked at.
    std::set<std::string> fields;
  };
  struct Filter {
    std::vector<size_t> columns;
    std::unique_ptr<RowTest> test;
    /// Only saves work later on, so it is dropped if it removes few rows.
    bool isOptional = false;
  };

  std::vector<ScanFile> files;
  /// The first `outputs` are yielded; the rest serve filters.
  std::vector<Column> columns;
  size_t outputs = 0;
  /// Outputs whose combination of codes (see code_combiner.h) is yielded too, as a last column.
  std::vector<size_t> combined;
  std::vector<Filter> filters;
  std::vector<ColumnRange> ranges;
  std::optional<uint64_t> rowsPerFile;
  /// If set, splits come in the order of their best value of this column of the table, and those
  /// beyond the cut-off are left out.
  const CutOff* cutOff = nullptr;
  uint32_t cutOffColumn = 0;
  /// Whether an operator above counts on each morsel being a split.
  bool keepsSplitsWhole = false;
  double estimatedRows = 0;
};

/// Reads files a split at a time. Filters run most selective first, once for each entry of a
/// dictionary, and a column is decoded only for the rows that are left when it is needed.
std::unique_ptr<BatchSource> scanTable(ScanSpec spec);

}  // namespace hqlc
