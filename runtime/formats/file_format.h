#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <map>
#include <set>
#include "common/catalog/records.h"
#include "common/values/value.h"
#include "runtime/batch.h"

// What every file format offers. Errors name the file.
namespace hqlc {

struct FileInfo {
  std::string path;
  uint64_t size = 0;
};

/// How to read or write the files of one table or partition.
struct FileLayout {
  /// A partition's columns may be older than its table's.
  Storage storage;
  /// The table's columns, which batches and column indexes refer to. Readers match them with the
  /// file's as Hive does for the format, convert the types, and give NULL for what a file lacks.
  std::vector<Column> columns;
  /// The table's properties over the SerDe's, merged as Hive merges them.
  Properties properties;
  const Settings* settings = nullptr;
  /// Maps a URI, such as avro.schema.url, to a local path.
  std::function<std::string(std::string_view uri)> localPath;
  /// Tells the user of data that was read oddly. Safe to call from any thread.
  std::function<void(std::string message)> warn;
};

/// Only rows with a value in this closed range are wanted; a NULL end is open. A reader may skip
/// what its statistics rule out, and need not check the rest.
struct ColumnRange {
  uint32_t column = 0;
  Value minimum;
  Value maximum;
};

struct ReadRequest {
  /// The only columns that will be read.
  std::vector<uint32_t> columns;
  std::vector<ColumnRange> ranges;
  /// By STRUCT column, the only fields that will be looked at. A reader may leave the others NULL.
  std::map<uint32_t, std::set<std::string>> fields;
};

/// The distinct values that the codes of a column stand for.
struct Dictionary {
  /// Differs from every other dictionary's that this reader has given for the column.
  uint64_t id = 0;
  uint32_t size = 0;
  /// In the column's physical form; none is NULL.
  const void* values = nullptr;
};

/// A column of the current batch. Values stand at their rows' positions; other cells hold anything.
struct ColumnData {
  /// With a dictionary, the data are uint32_t codes below its size, for the selected rows that are
  /// not NULL.
  Vector vector;
  const Dictionary* dictionary = nullptr;
};

/// What a footer says of a column.
struct ColumnSummary {
  bool mayHaveNulls = true;
  Value minimum;
  Value maximum;
  std::optional<double> distinctValues;
};

/// How a split can be shared among workers.
struct Divisibility {
  /// 0 if it cannot be.
  uint64_t rows = 0;
  /// Smaller pieces would decode too much twice.
  uint64_t fewestRows = 0;
};

/// A file whose footer or header has been read. It holds no descriptor, since a table may have
/// more files than a process may open, and threads share it.
class DataFile {
 public:
  virtual ~DataFile() = default;
  /// Parts that can be read independently, in row order: row groups, stripes, runs of lines.
  virtual size_t splitCount() const = 0;
  virtual Divisibility divisibility(size_t split) const { return {}; }
  /// Exact where the file records it.
  virtual std::optional<uint64_t> rowCount() const { return std::nullopt; }
  virtual ColumnSummary summary(uint32_t column) const { return {}; }
  /// Covers the column's values in one split. An end that is not known is NULL.
  virtual ColumnRange rangeIn(size_t split, uint32_t column) const { return {column}; }
};

/// Reads split after split on one thread, reusing its buffers. The scan asks for filter columns
/// first and for the others only where rows survive, so a reader decodes as late as it can.
class FileReader {
 public:
  virtual ~FileReader() = default;
  /// The file was opened by the format that made this reader.
  virtual void start(const DataFile& file, size_t split) = 0;
  /// After `start` on a divisible split, leaves only these of its rows to be read.
  virtual void narrow(uint64_t first, uint64_t end) {}
  /// Moves to the next batch and gives its number of rows, 0 at the end of the split.
  virtual uint32_t nextBatch() = 0;
  /// At most once for each column and batch, with at least one row. Valid until `nextBatch`.
  virtual ColumnData read(uint32_t column, Selection rows) = 0;
  /// The same for a scalar inside a STRUCT column, by the places of the fields that lead to it.
  /// Nothing unless the file holds it apart.
  virtual std::optional<ColumnData> readField(uint32_t column, const std::vector<uint32_t>& path,
                                              Selection rows) {
    return std::nullopt;
  }
  /// Hive's BLOCK__OFFSET__INSIDE__FILE for a row of the current batch.
  virtual int64_t rowOffset(uint32_t row) const { return 0; }
};

/// Where a writer's bytes go. The warehouse implements it, so that every write passes one seam.
class OutputStream {
 public:
  virtual ~OutputStream() = default;
  virtual void write(std::string_view bytes) = 0;
};

/// Writes one file on one thread at a time. A thousand may be open, so it starts small.
class FileWriter {
 public:
  virtual ~FileWriter() = default;
  /// The batch starts with the layout's columns; any after them are ignored.
  virtual void write(const Batch& batch, Selection rows) = 0;
  virtual size_t bufferedBytes() const = 0;
  /// Writes out what is buffered, ending a row group early if need be.
  virtual void flush() = 0;
  virtual void finish() = 0;
};

/// A format bound to a layout. It outlives the files, readers and writers that it makes.
class FileFormat {
 public:
  virtual ~FileFormat() = default;
  /// The file is not empty. Safe to call from several threads.
  virtual std::unique_ptr<DataFile> open(const FileInfo& file) const = 0;
  virtual std::unique_ptr<FileReader> reader(const ReadRequest& request) const = 0;
  virtual std::unique_ptr<FileWriter> writer(OutputStream& out) const = 0;
  /// Such as ".gz", for the files that `writer` makes.
  virtual std::string fileExtension() const { return ""; }
  /// Throws if LOAD DATA should refuse the file, as plainly in another format.
  virtual void checkLoadable(const FileInfo& file) const = 0;
};

/// Chooses by the SerDe and input format; throws if hqlc has no such format.
std::unique_ptr<FileFormat> makeFileFormat(FileLayout layout);

}  // namespace hqlc
