#pragma once

#include "runtime/formats/columnar/statistics.h"
#include "runtime/formats/file_format.h"
#include "runtime/formats/input_file.h"

// What the readers of Parquet and ORC share. Each column keeps its own place in the file and
// catches up only when it is asked for rows, so what no selected row touches is never read.
namespace hqlc {

/// Deeper types in a file are refused, since reading them recurses.
constexpr int kMaxFileTypeDepth = 200;

/// The rows of a batch, numbered as `ColumnarFile::wantedRows` numbers them.
struct BatchPlace {
  uint64_t firstRow = 0;
  uint32_t rows = 0;
};

/// One column of one file.
class ColumnReader {
 public:
  virtual ~ColumnReader() = default;
  virtual void start(size_t split) = 0;
  /// Within a split, batches come in order, but any may be left out.
  virtual ColumnData read(BatchPlace batch, Selection rows) = 0;
};

using FieldNames = std::set<std::string>;

/// The struct type with its other fields renamed, so that no file seems to have them.
Type keepingOnly(const FieldNames* fields, const Type& type);

class ColumnarFile : public DataFile {
 public:
  explicit ColumnarFile(std::string path);

  const std::string& path() const { return path_; }
  /// Unlike an address, never used again for another file.
  uint64_t id() const { return id_; }

  /// Numbered within the row group or stripe.
  virtual RowRange rowsOf(size_t split) const = 0;
  /// The rows of the split that its statistics do not rule out.
  virtual RowRanges wantedRows(const InputFile& input, size_t split,
                               const std::vector<ColumnRange>& ranges) const = 0;
  /// How many rows of the file precede the one that the split numbers 0.
  virtual uint64_t rowsBefore(size_t split) const = 0;
  /// Null if the file lacks the column. With `fields`, the others of a struct are not read.
  virtual std::unique_ptr<ColumnReader> columnReader(const InputFile& input, uint32_t column,
                                                     const FieldNames* fields) const = 0;
  /// Null unless the field can be read without its struct.
  virtual std::unique_ptr<ColumnReader> fieldReader(const InputFile& input, uint32_t column,
                                                    const std::vector<uint32_t>& path) const {
    return nullptr;
  }

 private:
  std::string path_;
  uint64_t id_;
};

/// Reads any ColumnarFile.
std::unique_ptr<FileReader> makeColumnarReader(const ReadRequest& request, size_t columnCount);

uint64_t newDictionaryId();
/// Fails unless every code is below `size`.
void checkCodes(const uint32_t* codes, uint32_t count, uint32_t size);

/// The value of a row that was selected.
inline Datum datumAt(const ColumnData& column, uint32_t row, size_t width) {
  if (column.dictionary == nullptr || column.vector.nulls[row] != 0)
    return column.vector.at(row, width);
  const size_t code = column.vector.as<uint32_t>()[row];
  return Datum::load(static_cast<const char*>(column.dictionary->values) + code * width, width);
}

/// A table property, or else the setting of that name, as Hive's writers look for their options.
std::optional<std::string_view> findOption(const FileLayout& layout, std::string_view key);
/// The same for true or false; as in Hadoop, anything else is no answer.
std::optional<bool> findFlagOption(const FileLayout& layout, std::string_view key);
/// The same for a count or size, which must be a number and not negative.
std::optional<uint64_t> findSizeOption(const FileLayout& layout, std::string_view key);

}  // namespace hqlc
