#pragma once

#include "runtime/formats/file_format.h"

// Hive's SerDes, which turn a row into one record and back: a line of a text file, a value of a
// SequenceFile, or a line to or from a TRANSFORM script. Of a layout they use `storage.serde`,
// `properties`, `settings` and, to write, `columns`; it must outlive them. Each is for one thread.
namespace hqlc {

class RowDecoder {
 public:
  virtual ~RowDecoder() = default;
  /// Sets the wanted columns of `row`, which must start as NULL, and may set others. Their bytes
  /// last until the record or the arena goes, or this is called again. False if the record stands
  /// for no row.
  virtual bool decode(std::string_view record, Datum* row, Arena& arena) = 0;
};

class RowEncoder {
 public:
  explicit RowEncoder(const FileLayout& layout) : layout_(layout) {}
  virtual ~RowEncoder() = default;

  /// Appends one record.
  virtual void encode(const Datum* row, std::string& out) = 0;
  /// Appends a record and a line feed for each row.
  virtual void encodeLines(const Batch& batch, Selection rows, std::string& out);

 protected:
  const FileLayout& layout_;
};

/// `columns` must outlive the decoder; `wanted` is in ascending order.
std::unique_ptr<RowDecoder> makeRowDecoder(const FileLayout& layout,
                                           const std::vector<Column>& columns,
                                           const std::vector<uint32_t>& wanted);
std::unique_ptr<RowEncoder> makeRowEncoder(const FileLayout& layout);

}  // namespace hqlc
